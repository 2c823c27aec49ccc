package a2g.sidecar.record.history;

import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The stake of an action in a history that recorded none. These sums must not change, or old rounds would. */
public final class ReleasedStakes {
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(\\d{1,400}+(\\.\\d{0,400}+)?|\\.\\d{1,400}+)([eE][+-]?\\d{1,3})?");

    private ReleasedStakes() {}

    /** 0 if an amount or an offer's price is not a number. */
    public static BigDecimal of(JsonNode action, List<JsonNode> offers) {
        BigDecimal stake = stated(action);
        for (JsonNode offer : offers) {
            for (String field : List.of("callAmount", "cost")) {
                BigDecimal price = offer.hasNonNull(field) ? number(offer.path(field)) : BigDecimal.ZERO;
                stake = stake == null || price == null ? null : stake.max(price);
            }
        }
        return Objects.requireNonNullElse(stake, BigDecimal.ZERO);
    }

    /** Each object, at any depth, gives its amount, or else the largest of its other stakes. */
    private static @Nullable BigDecimal stated(JsonNode value) {
        BigDecimal sum = value.hasNonNull("amount")
                ? number(value.path("amount"))
                : Stream.of("bet", "stake", "wager")
                        .map(name -> number(value.path(name)))
                        .filter(Objects::nonNull)
                        .reduce(BigDecimal.ZERO, BigDecimal::max);
        for (JsonNode part : value.values()) {
            BigDecimal inner = part.isContainer() ? stated(part) : BigDecimal.ZERO;
            sum = sum == null || inner == null ? null : sum.add(inner);
        }
        return sum;
    }

    private static @Nullable BigDecimal number(JsonNode value) {
        String text = value.isNumber()
                ? value.decimalValue().toString()
                : value.stringValue("").strip();
        return value.isNumber() || NUMBER.matcher(text).matches() ? new BigDecimal(text).max(BigDecimal.ZERO) : null;
    }
}
