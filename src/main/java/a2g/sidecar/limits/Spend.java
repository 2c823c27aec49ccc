package a2g.sidecar.limits;

import a2g.sidecar.json.Json;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * An action as the limits see it.
 *
 * @param stake the larger of its {@code amount} and its offer's {@code callAmount}, and never below 0
 * @param countable false if a price is stated in a form that is not a number
 * @param plainDefault the game's default action with no amount of its own: what the server would do unasked
 */
public record Spend(String action, BigDecimal stake, boolean countable, boolean plainDefault) {

    public static Spend of(JsonNode action, List<JsonNode> offers, String defaultAction) {
        String name = action.path("action").asString("");
        BigDecimal stake = price(action.get("amount"));
        boolean plainDefault = name.equals(defaultAction) && stake != null && stake.signum() == 0;
        for (JsonNode offer : offers) {
            BigDecimal call = price(offer.get("callAmount"));
            stake = stake == null || call == null ? null : stake.max(call);
        }
        return new Spend(name, stake == null ? BigDecimal.ZERO : stake, stake != null, plainDefault);
    }

    private static @Nullable BigDecimal price(@Nullable JsonNode value) {
        if (value == null || value.isNull()) {
            return BigDecimal.ZERO;
        }
        BigDecimal number = Json.decimal(value);
        return number == null ? null : number.max(BigDecimal.ZERO);
    }
}
