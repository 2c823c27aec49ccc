package a2g.sidecar.gamespec;

import a2g.sidecar.json.Json;
import a2g.sidecar.json.MalformedJsonException;
import java.util.List;
import java.util.Objects;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Plays one turn of a tiny game, rightly and wrongly, so that the first real check finds its classes loaded. */
final class Rehearsal {
    private static final String SPEC = """
            ---
            {gameType: rehearsal, gameModel: turn_based, defaultTimeoutAction: wait, schemaFormat: json-schema}
            ---
            # State Schema
            ```
            {"properties": {"a": {"pattern": "^(.*a){25}$"}, "b": {"uniqueItems": true, "contains": {"const": 1}}},
             "propertyNames": {"maxLength": 1}, "required": ["c"], "unevaluatedProperties": false}
            ```
            # Action Schema
            ```
            {"oneOf": [{"properties": {"action": {"const": "wait"}}, "additionalProperties": false},
              {"properties": {"action": {"enum": ["bet"]}, "amount": {"type": "number", "multipleOf": 0.5, "minimum": 1}},
               "required": ["amount"]}]}
            ```
            # Result Schema
            ```
            {"type": "object"}
            ```
            """;

    static {
        try {
            GameSpec spec = Objects.requireNonNull(SpecReader.read(SPEC, new Findings()));
            JsonNode offers = Json.parse("[{\"type\": \"bet\", \"minBet\": 1, \"maxBet\": 5, \"sides\": [1]}]");
            spec.checkState(Json.parse("{\"a\": \"" + "a".repeat(40) + "!\", \"b\": [2, 2], \"dd\": 1}"));
            spec.checkResult(Json.object());
            for (String parameters : List.of("", ", \"amount\": 1.5, \"side\": 1", ", \"amount\": 0.1, \"side\": 2")) {
                spec.judge((ObjectNode) Json.parse("{\"action\": \"bet\"" + parameters + "}"), offers);
            }
            spec.judge(Json.object(), offers);
            spec.tools(offers);
        } catch (MalformedJsonException e) {
            throw new IllegalStateException(e);
        }
    }

    private Rehearsal() {}

    static void ensureDone() {
        // Initialising this class does it, once.
    }
}
