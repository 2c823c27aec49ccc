package a2g.sidecar.boot;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Keeps the heap near what is live. Left alone, the serial collector grows it to its maximum before it first collects
 * the old generation, and the maximum must leave room for opening a keystore. The image's JVM flags turn this on.
 */
final class HeapTrim implements AutoCloseable {
    static final String PROPERTY = "a2g.heap-trim";
    private static final long LEAST_GROWTH = 14 << 20;

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("a2g-heap-"));
    private long ceiling = 64 << 20;

    @SuppressWarnings("FutureReturnValueIgnored") // The check throws nothing, and close() ends it.
    HeapTrim() {
        timer.scheduleWithFixedDelay(this::check, 0, 100, TimeUnit.MILLISECONDS);
    }

    private void check() {
        if (Runtime.getRuntime().totalMemory() > ceiling) {
            System.gc();
            long size = Runtime.getRuntime().totalMemory();
            ceiling = size + Math.max(LEAST_GROWTH, size / 4);
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
