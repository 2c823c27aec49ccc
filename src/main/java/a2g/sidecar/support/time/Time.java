package a2g.sidecar.support.time;

/** The two clocks. Every deadline is on the monotonic one; the wall clock only labels and survives a restart. */
public interface Time {
    long NEVER = Long.MAX_VALUE;
    long LONG_AGO = Long.MIN_VALUE / 2;
    long MILLISECOND = 1_000_000;
    long SECOND = 1000 * MILLISECOND;
    long MINUTE = 60 * SECOND;
    long DAY = 24 * 60 * MINUTE;

    /** Monotonic nanoseconds, from about zero. */
    long now();

    /** Unix milliseconds. */
    long wallMillis();

    default long toWallMillis(long moment) {
        return wallMillis() + (moment - now()) / MILLISECOND;
    }

    /** A span of milliseconds from an untrusted clock, as nanoseconds between none and a year. */
    static long span(long fromMillis, long toMillis) {
        double millis = (double) toMillis - (double) fromMillis;
        return (long) Math.max(0, Math.min(millis * MILLISECOND, 365.0 * DAY));
    }

    static Time system() {
        long origin = System.nanoTime();
        return new Time() {
            @Override
            public long now() {
                return System.nanoTime() - origin;
            }

            @Override
            public long wallMillis() {
                return System.currentTimeMillis();
            }
        };
    }
}
