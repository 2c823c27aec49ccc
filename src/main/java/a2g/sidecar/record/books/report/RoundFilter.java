package a2g.sidecar.record.books.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which rounds are asked for. Null leaves a field free.
 *
 * @param from the earliest end, in Unix milliseconds
 * @param to the first end that is left out
 */
public record RoundFilter(
        @Nullable String tableId,
        @Nullable String gameType,
        @Nullable String agent,
        @Nullable Long from,
        @Nullable Long to) {
    public static final RoundFilter ALL = new RoundFilter(null, null, null, null, null);

    /** An SQL condition. Its values are added to the list. */
    public String condition(List<Object> values) {
        Map<String, @Nullable Object> terms = new LinkedHashMap<>();
        terms.put("table_id = ?", tableId);
        terms.put("game = ?", gameType);
        terms.put("agent = ?", agent);
        terms.put("ended_at >= ?", from);
        terms.put("ended_at < ?", to);
        terms.values().removeIf(Objects::isNull);
        terms.values().forEach(value -> values.add(Objects.requireNonNull(value)));
        return Stream.concat(Stream.of("booked = 1"), terms.keySet().stream()).collect(Collectors.joining(" AND "));
    }
}
