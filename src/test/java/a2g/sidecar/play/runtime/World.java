package a2g.sidecar.play.runtime;

import a2g.sidecar.support.time.Time;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import org.bouncycastle.jcajce.provider.digest.SHA256;

/** A simulation's one clock, its agenda and its dice. */
final class World {
    static final boolean VERBOSE = Boolean.getBoolean("verbose");

    final SplittableRandom random;
    final Tally tally;
    long now;

    /** Faults and new turns stop once this is false. */
    boolean stormy = true;

    /** A long run has faults this many times more rarely. */
    int faultsRarer = 1;

    private final PriorityQueue<Step> agenda =
            new PriorityQueue<>(Comparator.comparingLong(Step::at).thenComparingLong(Step::serial));
    private final MessageDigest trace = new SHA256.Digest();
    private long planned;
    private AssertionError broken;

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

    /** Lets the rest of the world go on while the caller stands still. */
    void pass(long nanos) {
        long end = now + nanos;
        while (nextStep() <= end) {
            now = Math.max(now, nextStep());
            step();
        }
        now = end;
    }

    /** From a moment to several turns' time. */
    long standstill() {
        return random.nextLong(chance(50) ? 300 : chance(70) ? 2000 : 6500) * Time.MILLISECOND;
    }

    /** Adds to the trace something that can be seen from outside the process. */
    void observe(String what) {
        if (VERBOSE) {
            System.out.println(now / Time.MILLISECOND + " " + what.strip());
        }
        trace.update((now + " " + what + "\n").getBytes(StandardCharsets.UTF_8));
    }

    String trace() {
        return HexFormat.of().formatHex(trace.digest());
    }

    boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    boolean fault(int percent) {
        return stormy && random.nextInt(100 * faultsRarer) < percent;
    }

    long millis() {
        return 1_800_000_000_000L + now / Time.MILLISECOND;
    }

    void require(boolean holds, String what) {
        if (!holds) {
            fail(what, null);
        }
        rethrow();
    }

    /** Remembered, since a future's callback would swallow it. */
    void fail(String what, Throwable cause) {
        if (broken == null) {
            broken = new AssertionError("At %d ms: %s".formatted(now / Time.MILLISECOND, what), cause);
        }
    }

    void rethrow() {
        if (broken != null) {
            throw broken;
        }
    }
}
