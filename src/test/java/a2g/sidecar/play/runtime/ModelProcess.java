package a2g.sidecar.play.runtime;

import a2g.sidecar.support.time.Time;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;

/** The sidecar's process: its queue of work, and whether it stands still. A new one is made at each start. */
final class ModelProcess implements Executor, Time {
    final long born;

    private final World world;
    private long wallError;
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private long frozenUntil;

    ModelProcess(World world) {
        this.world = world;
        this.born = world.now;
        // The wall clock may have been set while the process was down.
        this.wallError = world.chance(25) ? world.random.nextLong(-5000, 5000) : 0;
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    /** No thread runs, so the socket is not read either. */
    void freeze(long nanos) {
        frozenUntil = Math.max(frozenUntil, world.now + nanos);
        world.tally.count("freezes");
    }

    /** Sets the wall clock by up to two days. */
    void stepClock() {
        wallError += world.random.nextLong(-172_800_000, 172_800_000);
        world.tally.count("clock steps");
    }

    boolean isFrozen() {
        return world.now < frozenUntil;
    }

    long thaw() {
        return frozenUntil;
    }

    boolean hasWork() {
        return !tasks.isEmpty();
    }

    /** A batch may end at any task. */
    void runSomeTasks() {
        do {
            if (hasWork()) {
                tasks.remove().run();
            }
        } while (hasWork() && world.chance(75));
    }

    @Override
    public long now() {
        return world.now - born;
    }

    @Override
    public long wallMillis() {
        return world.millis() + wallError;
    }
}
