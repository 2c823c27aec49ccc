package a2g.sidecar.play.limits.price;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.support.config.ControlFile;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Games to price. In their JSON a single quote stands for a double one. */
final class Games {
    static final BigDecimal SEAT = new BigDecimal(200);
    static final Prices UNDECLARED = declared("{}");

    /** One open schema for all actions, whose fields are all optional. */
    private static final String FIELDS = "{'type':'object','properties':{'action':{'type':'string'},'amount':{},"
            + "'bet':{},'stake':{},'bets':{},'chips':{},'sideBet':{},'lines':{},'numbers':{},'colour':{}}}";

    static final GameSpec DICE = loose("dice");

    private Games() {}

    static GameSpec loose(String gameType) {
        return game(gameType, FIELDS);
    }

    static GameSpec game(String gameType, String actions) {
        String state = "{'properties':{'pot':{},'availableActions':{'items':{'properties':{'type':{},'unit':{}}}}}}";
        return parse("""
                ---
                gameType: %s
                version: 1.0.0
                gameModel: turn_based
                defaultTimeoutAction: quit
                schemaFormat: json-schema
                ---
                ## State Schema
                ```json
                %s
                ```
                ## Action Schema
                ```json
                %s
                ```
                ## Result Schema
                ```json
                {"type": "object"}
                ```
                """.formatted(gameType, state, actions).replace('\'', '"'));
    }

    static GameSpec practice(String gameType) throws IOException {
        return parse(Files.readString(Path.of("src/main/resources/games", gameType + ".md")));
    }

    static Prices declared(String prices, String... unpriced) {
        return Prices.of(ControlFile.parse("prices: " + prices).prices(), List.of(unpriced));
    }

    /** As in "51 declared", at a seat of 200. The offers of the action's type are those that fit. */
    static String price(Prices prices, GameSpec spec, String action, String offers) {
        ObjectNode move = (ObjectNode) json(action);
        JsonNode all = json("[" + offers + "]");
        List<JsonNode> fitting = all.valueStream()
                .filter(offer -> !offer.has("type") || offer.get("type").equals(move.get("action")))
                .toList();
        Price price = prices.price(spec, move, fitting, all, SEAT);
        return price.amount().stripTrailingZeros().toPlainString() + " "
                + price.basis().label();
    }

    static JsonNode json(String text) {
        try {
            return Json.parse(text.replace('\'', '"'));
        } catch (MalformedJsonException e) {
            throw new AssertionError(text, e);
        }
    }

    static GameSpec parse(String markdown) {
        try {
            return GameSpec.parse(markdown);
        } catch (InvalidSpecException e) {
            throw new AssertionError(e.getMessage(), e);
        }
    }
}
