package a2g.sidecar.play.limits.price;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Keeps a price short enough to reckon with and to store, whatever exponents went into it. */
final class Amounts {
    private static final int MAX_SCALE = 40;
    private static final BigDecimal SMALLEST = BigDecimal.ONE.scaleByPowerOfTen(-MAX_SCALE);
    private static final BigDecimal LARGEST = BigDecimal.ONE.scaleByPowerOfTen(200);

    private Amounts() {}

    /** Rounds up to 40 decimals, and stops at 1e200, which no wallet holds. */
    static BigDecimal bounded(BigDecimal amount) {
        if (amount.signum() <= 0) {
            return BigDecimal.ZERO;
        }
        BigDecimal within = amount.max(SMALLEST).min(LARGEST);
        return within.scale() > MAX_SCALE ? within.setScale(MAX_SCALE, RoundingMode.CEILING) : within;
    }
}
