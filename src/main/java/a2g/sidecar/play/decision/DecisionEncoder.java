package a2g.sidecar.play.decision;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.support.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a decision as an agent sees it, at a live table and in the arena alike. */
public final class DecisionEncoder {
    private DecisionEncoder() {}

    /** {@code state} is the request's payload without its offers. */
    public static ObjectNode encode(
            String decisionId,
            GameSpec spec,
            String tableId,
            String roundId,
            boolean window,
            JsonNode state,
            JsonNode offers) {
        return Json.object()
                .put("decisionId", decisionId)
                .put("kind", window ? "window" : "turn")
                .put("gameType", spec.gameType())
                .put("tableId", tableId)
                .put("roundId", roundId)
                .set("gameState", state)
                .set("availableActions", offers)
                .put("defaultAction", spec.defaultAction());
    }
}
