package a2g.sidecar.arena;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timestamps;
import tools.jackson.databind.node.ObjectNode;

/** What one seat has seen and done in its round, in the form of the history's entries. */
final class RoundSteps {
    private static final int MAX_BYTES = 48 << 10;

    private final NewestEntries steps = new NewestEntries(MAX_BYTES);
    private final Time time;
    private String startedAt = "";

    RoundSteps(Time time) {
        this.time = time;
    }

    void add(String type, ObjectNode fields) {
        steps.add(Json.object().put("at", now()).put("type", type).setAll(fields));
    }

    ObjectNode addTo(ObjectNode round, boolean hasEnded) {
        round.put("state", hasEnded ? "ended" : "open")
                .put("startedAt", startedAt)
                .put("endedAt", hasEnded ? now() : null);
        return steps.addTo(round, "steps");
    }

    void begin() {
        startedAt = now();
        steps.clear();
    }

    private String now() {
        return Timestamps.format(time.wallMillis());
    }
}
