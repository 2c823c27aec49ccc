package a2g.sidecar.app.boot;

import a2g.sidecar.play.runtime.Sidecar;
import a2g.sidecar.record.books.Books;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.Environment;

/**
 * Starts the runtime after both ports are open, so a process that cannot get them never contacts the server. Drains it
 * before they close, so the agent can finish the rounds in play.
 */
final class SidecarLifecycle implements SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(SidecarLifecycle.class);

    /** Added to the drain's own timeouts. It runs out only if the runtime is stuck. */
    private static final Duration MARGIN = Duration.ofSeconds(7);

    private final Sidecar sidecar;
    private final Books books;
    private final Duration drainTimeout;
    private final Environment environment;
    private volatile boolean running;

    SidecarLifecycle(Sidecar sidecar, Books books, Duration drainTimeout, Environment environment) {
        this.sidecar = sidecar;
        this.books = books;
        this.drainTimeout = drainTimeout;
        this.environment = environment;
    }

    @Override
    public void start() {
        sidecar.start();
        books.start();
        running = true;
        LOG.info(
                "The agent API and the console are at http://{}:{}, health and metrics on port {}",
                environment.getProperty("server.address"),
                environment.getProperty("local.server.port"),
                environment.getProperty("local.management.port", "none"));
    }

    @Override
    public void stop() {
        try {
            sidecar.wrapUp().get(drainTimeout.plus(MARGIN).toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            LOG.warn("Stopping before the drain has ended: {}", e.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
