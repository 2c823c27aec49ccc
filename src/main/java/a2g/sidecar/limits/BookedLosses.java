package a2g.sidecar.limits;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The losses as the books have them.
 *
 * @param daily null until the server's transactions have been read
 * @param lastRound these figures hold this round and all that ended before it
 * @param justRead a reading of the transactions has just ended well
 * @param edition changes when the books are rebuilt, which may lose part of the total
 */
public record BookedLosses(
        @Nullable BigDecimal daily,
        BigDecimal total,
        @Nullable String lastRound,
        boolean justRead,
        long edition) {}
