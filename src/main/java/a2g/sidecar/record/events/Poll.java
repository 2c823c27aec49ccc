package a2g.sidecar.record.events;

import a2g.sidecar.support.json.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** One long-poll for events. */
public final class Poll {
    private static final int MAX_EVENTS = 1000;
    private static final int MAX_BYTES = 1 << 20;

    private final EventLog log;
    private final CurrentState current;
    private final @Nullable String tableId;
    private Cursor cursor;

    public Poll(EventLog log, CurrentState current, @Nullable String tableId, @Nullable String after) {
        this.log = log;
        this.current = current;
        this.tableId = tableId;
        this.cursor = new Cursor(log, current, tableId, after, false);
    }

    /** The reply, or null if there is no event yet and the poll may still wait. */
    public @Nullable JsonNode take(long now, boolean lastChance) {
        if (cursor.isLost()) {
            cursor = new Cursor(log, current, tableId, log.id(cursor.position()), false);
        }
        ArrayNode events = Json.array();
        int bytes = 0;
        Entry entry;
        // The preface is never split: a later poll would not get the rest of it.
        while ((cursor.hasPreface() || (events.size() < MAX_EVENTS && bytes < MAX_BYTES))
                && (entry = cursor.next(now)) != null) {
            bytes += entry.json().length;
            events.addObject()
                    .put("id", entry.id())
                    .put("name", entry.kind().streamName())
                    .set("data", Json.encoded(entry.json()));
        }
        return events.isEmpty() && !lastChance
                ? null
                : Json.object().set("events", events).put("lastId", log.id(cursor.position()));
    }
}
