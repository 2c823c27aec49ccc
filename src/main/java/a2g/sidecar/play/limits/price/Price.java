package a2g.sidecar.play.limits.price;

import java.math.BigDecimal;
import java.util.Locale;

/**
 * The most that an action is taken to cost.
 *
 * @param amount never below 0
 */
public record Price(String action, BigDecimal amount, Basis basis) {

    /** Which rule gave a price. */
    public enum Basis {
        DECLARED("as declared"),
        STATED("the stakes that it states"),
        OFFERED("the price in its offer"),
        FREE("a move that costs nothing"),
        WHOLE_SEAT("all the chips at the seat, as its price is not known");

        private final String words;

        Basis(String words) {
            this.words = words;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** For a refusal, after the amount. */
        public String words() {
            return words;
        }
    }

    /** An unknown price is never free, even at a seat that seems to be empty. */
    public boolean isFree() {
        return amount.signum() == 0 && basis != Basis.WHOLE_SEAT;
    }
}
