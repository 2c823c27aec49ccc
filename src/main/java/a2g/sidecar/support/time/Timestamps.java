package a2g.sidecar.support.time;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** ISO 8601 in UTC, always with milliseconds, so that the texts sort as the times do. */
public final class Timestamps {
    private static final DateTimeFormatter FORMAT =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private Timestamps() {}

    /** The moment that {@link #format} wrote. */
    public static long millis(String text, long otherwise) {
        try {
            return Instant.parse(text).toEpochMilli();
        } catch (DateTimeParseException | ArithmeticException e) {
            return otherwise;
        }
    }

    /** A time as a person gives it: a date, or a time with or without an offset, in UTC by default. Null if it is neither. */
    public static @Nullable Long given(String text) {
        String spelled = text.strip().replaceFirst("^(.{10}) ", "$1T").replace(' ', '+');
        try {
            TemporalAccessor moment = DateTimeFormatter.ISO_DATE_TIME
                    .withZone(ZoneOffset.UTC)
                    .parse(spelled.length() == 10 ? spelled + "T00:00" : spelled);
            return Instant.from(moment).toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            return null;
        }
    }

    public static String format(long millis) {
        return FORMAT.format(Instant.ofEpochMilli(millis));
    }
}
