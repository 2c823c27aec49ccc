package a2g.sidecar.table;

import a2g.sidecar.json.Fingerprint;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An agent's body for a decision: one action, or an array of bets. */
public record Answer(
        List<ObjectNode> actions,
        boolean isArray,
        long fingerprint,
        @Nullable String idempotencyKey) {
    public static final int MAX_KEY_LENGTH = 255;

    public static Answer of(JsonNode body, @Nullable String idempotencyKey) {
        if (idempotencyKey != null && (idempotencyKey.isEmpty() || idempotencyKey.length() > MAX_KEY_LENGTH)) {
            throw malformed("Idempotency-Key must have 1 to %d characters.".formatted(MAX_KEY_LENGTH));
        }
        List<ObjectNode> actions = new ArrayList<>();
        for (JsonNode item : body.isArray() ? body : List.of(body)) {
            if (!(item instanceof ObjectNode action) || !action.path("action").isString()) {
                throw malformed("An action is an object with a string in \"action\", such as {\"action\": \"fold\"}.");
            }
            actions.add(action);
        }
        if (actions.isEmpty()) {
            throw malformed("The array holds no action. To bet nothing, pass.");
        }
        return new Answer(actions, body.isArray(), Fingerprint.of(body), idempotencyKey);
    }

    private static Problem malformed(String detail) {
        return new Problem(Code.MALFORMED_REQUEST, detail);
    }
}
