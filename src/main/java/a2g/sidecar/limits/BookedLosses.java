package a2g.sidecar.limits;

import java.math.BigDecimal;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The losses as the books have them, once the server's transactions have been read.
 *
 * @param lastRound these figures hold this round and all that ended before it
 * @param edition changes when the books are rebuilt, which may lose part of the total
 * @param ageing the parts of the day's loss by when each leaves the 24 hours, on the server's clock. It is given only
 *     when a reading of the transactions has just ended well.
 */
public record BookedLosses(
        BigDecimal daily,
        BigDecimal total,
        @Nullable String lastRound,
        long edition,
        @Nullable SortedMap<Long, BigDecimal> ageing) {}
