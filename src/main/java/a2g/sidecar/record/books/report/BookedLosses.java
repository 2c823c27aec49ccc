package a2g.sidecar.record.books.report;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The losses as the books have them, once the server's transactions have been read.
 *
 * @param beforeBooks the part of the day's loss from before the books began
 * @param byTable a running sum of the loss at each table that was played lately. Only its changes have a meaning.
 * @param bookedEarly the tables that have a transaction for a round which has not ended
 * @param lastRound these figures hold this round and all that ended before it
 * @param edition changes when the books are rebuilt, which may lose part of the total
 * @param reading given only when a reading of the transactions has just ended well
 */
public record BookedLosses(
        BigDecimal daily,
        BigDecimal total,
        BigDecimal beforeBooks,
        Map<String, BigDecimal> byTable,
        Set<String> bookedEarly,
        @Nullable String lastRound,
        long edition,
        @Nullable Reading reading) {

    /**
     * What a reading of the transactions has shown.
     *
     * @param beganAt on our monotonic clock, and {@code serverMillis} on the server's
     * @param ageing the parts of the day's loss by when each leaves the 24 hours, on the server's clock
     * @param estimates for each of {@link Exposure#awaitedTables}
     */
    public record Reading(
            long beganAt, long serverMillis, SortedMap<Long, BigDecimal> ageing, Map<String, Estimates> estimates) {}

    /** A table's recent rounds whose net neither a result nor a transaction has given, and their stakes. */
    public record Estimates(int rounds, BigDecimal staked) {}
}
