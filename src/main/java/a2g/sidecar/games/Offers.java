package a2g.sidecar.games;

import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The entries of {@code availableActions}, and the check of an answer against them. */
public final class Offers {
    private Offers() {}

    public static ObjectNode of(String type) {
        return Wire.object().put("type", type);
    }

    public static ObjectNode bet(long min, long max) {
        return of("place_bet").put("minBet", Chips.amount(min)).put("maxBet", Chips.amount(max));
    }

    /** The name of the payload's action, which must be on offer. */
    public static String chosen(JsonNode payload, List<ObjectNode> offers) {
        String action = Wire.text(payload, "action");
        List<String> types =
                offers.stream().map(offer -> Wire.text(offer, "type")).toList();
        if (!types.contains(action)) {
            throw new Refusal("INVALID_ACTION", "action must be one of " + types + ".");
        }
        return action;
    }

    /** Refuses a payload that has a field beyond {@code action} and these parameters. */
    public static void allowOnly(JsonNode payload, String... parameters) {
        List<String> allowed = List.of(parameters);
        if (payload.propertyNames().stream().anyMatch(name -> !name.equals("action") && !allowed.contains(name))) {
            throw new Refusal(
                    "INVALID_ACTION",
                    "This action takes " + (allowed.isEmpty() ? "no parameters" : "only " + allowed) + ".");
        }
    }
}
