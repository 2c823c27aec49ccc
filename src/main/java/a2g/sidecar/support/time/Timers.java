package a2g.sidecar.support.time;

import java.util.Comparator;
import java.util.TreeSet;

/** Timers for one thread, which asks when the next is due and runs those that are. */
public final class Timers {
    private final Time time;
    private final TreeSet<Timer> pending =
            new TreeSet<>(Comparator.<Timer>comparingLong(timer -> timer.due).thenComparingLong(timer -> timer.serial));
    private long made;

    public Timers(Time time) {
        this.time = time;
    }

    public long now() {
        return time.now();
    }

    /** A timer that is not set yet. */
    public Timer timer(Runnable task) {
        return new Timer(task);
    }

    public Timer after(long delay, Runnable task) {
        Timer timer = new Timer(task);
        timer.set(time.now() + delay);
        return timer;
    }

    public long nextDue() {
        return pending.isEmpty() ? Time.NEVER : pending.first().due;
    }

    public void runDue(long upTo) {
        while (nextDue() <= upTo) {
            Timer timer = pending.first();
            timer.cancel();
            timer.task.run();
        }
    }

    /** Runs its task once each time that it is set. */
    public final class Timer {
        private final long serial = made++;
        private final Runnable task;
        private long due = Time.NEVER;

        private Timer(Runnable task) {
            this.task = task;
        }

        public void set(long moment) {
            if (moment == due) {
                return;
            }
            if (due != Time.NEVER) {
                pending.remove(this);
            }
            due = moment;
            if (due != Time.NEVER) {
                pending.add(this);
            }
        }

        public void setNoLaterThan(long moment) {
            set(Math.min(due, moment));
        }

        public void cancel() {
            set(Time.NEVER);
        }
    }
}
