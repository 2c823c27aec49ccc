package a2g.sidecar.runtime.seating;

import a2g.sidecar.table.Answer;
import a2g.sidecar.table.CloseReason;
import a2g.sidecar.table.Decision;
import a2g.sidecar.table.Receipt;
import a2g.sidecar.time.Time;
import java.util.concurrent.CompletableFuture;

/** Takes the agent's answer or pass to its table, or to the receipts of a decision that has closed. */
public record Answers(Decisions decisions, Seats seats, Time time) {
    public CompletableFuture<Receipt> answer(String decisionId, Answer answer) {
        Decision decision = decisions.get(decisionId);
        if (decision == null) {
            return decisions.requireClosed(decisionId).answerLate(answer);
        }
        try {
            return decision.table().answer(decision, answer, time.now());
        } finally {
            seats.changed(decision.table());
        }
    }

    public CompletableFuture<CloseReason> pass(String decisionId) {
        Decision decision = decisions.get(decisionId);
        if (decision == null) {
            return decisions.requireClosed(decisionId).passLate();
        }
        try {
            return decision.table().pass(decision, time.now());
        } finally {
            seats.changed(decision.table());
        }
    }
}
