package a2g.sidecar.games.roulette;

import a2g.sidecar.games.Offers;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Chips on one place of the layout. */
record Bet(BetType type, Set<Integer> pockets, long amount) {

    static Bet read(JsonNode payload, long min, long max) {
        String name = Wire.text(payload, "betType");
        BetType type = Arrays.stream(BetType.values())
                .filter(candidate -> Wire.name(candidate).equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal("INVALID_ACTION", "betType must be one of the offer's betTypes."));
        Set<Integer> pockets = switch (type) {
            case STRAIGHT, SPLIT, STREET, CORNER, LINE -> inside(type, payload);
            case DOZEN, COLUMN -> third(type, payload);
            case RED, BLACK, ODD, EVEN, LOW, HIGH -> {
                Offers.allowOnly(payload, "betType", "amount");
                yield type.places().get(0);
            }
        };
        return new Bet(type, pockets, Chips.read(payload, "amount", min, max, 1));
    }

    /** What comes back, the stake included. */
    long returns(int pocket) {
        return pockets.contains(pocket) ? amount * (type.odds() + 1) : 0;
    }

    ObjectNode toJson() {
        ObjectNode json = Wire.object().put("betType", Wire.name(type)).put("amount", Chips.amount(amount));
        ArrayNode numbers = json.putArray("numbers");
        pockets.stream().sorted().forEach(numbers::add);
        return json;
    }

    private static Set<Integer> inside(BetType type, JsonNode payload) {
        Offers.allowOnly(payload, "betType", "amount", "numbers");
        JsonNode numbers = payload.path("numbers");
        Set<Integer> pockets = new HashSet<>();
        numbers.forEach(
                number -> pockets.add(Wire.whole(number, 0, BetType.POCKETS - 1).orElse(-1)));
        if (!numbers.isArray()
                || numbers.size() != pockets.size()
                || !type.places().contains(pockets)) {
            throw new Refusal(
                    "INVALID_ACTION",
                    "numbers must form a %s on the layout, such as %s."
                            .formatted(
                                    Wire.name(type), new TreeSet<>(type.places().get(1))));
        }
        return pockets;
    }

    private static Set<Integer> third(BetType type, JsonNode payload) {
        String field = Wire.name(type);
        Offers.allowOnly(payload, "betType", "amount", field);
        int which = Wire.whole(payload.path(field), 1, 3)
                .orElseThrow(() -> new Refusal("INVALID_ACTION", field + " must be 1, 2 or 3."));
        return type.places().get(which - 1);
    }
}
