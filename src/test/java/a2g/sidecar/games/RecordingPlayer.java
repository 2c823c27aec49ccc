package a2g.sidecar.games;

import a2g.sidecar.games.wire.Wire;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A player who keeps what it is told. */
public final class RecordingPlayer implements Player {
    public final List<ObjectNode> heard = new ArrayList<>();
    public boolean present = true;
    public long settledNet;

    /** The payload of the request that awaits an answer, or null. */
    public JsonNode request;

    private final String id;
    private final Purse purse;

    public RecordingPlayer(String id, long cents) {
        this.id = id;
        purse = new Purse(cents);
    }

    public List<JsonNode> payloads(String type) {
        return all(type).stream().map(message -> message.path("payload")).toList();
    }

    public List<ObjectNode> all(String type) {
        return heard.stream()
                .filter(message -> Wire.text(message, "type").equals(type))
                .toList();
    }

    public List<String> offered() {
        return request.path("availableActions").findValuesAsString("type");
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Purse purse() {
        return purse;
    }

    @Override
    public boolean present() {
        return present;
    }

    @Override
    public String tell(String type, ObjectNode fields) {
        heard.add(fields.deepCopy().put("type", type));
        if (fields.has("timeoutSeconds")) {
            request = fields.path("payload");
        } else if (List.of("round_result", "betting_window_closed", "game_error")
                .contains(type)) {
            request = null;
        }
        return "message-" + heard.size();
    }

    @Override
    public void settled(long gain, long rake) {
        settledNet += gain - rake;
    }
}
