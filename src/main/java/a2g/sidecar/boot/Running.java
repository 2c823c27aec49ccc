package a2g.sidecar.boot;

import a2g.sidecar.boot.Assembly.Parts;
import a2g.sidecar.config.SettingException;
import a2g.sidecar.web.Management;
import a2g.sidecar.web.connection.ConnectionLimits;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.Environment;
import reactor.netty.ChannelBindException;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/**
 * Starts last and stops first. So the server is not approached by a process that cannot get its ports, and the API is
 * still there while the rounds in play are finished.
 */
public final class Running implements SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Running.class);

    /** Beyond the drain's own timeouts; it matters only if the runtime is stuck. */
    private static final Duration MARGIN = Duration.ofSeconds(7);

    private final Parts parts;
    private final ConnectionLimits limits;
    private final Duration drainTimeout;
    private final Environment environment;
    private @Nullable DisposableServer management;

    Running(Parts parts, ConnectionLimits limits, Duration drainTimeout, Environment environment) {
        this.parts = parts;
        this.limits = limits;
        this.drainTimeout = drainTimeout;
        this.environment = environment;
    }

    public int managementPort() {
        return management == null ? -1 : management.port();
    }

    @Override
    public void start() {
        management = listen();
        parts.sidecar().start();
        LOG.info(
                "The agent API and the console are at http://{}:{}, health and metrics on port {}",
                environment.getProperty("server.address"),
                environment.getProperty("local.server.port"),
                managementPort());
    }

    @Override
    public void stop() {
        try {
            parts.sidecar().wrapUp().get(drainTimeout.plus(MARGIN).toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            LOG.warn("Stopping before the drain has ended: {}", e.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (management != null) {
            management.dispose();
            management = null;
        }
    }

    @Override
    public boolean isRunning() {
        return management != null;
    }

    private DisposableServer listen() {
        Binder binder = Binder.get(environment);
        InetAddress address =
                binder.bind("management.server.address", InetAddress.class).orElseGet(InetAddress::getLoopbackAddress);
        int port = binder.bind("management.server.port", Integer.class).orElseGet(() -> 8081);
        Management routes =
                new Management(parts.sidecar(), parts.meters(), parts.threads().workers());
        try {
            InetSocketAddress place = new InetSocketAddress(address, port);
            return limits.apply(HttpServer.create())
                    .runOn(parts.threads().loops())
                    .bindAddress(() -> place)
                    .handle(routes::handle)
                    .bindNow();
        } catch (ChannelBindException | IllegalArgumentException e) {
            throw new SettingException(
                    "MANAGEMENT_SERVER_ADDRESS and MANAGEMENT_SERVER_PORT (%s, %d) cannot be listened on. Choose a free port."
                            .formatted(address.getHostAddress(), port));
        }
    }
}
