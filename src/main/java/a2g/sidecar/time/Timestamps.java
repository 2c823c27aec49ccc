package a2g.sidecar.time;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;

/** ISO 8601 in UTC, always with milliseconds, so that the texts sort as the times do. */
public final class Timestamps {
    private static final DateTimeFormatter FORMAT =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private Timestamps() {}

    public static String format(long millis) {
        return FORMAT.format(Instant.ofEpochMilli(millis));
    }
}
