package a2g.sidecar.play.runtime.seating;

import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.play.table.CloseReason;
import a2g.sidecar.play.table.Decision;
import a2g.sidecar.play.table.Receipt;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Takes the agent's answer or pass to its turn, or to the receipts of a decision that has closed. */
public record Answers(Decisions decisions, Seats seats, LossWatch lossWatch, Time time) {
    public CompletableFuture<Receipt> answer(String decisionId, Answer answer) {
        return answer(decisionId, answer, true);
    }

    private CompletableFuture<Receipt> answer(String decisionId, Answer answer, boolean mayWait) {
        Decision decision = decisions.get(decisionId);
        try {
            return decision == null
                    ? decisions.requireClosed(decisionId).answerLate(answer)
                    : decision.turn().answer(decision, answer, time.now());
        } catch (Problem refusal) {
            if (mayWait && decision != null && lossWatch.mayBeLifted(refusal)) {
                // Half of its time is left to the agent, to choose again.
                long longest = Math.min(LossWatch.REFUSAL_WAITS, (decision.deadline() - time.now()) / 2);
                return lossWatch.afterReading(longest).thenCompose(read -> answer(decisionId, answer, false));
            }
            decisions.refused(decisionId, answer, refusal);
            throw refusal;
        } finally {
            if (decision != null) {
                seats.changed(decision.table());
            }
        }
    }

    public CompletableFuture<CloseReason> pass(String decisionId, @Nullable JsonNode note) {
        Decision decision = decisions.get(decisionId);
        if (decision == null) {
            return decisions.requireClosed(decisionId).passLate();
        }
        try {
            return decision.turn().pass(decision, note, time.now());
        } finally {
            seats.changed(decision.table());
        }
    }
}
