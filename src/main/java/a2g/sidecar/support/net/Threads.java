package a2g.sidecar.support.net;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import reactor.netty.resources.LoopResources;

/**
 * The network's and the workers' threads. One event loop serves all sockets, so it is woken once for all of a batch's frames,
 * events and replies. The workers run what would block it.
 */
public final class Threads implements AutoCloseable {
    private static final int WORKERS = 4;

    /** More than the calls and polls that may be waiting. */
    private static final int MAX_QUEUED = 20_000;

    private final LoopResources loops = LoopResources.create("a2g-io", 1, true);
    private final ThreadPoolExecutor workers;

    public Threads() {
        workers = pool("a2g-worker-", WORKERS, MAX_QUEUED);
    }

    /** Its threads end when they are idle, and never keep the process from ending. */
    public static ThreadPoolExecutor pool(String name, int threads, int maxQueued) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads, threads, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>(maxQueued), daemons(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    public static ThreadFactory daemons(String name) {
        CustomizableThreadFactory factory = new CustomizableThreadFactory(name);
        factory.setDaemon(true);
        return factory;
    }

    public LoopResources loops() {
        return loops;
    }

    public Executor io() {
        return loops.onServer(LoopResources.DEFAULT_NATIVE).next();
    }

    public Executor workers() {
        return workers;
    }

    @Override
    public void close() {
        loops.disposeLater(Duration.ZERO, Duration.ofSeconds(1)).block();
        // A call that ends after this is dropped, since nothing waits for its reply any more.
        workers.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
        workers.shutdown();
    }
}
