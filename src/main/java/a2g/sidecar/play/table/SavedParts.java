package a2g.sidecar.play.table;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the resume state has of one seat, so that a commit gets only the parts that have changed. A part's record is named
 * {@code <part>:<tableId>}.
 */
public final class SavedParts {
    private final String tableId;
    private final Map<String, Object> saved = new HashMap<>();

    public SavedParts(String tableId) {
        this.tableId = tableId;
    }

    /** Adds a value's record to the commit, unless an equal value was saved last. Null removes the record. */
    public <T> void save(ObjectNode commit, String name, @Nullable T value, Function<T, JsonNode> record) {
        Object before = value == null ? saved.remove(name) : saved.put(name, value);
        if (!Objects.equals(value, before)) {
            commit.set(key(name), value == null ? null : record.apply(value));
        }
    }

    /** Saves a list as the parts {@code <name>.1}, {@code <name>.2} and so on. */
    void saveEach(ObjectNode commit, String name, List<JsonNode> records) {
        List<?> before = saved.put(name, new Numbered(records)) instanceof Numbered last ? last.records : List.of();
        for (int i = 0; i < Math.max(records.size(), before.size()); i++) {
            JsonNode record = i < records.size() ? records.get(i) : null;
            if (i >= before.size() || !before.get(i).equals(record)) {
                commit.set(key(name + "." + (i + 1)), record);
            }
        }
    }

    /** Saves each new item as {@code [number, record]}, under the name of the item that it has pushed out. */
    <T> void saveLatest(ObjectNode commit, String name, Latest<T> latest, Function<T, JsonNode> record) {
        long count = saved.put(name, latest) instanceof Latest<?> before ? before.count() : 0;
        for (long number = Math.max(count, latest.first()); number < latest.count(); number++) {
            commit.putArray(key(name + "." + number % latest.most()))
                    .add(number)
                    .add(record.apply(latest.get(number)));
        }
    }

    /** The records that {@link #saveLatest} saved, oldest first. */
    static List<JsonNode> readLatest(SavedTable.Parts parts, String name, int most) {
        return IntStream.range(0, most)
                .mapToObj(slot -> parts.take(name + "." + slot))
                .filter(Objects::nonNull)
                .sorted(Comparator.comparingLong(item -> item.required(0).longValue()))
                .map(item -> item.required(1))
                .toList();
    }

    /** The seat is gone. */
    public void removeAll(ObjectNode commit) {
        saved.forEach((name, value) -> {
            if (value instanceof Numbered list) {
                IntStream.rangeClosed(1, list.records.size())
                        .forEach(number -> commit.putNull(key(name + "." + number)));
            } else if (value instanceof Latest<?> latest) {
                IntStream.range(0, latest.items().size()).forEach(slot -> commit.putNull(key(name + "." + slot)));
            } else {
                commit.putNull(key(name));
            }
        });
        saved.clear();
    }

    private String key(String name) {
        return name + ":" + tableId;
    }

    private record Numbered(List<JsonNode> records) {}
}
