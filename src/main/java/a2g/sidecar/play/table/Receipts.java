package a2g.sidecar.play.table;

import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the agent has been told about one decision, so that a retry gets the same reply. It outlives the decision. */
public final class Receipts {
    final String decisionId;

    @Nullable
    CloseReason reason;

    /** A turn's accepted answer. */
    @Nullable
    Posting answer;

    /** By idempotency key. Most decisions have none, and share the empty map. */
    Map<String, Posting> keyed = Map.of();

    Receipts(String decisionId) {
        this.decisionId = decisionId;
    }

    public String decisionId() {
        return decisionId;
    }

    /** A measure of the memory that it holds. */
    public int weight() {
        return 1 + keyed.size();
    }

    /** The reply to an answer that comes after the close. */
    public CompletableFuture<Receipt> answerLate(Answer late) {
        CompletableFuture<Receipt> first = repeatOf(late);
        if (first == null) {
            throw closedProblem();
        }
        return first;
    }

    /** The reply to a pass that comes after the close. */
    public CompletableFuture<CloseReason> passLate() {
        if (reason != CloseReason.PASSED) {
            throw closedProblem();
        }
        return CompletableFuture.completedFuture(reason);
    }

    public Problem closedProblem() {
        return closedProblem(Objects.requireNonNull(reason));
    }

    static Problem closedProblem(CloseReason reason) {
        return new Problem(
                        Code.DECISION_CLOSED,
                        "This decision has ended (%s), and nothing more was sent. Wait for the next one."
                                .formatted(reason.label()))
                .with("reason", reason.label());
    }

    void close(CloseReason why) {
        reason = why;
        if (why != CloseReason.ANSWERED) {
            answer = null;
        }
    }

    /** The reply to the first time, if this answer is a retry. One that got a problem has used up no key. */
    @Nullable
    CompletableFuture<Receipt> repeatOf(Answer again) {
        Posting first = again.idempotencyKey() == null ? null : keyed.get(again.idempotencyKey());
        if (first != null && !first.wasRefused()) {
            if (first.fingerprint != again.fingerprint()) {
                throw new Problem(
                        Code.IDEMPOTENCY_KEY_REUSED,
                        "This Idempotency-Key was used with another body. Give each new bet a new key.");
            }
            return first.reply().thenApply(Receipt::replayed);
        }
        if (answer == null || answer.wasHeldBack() || answer.fingerprint != again.fingerprint()) {
            return null;
        }
        return reason == null ? answer.reply() : CompletableFuture.completedFuture(Receipt.SENT);
    }

    Posting accept(Answer given, boolean endsTurn) {
        Posting posting = new Posting(given.fingerprint(), given.idempotencyKey());
        if (endsTurn) {
            answer = posting;
        }
        remember(posting);
        return posting;
    }

    void remember(Posting posting) {
        if (posting.key != null) {
            if (keyed.isEmpty()) {
                keyed = new LinkedHashMap<>();
            }
            keyed.put(posting.key, posting);
        }
    }
}
