package a2g.sidecar.play.runtime;

import a2g.sidecar.protocol.wire.money.Outcome;
import a2g.sidecar.record.books.report.BookedLosses;
import a2g.sidecar.record.events.Event;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Books that follow what the history has on disk, and tell the runtime of it late. */
final class ModelBooks {

    private final Map<String, BigDecimal> openStakes = new HashMap<>();
    private BigDecimal loss = BigDecimal.ZERO;
    private final Map<String, BigDecimal> byTable = new HashMap<>();
    private String lastRound;
    private final Set<String> ended = new HashSet<>();

    void read(Event event) {
        String round = event.field("roundId");
        if (event.forHistory() == null || !event.forHistory().has("staked") || ended.contains(round)) {
            return;
        }
        BigDecimal staked = event.forHistory().get("staked").decimalValue();
        switch (event.kind()) {
            case ROUND_RESULT, RESULT_UNREADABLE -> end(event.field("tableId"), round, Outcome.fromJson(event.data()));
            case TABLE_LEFT -> end(event.field("tableId"), round, Outcome.fromJson(event.forHistory()));
            default -> openStakes.put(round, staked);
        }
    }

    /** A round that a start did not take back lost its end in the crash. */
    void keepOnly(Collection<String> restoredRounds) {
        Map.copyOf(openStakes).forEach((round, staked) -> {
            if (!restoredRounds.contains(round)) {
                end("", round, Outcome.lost(staked));
            }
        });
        lastRound = null;
    }

    /** The reading is dated a day ahead, so that a seat that was left frees its chips at once. */
    BookedLosses figures(long serverMillis) {
        BookedLosses.Reading reading =
                new BookedLosses.Reading(0, serverMillis + 86_400_000, new TreeMap<>(), Map.of());
        return new BookedLosses(loss, loss, BigDecimal.ZERO, Map.copyOf(byTable), Set.of(), lastRound, 1, reading);
    }

    private void end(String table, String round, Outcome outcome) {
        byTable.merge(table, outcome.net().negate(), BigDecimal::add);
        openStakes.remove(round);
        ended.add(round);
        loss = loss.subtract(outcome.net());
        lastRound = round;
    }
}
