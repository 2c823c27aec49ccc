package a2g.sidecar.record.history;

import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Timestamps;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * Which entries are asked for. Null leaves a field free.
 *
 * @param from the earliest time, in Unix milliseconds
 * @param to the first time that is left out
 */
public record HistoryFilter(
        @Nullable String tableId,
        @Nullable String type,
        @Nullable String roundId,
        @Nullable Long from,
        @Nullable Long to) {
    public static final HistoryFilter ALL = new HistoryFilter(null, null, null, null, null);

    private static final List<String> TYPES = Stream.of(Kind.values())
            .map(Kind::historyType)
            .filter(Objects::nonNull)
            .distinct()
            .toList();

    public HistoryFilter {
        if (type != null && !TYPES.contains(type)) {
            throw new Problem(Code.MALFORMED_REQUEST, "type must be one of: %s.".formatted(String.join(", ", TYPES)));
        }
    }

    /** A line without all of these cannot match, and need not be parsed. */
    List<String> texts() {
        return Stream.of(tableId, type, roundId)
                .filter(Objects::nonNull)
                .map(value -> Json.text(StringNode.valueOf(value)))
                .toList();
    }

    boolean admits(JsonNode entry) {
        long at = from == null && to == null
                ? 0
                : Timestamps.millis(entry.path("at").asString(""), Long.MIN_VALUE);
        return entry.isObject()
                && has(entry, "tableId", tableId)
                && has(entry, "type", type)
                && has(entry, "roundId", roundId)
                && (from == null || at >= from)
                && (to == null || at < to);
    }

    private static boolean has(JsonNode entry, String field, @Nullable String wanted) {
        return wanted == null || wanted.equals(Json.string(entry.get(field)));
    }
}
