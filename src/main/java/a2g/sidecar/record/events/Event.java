package a2g.sidecar.record.events;

import a2g.sidecar.support.json.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Something that happened.
 *
 * @param json {@code data} encoded, once for all readers
 * @param forHistory more fields, which only the history gets
 * @param nanos for a closed decision, how long it was open; for an agent's action, the time that it had left; else -1
 */
public record Event(
        Kind kind,
        ObjectNode data,
        byte[] json,
        @Nullable String gameType,
        long nanos,
        @Nullable ObjectNode forHistory) {
    public Event(Kind kind, ObjectNode data) {
        this(kind, data, null, -1);
    }

    public Event(Kind kind, ObjectNode data, @Nullable String gameType, long nanos) {
        this(kind, data, Json.bytes(data), gameType, nanos, null);
    }

    /** Those that are null are left out. */
    public Event withHistory(ObjectNode fields) {
        fields.removeNulls();
        return new Event(kind, data, json, gameType, nanos, fields.isEmpty() ? null : fields);
    }

    /** A field of the data, or the empty text. */
    public String field(String name) {
        return data.path(name).asString("");
    }
}
