package a2g.sidecar.house.transport;

import a2g.sidecar.games.Scheduler;
import io.netty.channel.EventLoop;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Real time, on the house's event loop. */
public record LoopTimers(EventLoop loop) implements Scheduler {
    private static final Logger LOG = LoggerFactory.getLogger(LoopTimers.class);

    @Override
    public long now() {
        return System.currentTimeMillis();
    }

    @Override
    public Timer after(long millis, Runnable task) {
        ScheduledFuture<?> scheduled = loop.schedule(() -> run(task), millis, TimeUnit.MILLISECONDS);
        return () -> scheduled.cancel(false);
    }

    /** A scheduled task's failure would otherwise stay unseen in its future. */
    private static void run(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            LOG.error("A step of the practice house failed", e);
        }
    }
}
