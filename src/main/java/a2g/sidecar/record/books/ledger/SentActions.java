package a2g.sidecar.record.books.ledger;

import a2g.sidecar.record.history.HistoryLines;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Tells from a round's steps whether an action of ours left. The history has each action before it is sent. */
record SentActions(HistoryLines history) {
    static boolean isAttempt(String type) {
        return type.equals("action") || type.equals("action_resent") || type.equals("action_unconfirmed");
    }

    static boolean isHeldBack(JsonNode entry) {
        return entry.path("type").asString("").equals("action_failed")
                && entry.path("code").asString("").equals("NOT_SENT");
    }

    /** Clears the round's mark that we acted, if its steps are all there and show that we did not. */
    void check(BookedRound round) throws IOException {
        if (!round.acted || round.staked.signum() != 0 || round.steps.omitted() > 0) {
            return;
        }
        Set<String> heldBack = new HashSet<>();
        try (HistoryLines.Lookup lookup = history.lookup()) {
            for (int i = round.steps.count() - 1; i >= 0; i--) {
                JsonNode entry = lookup.entryAt(round.steps.position(i));
                String actionId = entry.path("actionId").asString("");
                if (!round.hasStep(entry)
                        || (isAttempt(entry.path("type").asString("")) && !heldBack.contains(actionId))) {
                    return;
                }
                if (isHeldBack(entry)) {
                    heldBack.add(actionId);
                }
            }
        }
        round.acted = false;
    }
}
