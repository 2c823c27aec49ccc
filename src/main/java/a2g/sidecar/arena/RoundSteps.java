package a2g.sidecar.arena;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timestamps;
import java.util.ArrayDeque;
import java.util.Deque;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What one seat has seen and done in its round, in the form of the history's entries. */
final class RoundSteps {
    /** Beyond this the oldest are left out. */
    private static final int MAX_BYTES = 48 << 10;

    private final Deque<byte[]> steps = new ArrayDeque<>();
    private final Time time;
    private String startedAt = "";
    private int bytes;
    private int omitted;

    RoundSteps(Time time) {
        this.time = time;
    }

    void add(String type, ObjectNode fields) {
        byte[] step =
                Json.bytes(Json.object().put("at", now()).put("type", type).setAll(fields));
        steps.add(step);
        bytes += step.length;
        while (bytes > MAX_BYTES && steps.size() > 1) {
            bytes -= steps.remove().length;
            omitted++;
        }
    }

    ObjectNode addTo(ObjectNode round, boolean hasEnded) {
        ArrayNode list = round.put("state", hasEnded ? "ended" : "open")
                .put("startedAt", startedAt)
                .put("endedAt", hasEnded ? now() : null)
                .putArray("steps");
        steps.forEach(step -> list.add(Json.encoded(step)));
        return round.put("stepsOmitted", omitted);
    }

    void begin() {
        startedAt = now();
        steps.clear();
        bytes = 0;
        omitted = 0;
    }

    private String now() {
        return Timestamps.format(time.wallMillis());
    }
}
