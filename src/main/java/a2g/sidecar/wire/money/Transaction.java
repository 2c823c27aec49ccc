package a2g.sidecar.wire.money;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One line of the wallet's transactions.
 *
 * @param name its type as the server wrote it
 * @param amount never negative. Assumed: it may or may not be signed, so its sign says nothing.
 * @param balance the wallet's, after it
 */
public record Transaction(
        String id,
        @Nullable Long atMillis,
        @Nullable String tableId,
        @Nullable String gameType,
        String name,
        BigDecimal amount,
        @Nullable BigDecimal balance) {

    public enum Type {
        LOSS,
        WIN,
        RAKE,
        /** A deposit or a withdrawal, which is neither won nor lost. */
        TRANSFER,
        UNKNOWN;

        public static Type of(String name) {
            return switch (name.toLowerCase(Locale.ROOT)) {
                case "game_loss" -> LOSS;
                case "game_win" -> WIN;
                case "rake" -> RAKE;
                case "deposit", "withdrawal" -> TRANSFER;
                default -> UNKNOWN;
            };
        }
    }

    public Type type() {
        return Type.of(name);
    }

    /** What it lost by its type alone, negative for a win. A type that we do not know is a loss. */
    public BigDecimal loss() {
        return switch (type()) {
            case TRANSFER -> BigDecimal.ZERO;
            case WIN -> amount.negate();
            case LOSS, RAKE, UNKNOWN -> amount;
        };
    }

    /**
     * What it lost, where the change of balance says otherwise than its type. Nothing overrules a {@code game_loss},
     * since a transaction that is not listed yet can make any change look exact.
     *
     * @param before the balance before it; several, where equal times leave the order open
     * @param playMovesBalance what {@link #movesBalance} last said of a loss. A server may keep a seat's chips out of the
     *     balance, and then a balance that stands still says nothing.
     */
    public BigDecimal loss(List<BigDecimal> before, @Nullable Boolean playMovesBalance) {
        BigDecimal usual = loss();
        if (type() == Type.LOSS || type() == Type.TRANSFER || fellBy(usual, before)) {
            return usual;
        }
        if (fellBy(usual.negate(), before)) {
            return usual.negate();
        }
        boolean stillnessTells = playMovesBalance == null ? type() != Type.WIN : playMovesBalance;
        return stillnessTells && fellBy(BigDecimal.ZERO, before) ? BigDecimal.ZERO : usual;
    }

    /** Whether the balance moved as its type says, or stood still. Null if it did neither. */
    public @Nullable Boolean movesBalance(List<BigDecimal> before) {
        if (amount.signum() == 0 || !(fellBy(loss(), before) || fellBy(BigDecimal.ZERO, before))) {
            return null;
        }
        return fellBy(loss(), before);
    }

    private boolean fellBy(BigDecimal fall, List<BigDecimal> before) {
        BigDecimal after = balance;
        return after != null
                && before.stream().anyMatch(earlier -> earlier.subtract(after).compareTo(fall) == 0);
    }
}
