package a2g.sidecar.runtime;

import a2g.sidecar.time.Time;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** A simulation's one clock, its agenda and its dice. */
final class World {
    final SplittableRandom random;
    final Tally tally;
    long now;

    /** Faults and new turns stop once this is false. */
    boolean stormy = true;

    private final PriorityQueue<Step> agenda =
            new PriorityQueue<>(Comparator.comparingLong(Step::at).thenComparingLong(Step::serial));
    private long planned;

    private record Step(long at, long serial, Runnable task) {}

    World(long seed, Tally tally) {
        this.random = new SplittableRandom(seed);
        this.tally = tally;
    }

    void at(long moment, Runnable task) {
        agenda.add(new Step(moment, planned++, task));
    }

    void within(long millis, Runnable task) {
        at(now + random.nextLong(millis * Time.MILLISECOND + 1), task);
    }

    long nextStep() {
        return agenda.isEmpty() ? Time.NEVER : agenda.peek().at;
    }

    void step() {
        agenda.remove().task.run();
    }

    boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    boolean fault(int percent) {
        return stormy && chance(percent);
    }

    long millis() {
        return 1_800_000_000_000L + now / Time.MILLISECOND;
    }

    void require(boolean holds, String broken) {
        if (!holds) {
            throw new AssertionError("At %d ms: %s".formatted(now / Time.MILLISECOND, broken));
        }
    }
}
