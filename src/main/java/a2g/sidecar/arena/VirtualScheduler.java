package a2g.sidecar.arena;

import a2g.sidecar.games.Scheduler;
import io.micrometer.core.instrument.Timer;
import java.util.ArrayList;
import java.util.List;

/** A clock that moves only when it is told to run its next task. */
final class VirtualScheduler implements Scheduler {
    /** The soonest first, and of equals the oldest. A table has one or two. */
    private final List<Task> tasks = new ArrayList<>(1);

    private long now;

    private final class Task implements Timer {
        final long due;
        final Runnable work;

        Task(long due, Runnable work) {
            this.due = due;
            this.work = work;
        }

        @Override
        public void cancel() {
            tasks.remove(this);
        }
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public Timer after(long millis, Runnable work) {
        Task task = new Task(now + Math.max(0, millis), work);
        int place = tasks.size();
        while (place > 0 && tasks.get(place - 1).due > task.due) {
            place--;
        }
        tasks.add(place, task);
        return task;
    }

    /** Says whether there was one to run. Unless time may pass, only one that is due now is run. */
    boolean runNext(boolean timeMayPass) {
        if (tasks.isEmpty() || (!timeMayPass && tasks.get(0).due > now)) {
            return false;
        }
        Task task = tasks.remove(0);
        now = task.due;
        task.work.run();
        return true;
    }
}
