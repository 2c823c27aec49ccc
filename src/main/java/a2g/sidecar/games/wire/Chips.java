package a2g.sidecar.games.wire;

import java.math.BigDecimal;
import java.util.OptionalLong;
import tools.jackson.databind.JsonNode;

/** Inside the house an amount is a {@code long} count of cents, the hundredths of a chip. */
public final class Chips {
    public static final long ONE = 100;
    public static final long MAX = 1_000_000_000_000L * ONE;

    private Chips() {}

    public static BigDecimal amount(long cents) {
        return cents % ONE == 0
                ? BigDecimal.valueOf(cents / ONE)
                : BigDecimal.valueOf(cents, 2).stripTrailingZeros();
    }

    /** Empty unless the amount is a whole number of cents from 0 to {@link #MAX}. */
    public static OptionalLong cents(BigDecimal amount) {
        try {
            long cents = amount.scaleByPowerOfTen(2).longValueExact();
            return cents >= 0 && cents <= MAX ? OptionalLong.of(cents) : OptionalLong.empty();
        } catch (ArithmeticException e) {
            return OptionalLong.empty();
        }
    }

    /** Reads a field that must be a multiple of {@code step} from {@code min} to {@code max}. */
    public static long read(JsonNode object, String field, long min, long max, long step) {
        JsonNode value = object.path(field);
        long cents = value.isNumber() ? cents(value.decimalValue()).orElse(-1) : -1;
        if (cents < min || cents > max || cents % step != 0) {
            throw new Refusal(
                    "INVALID_AMOUNT",
                    "%s must be a number from %s to %s, in steps of %s."
                            .formatted(field, amount(min), amount(max), amount(step)));
        }
        return cents;
    }
}
