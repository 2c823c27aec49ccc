package a2g.sidecar.play.limits.price;

import a2g.sidecar.support.json.Json;
import java.math.BigDecimal;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A tally of the numbers in a value, at any depth. A negative one counts as 0, so that it hides no other. */
final class Numbers {
    static final Set<String> STAKES = Set.of("amount", "bet", "stake", "wager");

    private static final Pattern START = Pattern.compile("\\s*+[+-]?\\p{Sc}?\\.?\\p{Nd}");
    private static final Pattern READABLE =
            Pattern.compile("[+-]?(\\d{1,400}+(\\.\\d{0,400}+)?|\\.\\d{1,400}+)([eE][+-]?\\d{1,3})?");

    BigDecimal sum = BigDecimal.ZERO;
    BigDecimal largest = BigDecimal.ZERO;
    boolean any;
    boolean anyNegative;
    /** A string such as "200 USDC", or an {@code amount} such as "all". */
    boolean anyUnreadable;
    /** Whether one stands under a name that is not among {@link #STAKES}. */
    boolean anyOther;

    private Numbers() {}

    static Numbers in(JsonNode value) {
        Numbers numbers = new Numbers();
        numbers.add("", value);
        return numbers;
    }

    /** A number, or a string that spells one; else null. */
    static @Nullable BigDecimal read(JsonNode value) {
        if (value.isNumber()) {
            return value.decimalValue();
        }
        String text = Json.string(value);
        return text != null && READABLE.matcher(text.strip()).matches() ? new BigDecimal(text.strip()) : null;
    }

    private void add(String name, JsonNode value) {
        if (value.isObject()) {
            value.forEachEntry(this::add);
        } else if (value.isArray()) {
            value.forEach(item -> add(name, item));
        } else if (value.isNumber()
                || (value.isString() && START.matcher(value.stringValue()).lookingAt())) {
            any = true;
            anyOther |= !STAKES.contains(name);
            add(read(value));
        } else {
            anyUnreadable |= name.equals("amount") && !value.isNull();
        }
    }

    private void add(@Nullable BigDecimal number) {
        if (number == null) {
            anyUnreadable = true;
        } else if (number.signum() < 0) {
            anyNegative = true;
        } else if (number.signum() > 0) {
            BigDecimal bounded = Amounts.bounded(number);
            sum = sum.add(bounded);
            largest = largest.max(bounded);
        }
    }
}
