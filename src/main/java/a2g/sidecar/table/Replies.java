package a2g.sidecar.table;

import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the agent has been told about one decision, so that a retry gets the same reply. It outlives the decision. */
public final class Replies {
    final String decisionId;

    @Nullable
    CloseReason reason;

    /** The fingerprint of a turn's accepted answer. */
    @Nullable
    Long answer;

    /** By idempotency key. Most decisions have none, and share the empty map. */
    Map<String, Keyed> keyed = Map.of();

    record Keyed(long fingerprint, Receipt receipt) {}

    Replies(String decisionId) {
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
    public Receipt answerLate(Answer late) {
        Receipt first = repeatOf(late);
        if (first == null) {
            throw closed();
        }
        return first;
    }

    /** The reply to a pass that comes after the close. */
    public void passLate() {
        if (reason != CloseReason.PASSED) {
            throw closed();
        }
    }

    public Problem closed() {
        // With no reason yet, an answer is waiting for the connection.
        String label = (reason == null ? CloseReason.ANSWERED : reason).label();
        return new Problem(
                        Code.DECISION_CLOSED,
                        "This decision has ended (%s), and nothing more was sent. Wait for the next one."
                                .formatted(label))
                .with("reason", label);
    }

    @Nullable
    Receipt repeatOf(Answer again) {
        Keyed first = again.idempotencyKey() == null ? null : keyed.get(again.idempotencyKey());
        if (first != null && first.fingerprint != again.fingerprint()) {
            throw new Problem(
                    Code.IDEMPOTENCY_KEY_REUSED,
                    "This Idempotency-Key was used with another body. Give each new bet a new key.");
        }
        if (first != null) {
            return first.receipt;
        }
        if (answer == null || answer != again.fingerprint()) {
            return null;
        }
        return reason == null ? Receipt.QUEUED : Receipt.SENT;
    }

    void remember(String key, Keyed reply) {
        if (keyed.isEmpty()) {
            keyed = new HashMap<>();
        }
        keyed.put(key, reply);
    }
}
