package a2g.sidecar.play.table;

import a2g.sidecar.support.problem.Problem;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One answer that passed our checks, and the reply that the agent gets for it. */
final class Posting {
    final long fingerprint;
    final @Nullable String key;

    /** The number of its first action in the turn, or 0 before there is one. */
    int firstAction;

    /** Its record in the resume state, kept until it changes. */
    @Nullable
    JsonNode saved;

    private final CompletableFuture<Receipt> reply = new CompletableFuture<>();
    private boolean heldBack;

    Posting(long fingerprint, @Nullable String key) {
        this.fingerprint = fingerprint;
        this.key = key;
    }

    /** For a default, or an action from before a restart: no one waits for a reply. */
    static Posting unasked() {
        Posting posting = new Posting(0, null);
        posting.delivered(Receipt.SENT);
        return posting;
    }

    CompletableFuture<Receipt> reply() {
        return reply.copy();
    }

    /** Only the first call counts, so a queued answer that leaves later keeps its first reply. */
    void delivered(Receipt receipt) {
        if (reply.complete(receipt)) {
            saved = null;
        }
    }

    /** It will never leave. An agent that still waits for the reply gets the refusal. */
    void heldBack(Problem refusal) {
        heldBack = true;
        reply.completeExceptionally(refusal);
    }

    boolean wasHeldBack() {
        return heldBack;
    }

    /** The agent got a problem in place of 202. */
    boolean wasRefused() {
        return reply.isCompletedExceptionally();
    }

    /** One that is being written counts as sent, since after a crash it may have been. */
    Receipt receipt() {
        return reply.getNow(Receipt.SENT);
    }
}
