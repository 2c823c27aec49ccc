package a2g.sidecar.play.runtime;

import a2g.sidecar.support.time.Time;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that owns the engine. It takes whatever has queued up as one batch, so the busier it is, the fewer writes
 * each message costs. The queue is bounded by its sources: the socket stops reading, and a connection has one call open.
 */
public final class RuntimeLoop implements Executor {
    private static final Logger LOG = LoggerFactory.getLogger(RuntimeLoop.class);
    private static final int MAX_BATCH = 256;
    private static final long HUNG_AFTER = 10 * Time.SECOND;

    /** Keeps a fault that repeats from spinning. */
    private static final long AFTER_FAULT = 50 * Time.MILLISECOND;

    private final Time time;
    private final BlockingQueue<Task> tasks = new LinkedTransferQueue<>();
    private final Thread thread = new Thread(this::run, "a2g-runtime");
    private LongUnaryOperator batches = queuedAt -> Time.NEVER;
    private volatile boolean stopped;
    private volatile long batchBegan = Time.NEVER;

    private record Task(Runnable work, long queuedAt) {}

    public RuntimeLoop(Time time) {
        this.time = time;
    }

    @Override
    public void execute(Runnable work) {
        tasks.add(new Task(work, time.now()));
    }

    /** It has been in one batch for 10 s, as when a write hangs. Any thread may ask. */
    boolean isHung() {
        return batchBegan <= time.now() - HUNG_AFTER;
    }

    /** {@code owner} ends a batch, given when its first task was queued, and says when the next is due without a task. */
    void start(LongUnaryOperator owner) {
        batches = owner;
        thread.setDaemon(true);
        // As in a crash: the saved state is whole, and a restart resumes from it. Limping on would lose every turn.
        thread.setUncaughtExceptionHandler((dead, error) -> {
            try {
                LOG.error("The runtime has failed, so the process ends", error);
            } finally {
                Runtime.getRuntime().halt(1);
            }
        });
        thread.start();
    }

    /** Finishes the batch in hand. */
    void stop() throws InterruptedException {
        stopped = true;
        execute(() -> {});
        thread.join(5000);
    }

    private void run() {
        long wake = time.now();
        while (!stopped) {
            try {
                wake = runBatch(tasks.poll(wake == Time.NEVER ? Time.DAY : wake - time.now(), TimeUnit.NANOSECONDS));
            } catch (InterruptedException | RuntimeException e) {
                LOG.error("Unexpected failure", e);
                wake = time.now() + AFTER_FAULT;
            }
            batchBegan = Time.NEVER;
        }
    }

    private long runBatch(@Nullable Task first) {
        batchBegan = time.now();
        Task task = first;
        for (int taken = 1; task != null; task = taken++ < MAX_BATCH ? tasks.poll() : null) {
            task.work.run();
        }
        return batches.applyAsLong(first == null ? Time.NEVER : first.queuedAt);
    }
}
