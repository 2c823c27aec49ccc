package a2g.sidecar.protocol.wire;

import a2g.sidecar.support.json.Json;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads single values from a server, in each of the forms that servers send them in. */
public final class Fields {
    public static final int MAX_ID_LENGTH = 256;
    private static final BigDecimal LARGEST_IN_SECONDS = new BigDecimal("1e11");
    private static final BigDecimal LARGEST_MILLIS = new BigDecimal("1e15");

    private Fields() {}

    /** A string or a whole number, as text; null if it is missing, empty or too long. */
    public static @Nullable String id(@Nullable JsonNode value) {
        String text = value != null && value.isIntegralNumber() ? value.asString() : Json.string(value);
        return text == null || text.isEmpty() || text.length() > MAX_ID_LENGTH ? null : text;
    }

    /** Unix milliseconds, from seconds (below 1e11), milliseconds or ISO 8601. */
    static @Nullable Long epochMillis(@Nullable JsonNode value) {
        BigDecimal number = Json.decimal(value);
        if (number != null) {
            BigDecimal millis = number.compareTo(LARGEST_IN_SECONDS) < 0 ? number.movePointRight(3) : number;
            return millis.max(BigDecimal.ZERO).min(LARGEST_MILLIS).longValue();
        }
        String text = Json.string(value);
        try {
            return text == null ? null : OffsetDateTime.parse(text).toInstant().toEpochMilli();
        } catch (DateTimeParseException | ArithmeticException e) {
            return null;
        }
    }

    static @Nullable Long whole(@Nullable JsonNode value) {
        return value != null && value.isNumber() && value.canConvertToLong()
                ? value.decimalValue().longValue()
                : null;
    }

    static List<String> ids(JsonNode array) {
        return array.valueStream().map(Fields::id).filter(Objects::nonNull).toList();
    }
}
