package a2g.sidecar.house.transport;

import a2g.sidecar.games.wire.Refusal;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;

/** A request's path and parameters. */
final class Query {
    private final String path;
    private final Map<String, List<String>> parameters;

    Query(String uri) {
        try {
            QueryStringDecoder decoder = new QueryStringDecoder(uri);
            path = decoder.path();
            parameters = decoder.parameters();
        } catch (IllegalArgumentException e) {
            throw new Refusal("INVALID_REQUEST", "The URL has a broken percent-escape.");
        }
    }

    String path() {
        return path;
    }

    /** The parameter's first value, or "". */
    String text(String name) {
        return parameters.getOrDefault(name, List.of("")).get(0).strip();
    }

    int count(String name, int absent) {
        String text = text(name);
        if (!text.matches("\\d{0,9}")) {
            throw new Refusal("INVALID_REQUEST", name + " must be a whole number of up to nine digits.");
        }
        return text.isEmpty() ? absent : Integer.parseInt(text);
    }

    /** An ISO 8601 time, in UTC unless it says otherwise. A bare date stands for this time of that day. */
    Instant time(String name, LocalTime ofBareDate, Instant absent) {
        // The plus sign of an offset arrives as a space when it is not escaped.
        String text = text(name).replace(' ', '+');
        if (text.isEmpty()) {
            return absent;
        }
        try {
            return text.contains("T")
                    ? Instant.from(DateTimeFormatter.ISO_DATE_TIME
                            .withZone(ZoneOffset.UTC)
                            .parse(text))
                    : LocalDate.parse(text).atTime(ofBareDate).toInstant(ZoneOffset.UTC);
        } catch (DateTimeException e) {
            throw new Refusal(
                    "INVALID_REQUEST", name + " must be an ISO 8601 date or time, such as 2030-01-31T12:00:00Z.");
        }
    }
}
