package a2g.sidecar.games;

import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Time that moves only when a test says so. */
public final class ManualTimers implements Scheduler {
    private record Task(long due, long order, Runnable body) {}

    private final PriorityQueue<Task> tasks =
            new PriorityQueue<>(Comparator.comparingLong(Task::due).thenComparingLong(Task::order));
    private volatile long now = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();
    private long order;

    @Override
    public long now() {
        return now;
    }

    @Override
    public Timer after(long millis, Runnable body) {
        Task task = new Task(now + millis, order++, body);
        tasks.add(task);
        return () -> tasks.remove(task);
    }

    /** Moves to the next task and runs it. Returns whether there was one. */
    public boolean step() {
        Task task = tasks.poll();
        if (task != null) {
            now = Math.max(now, task.due());
            task.body().run();
        }
        return task != null;
    }

    public void advance(long millis) {
        long until = now + millis;
        while (!tasks.isEmpty() && tasks.peek().due() <= until) {
            step();
        }
        now = until;
    }
}
