package a2g.sidecar.support.time;

import java.util.random.RandomGenerator;

/** A delay that doubles with each failure, from {@code first} up to {@code longest}. */
public record Backoff(long first, long longest) {
    public static final Backoff USUAL = new Backoff(250 * Time.MILLISECOND, 5 * Time.SECOND);

    /** The delay after this many failures in a row; none after none. */
    public long after(int failures) {
        return failures <= 0 ? 0 : Math.min(longest, first << Math.min(failures - 1, 20));
    }

    /** Up to half as long again, or at the cap up to a third shorter, so that a fleet does not retry in step. */
    public long jittered(int failures, RandomGenerator random) {
        long least = Math.min(after(failures), longest * 2 / 3);
        return least + random.nextLong(least / 2 + 1);
    }
}
