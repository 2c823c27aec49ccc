package a2g.sidecar.games;

import a2g.sidecar.games.wire.Wire;
import java.util.List;
import java.util.Random;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Picks any offered action, with parameters inside its offer. */
public final class RandomAgent {
    private static final List<String> PLACES = List.of(
            "{'betType':'straight','numbers':[0]}",
            "{'betType':'split','numbers':[20,17]}",
            "{'betType':'street','numbers':[0,2,3]}",
            "{'betType':'corner','numbers':[1,2,4,5]}",
            "{'betType':'line','numbers':[31,32,33,34,35,36]}",
            "{'betType':'dozen','dozen':2}",
            "{'betType':'column','column':3}",
            "{'betType':'odd'}");

    private RandomAgent() {}

    public static ObjectNode answer(JsonNode request, Random random) {
        JsonNode offers = request.path("availableActions");
        JsonNode offer = offers.get(random.nextInt(offers.size()));
        ObjectNode action = Wire.object().put("action", Wire.text(offer, "type"));
        if (offer.has("betTypes")) {
            action.setAll(Wire.read(PLACES.get(random.nextInt(PLACES.size())).replace('\'', '"')));
        }
        String bound = random.nextInt(8) == 0 ? "max" : "min";
        for (String field : List.of(bound + "Bet", bound + "Amount")) {
            if (offer.has(field)) {
                action.set("amount", offer.get(field));
            }
        }
        return action;
    }
}
