package a2g.sidecar.play.decision;

import a2g.sidecar.protocol.wire.Annotations;
import a2g.sidecar.support.json.Fingerprint;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An agent's body for a decision: one action, or an array of bets. A retry with other notes is the same answer. */
public record Answer(
        List<ObjectNode> actions,
        List<@Nullable JsonNode> notes,
        boolean isArray,
        long fingerprint,
        @Nullable String idempotencyKey) {
    public static final int MAX_KEY_LENGTH = 255;

    public static Answer of(JsonNode body, @Nullable String idempotencyKey) {
        if (idempotencyKey != null && (idempotencyKey.isEmpty() || idempotencyKey.length() > MAX_KEY_LENGTH)) {
            throw malformed("Idempotency-Key must have 1 to %d characters.".formatted(MAX_KEY_LENGTH));
        }
        List<ObjectNode> actions = new ArrayList<>();
        List<@Nullable JsonNode> notes = new ArrayList<>();
        for (JsonNode item : body.isArray() ? body : List.of(body)) {
            if (!(item instanceof ObjectNode action) || !action.path("action").isString()) {
                throw malformed("An action is an object with a string in \"action\", such as {\"action\": \"fold\"}.");
            }
            notes.add(Annotations.of(action).note());
            actions.add(Annotations.without(action));
        }
        if (actions.isEmpty()) {
            throw malformed("The array holds no action. To bet nothing, pass.");
        }
        JsonNode bare = body.isArray() ? Json.array().addAll(actions) : actions.get(0);
        return new Answer(actions, notes, body.isArray(), Fingerprint.of(bare), idempotencyKey);
    }

    private static Problem malformed(String detail) {
        return new Problem(Code.MALFORMED_REQUEST, detail);
    }
}
