package a2g.sidecar.protocol.wire.money;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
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

    /** More than this around one time leave the order too open for a balance to tell anything. */
    public static final int MOST_NEIGHBOURS = 50;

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

    /**
     * The balances that may be the one before it, since equal times leave the order open. None if it may be the first
     * of all, which a rake is not.
     *
     * @param known at least those with its own time and with the last time before that
     */
    public List<BigDecimal> balancesBefore(List<Transaction> known) {
        if (balance == null || atMillis == null) {
            return List.of();
        }
        long at = atMillis;
        long from = known.stream()
                .mapToLong(Transaction::placeInTime)
                .filter(time -> time < at)
                .max()
                .orElse(at);
        List<Transaction> neighbours = known.stream()
                .filter(other -> other.placeInTime() >= from && other.placeInTime() <= at)
                .toList();
        if ((from == at && type() != Type.RAKE) || neighbours.size() > MOST_NEIGHBOURS) {
            return List.of();
        }
        return neighbours.stream()
                .filter(other -> !other.id.equals(id) && !isFollowedBy(other))
                .map(Transaction::balance)
                .filter(Objects::nonNull)
                .toList();
    }

    /** One with no time comes after all others. */
    public long placeInTime() {
        return Objects.requireNonNullElse(atMillis, Long.MAX_VALUE);
    }

    /** A rake with the same time and balance is the line that moved nothing, so it cannot show that this one did not. */
    private boolean isFollowedBy(Transaction other) {
        return type() != Type.RAKE
                && other.type() == Type.RAKE
                && other.placeInTime() == placeInTime()
                && other.balance != null
                && fellBy(BigDecimal.ZERO, List.of(other.balance));
    }

    private boolean fellBy(BigDecimal fall, List<BigDecimal> before) {
        BigDecimal after = balance;
        return after != null
                && before.stream().anyMatch(earlier -> earlier.subtract(after).compareTo(fall) == 0);
    }
}
