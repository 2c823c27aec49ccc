package a2g.sidecar.support.time;

import java.util.Arrays;

/** At most so many of something in any minute. */
public final class RateWindow {
    private final long[] uses;
    private int oldest;

    public RateWindow(int perMinute) {
        uses = new long[perMinute];
        Arrays.fill(uses, Time.LONG_AGO);
    }

    public long nextFree() {
        return uses[oldest] + Time.MINUTE;
    }

    public void use(long now) {
        uses[oldest] = now;
        oldest = (oldest + 1) % uses.length;
    }

    public boolean tryUse(long now) {
        if (now < nextFree()) {
            return false;
        }
        use(now);
        return true;
    }
}
