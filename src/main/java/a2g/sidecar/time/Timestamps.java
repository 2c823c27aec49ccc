package a2g.sidecar.time;

import java.time.Instant;

/** ISO 8601 in UTC with milliseconds. It remembers the last second that it wrote, so each user keeps its own. */
public final class Timestamps {
    private long second = Long.MIN_VALUE;
    private String prefix = "";

    public String format(long millis) {
        if (Math.floorDiv(millis, 1000) != second) {
            second = Math.floorDiv(millis, 1000);
            prefix = Instant.ofEpochSecond(second).toString().replace('Z', '.');
        }
        int fraction = Math.floorMod(millis, 1000);
        return prefix + fraction / 100 + fraction / 10 % 10 + fraction % 10 + 'Z';
    }
}
