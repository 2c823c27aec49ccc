package a2g.sidecar.limits;

import a2g.sidecar.json.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * An action as the limits see it.
 *
 * @param stake its price, never below 0
 * @param plainDefault the game's default action with no stake of its own: what the server would do unasked
 */
public record Spend(String action, BigDecimal stake, Basis basis, boolean plainDefault) {

    private static final List<String> STAKE_NAMES = List.of("bet", "stake", "wager");
    private static final List<String> OFFER_PRICES = List.of("callAmount", "cost");
    private static final Pattern NUMERIC =
            Pattern.compile("[+-]?(\\d{1,400}\\.?\\d{0,400}|\\.\\d{1,400})([eE][+-]?\\d{1,3})?");

    /** How a price was reckoned. */
    public enum Basis {
        STATED("the stakes that it states"),
        OFFERED("the price in its offer"),
        WHOLE_SEAT("all that the seat may hold, as it states no price"),
        NOT_A_NUMBER("its amount, or its offer's price, is not a number"),
        NO_BUY_IN("it states no price, and the seat's buy-in is not known; join with a buyIn");

        final String words;

        Basis(String words) {
            this.words = words;
        }

        boolean isCountable() {
            return this != NOT_A_NUMBER && this != NO_BUY_IN;
        }
    }

    /** The larger of what the action states and what its offers state. */
    public static Spend of(JsonNode action, List<JsonNode> offers, String defaultAction) {
        String name = action.path("action").asString("");
        BigDecimal stated = stated(action);
        boolean plainDefault = name.equals(defaultAction) && stated != null && stated.signum() == 0;
        BigDecimal offered = BigDecimal.ZERO;
        for (JsonNode offer : offers) {
            for (String field : OFFER_PRICES) {
                BigDecimal price = offer.hasNonNull(field) ? number(offer.get(field)) : BigDecimal.ZERO;
                offered = offered == null || price == null ? null : offered.max(price);
            }
        }
        if (stated == null || offered == null) {
            return new Spend(name, BigDecimal.ZERO, Basis.NOT_A_NUMBER, plainDefault);
        }
        return new Spend(
                name, stated.max(offered), offered.compareTo(stated) > 0 ? Basis.OFFERED : Basis.STATED, plainDefault);
    }

    public static boolean statesPrice(JsonNode offer) {
        return OFFER_PRICES.stream().anyMatch(offer::hasNonNull);
    }

    /** The same action at the cautious price. {@code held} is null where the seat's buy-in is not known. */
    public Spend atWholeSeat(@Nullable BigDecimal held) {
        if (!basis.isCountable()) {
            return this;
        }
        return held == null
                ? new Spend(action, stake, Basis.NO_BUY_IN, plainDefault)
                : new Spend(action, stake.max(held), Basis.WHOLE_SEAT, plainDefault);
    }

    boolean isFree() {
        return basis.isCountable() && stake.signum() == 0;
    }

    /** The sum over its objects at any depth. Null if an amount is not a number. */
    private static @Nullable BigDecimal stated(JsonNode value) {
        BigDecimal sum = value.hasNonNull("amount")
                ? number(value.get("amount"))
                : STAKE_NAMES.stream()
                        .map(name -> number(value.get(name)))
                        .filter(Objects::nonNull)
                        .reduce(BigDecimal.ZERO, BigDecimal::max);
        for (JsonNode part : value.values()) {
            BigDecimal inner = part.isContainer() ? stated(part) : BigDecimal.ZERO;
            sum = sum == null || inner == null ? null : sum.add(inner);
        }
        return sum;
    }

    /** A negative one counts as 0, so that it hides no other stake. */
    private static @Nullable BigDecimal number(@Nullable JsonNode value) {
        if (value != null && value.isNumber()) {
            return value.decimalValue().max(BigDecimal.ZERO);
        }
        String text = Objects.requireNonNullElse(Json.string(value), "").strip();
        return NUMERIC.matcher(text).matches() ? new BigDecimal(text).max(BigDecimal.ZERO) : null;
    }
}
