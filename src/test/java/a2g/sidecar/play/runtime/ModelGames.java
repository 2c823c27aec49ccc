package a2g.sidecar.play.runtime;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import tools.jackson.databind.JsonNode;

/** Two games for the model server. A bet carries the turn that it answers and a tag, so that it can be traced. */
public final class ModelGames {
    static final String TURNS = "duel";
    static final String WINDOWS = "wheel";
    static final int MIN_BET = 10;
    static final int MAX_BET = 60;
    static final int STAKE_LIMIT = 100;
    static final int BUY_IN = 70;
    static final String WALLET = "wallet";

    private static final GameSpec DUEL = parse(TURNS, "turn_based");
    private static final GameSpec WHEEL = parse(WINDOWS, "phase_based");

    private ModelGames() {}

    /** A turn's number or a tag, as a text that no price takes for an amount. */
    static String label(int number) {
        return "#" + number;
    }

    static int number(JsonNode label, int otherwise) {
        return label.isString() ? Integer.parseInt(label.stringValue().substring(1)) : otherwise;
    }

    public static String markdown(String gameType) {
        return (gameType.equals(TURNS) ? DUEL : WHEEL).markdown();
    }

    /** Parsed once for all seeds. */
    public static GameSpec parsed(String markdown) {
        return markdown.equals(DUEL.markdown()) ? DUEL : WHEEL;
    }

    private static GameSpec parse(String gameType, String model) {
        try {
            return GameSpec.parse("""
                    ---
                    {gameType: %s, version: 1.0.0, gameModel: %s, defaultTimeoutAction: fold, schemaFormat: json-schema}
                    ---
                    # State Schema
                    ```
                    {"type":"object","properties":{"turn":{"type":"integer"}},"required":["turn"]}
                    ```
                    # Action Schema
                    ```
                    {"oneOf":[{"properties":{"action":{"const":"fold"}},"additionalProperties":false},
                    {"properties":{"action":{"const":"all_in"},"turn":{},"tag":{}},"additionalProperties":false},
                    {"properties":{"action":{"const":"play"},"chips":{},"lines":{},"turn":{},"tag":{}},"additionalProperties":false},
                     {"properties":{"action":{"const":"bet"},"amount":{"type":"integer"},"side":{},"turn":{},"tag":{}},
                    "required":["amount"],"additionalProperties":false}]}
                    ```
                    # Result Schema
                    ```
                    {"type":"object"}
                    ```
                    """.formatted(gameType, model));
        } catch (InvalidSpecException e) {
            throw new AssertionError(e);
        }
    }
}
