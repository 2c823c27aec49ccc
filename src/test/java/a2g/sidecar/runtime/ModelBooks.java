package a2g.sidecar.runtime;

import a2g.sidecar.events.Event;
import a2g.sidecar.limits.BookedLosses;
import a2g.sidecar.wire.Outcome;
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
    private String lastRound;
    private final Set<String> ended = new HashSet<>();

    void read(Event event) {
        String round = event.field("roundId");
        if (event.forHistory() == null || !event.forHistory().has("staked") || ended.contains(round)) {
            return;
        }
        BigDecimal staked = event.forHistory().get("staked").decimalValue();
        switch (event.kind()) {
            case ROUND_RESULT -> end(round, Outcome.of(event.data().get("payload"), ModelGames.WALLET, staked));
            case TABLE_LEFT, RESULT_UNREADABLE -> end(round, Outcome.lost(staked));
            default -> openStakes.put(round, staked);
        }
    }

    /** A round that a start did not take back lost its end in the crash. */
    void keepOnly(Collection<String> restoredRounds) {
        Map.copyOf(openStakes).forEach((round, staked) -> {
            if (!restoredRounds.contains(round)) {
                end(round, Outcome.lost(staked));
            }
        });
        lastRound = null;
    }

    BookedLosses figures() {
        return new BookedLosses(loss, loss, lastRound, 1, new TreeMap<>());
    }

    private void end(String round, Outcome outcome) {
        openStakes.remove(round);
        ended.add(round);
        loss = loss.subtract(outcome.net());
        lastRound = round;
    }
}
