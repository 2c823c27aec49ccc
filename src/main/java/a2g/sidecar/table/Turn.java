package a2g.sidecar.table;

import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.ServerMessage.Failure;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One request of the server's, a turn or a window, from its arrival until the server moves on.
 *
 * <pre>
 * due     -> open    every message of the table is applied, and time is left
 * due     -> over    a later message ended it, or its time ran out in an outage: the agent is never asked
 * open    -> closed  a turn's answer is sent; a pass; 80% of the timeout (the default goes out if it can)
 * closed  -> due     the server refused the agent's answer, three times at most
 * any     -> over    a new request, a result, the window's close, TIMEOUT, or the seat is gone
 * </pre>
 */
final class Turn {
    static final int MAX_ASKED_AGAIN = 3;
    static final int MAX_BETS = 1000;

    final Table table;
    final Prompt prompt;
    final Delivery delivery;
    long askedAt;
    boolean due = true;
    int askedAgain;

    /** Whether it is worth a default even if its time is up when it can first be shown. */
    boolean punctual;

    @Nullable
    Failure rejection;

    @Nullable
    Decision decision;

    Turn(Table table, Prompt prompt, long askedAt) {
        this.table = table;
        this.prompt = prompt;
        this.askedAt = askedAt;
        this.delivery = new Delivery(this, table);
    }

    /** The agent's time ends here; the rest is kept for the network. */
    long deadline() {
        return askedAt + prompt.timeout() / 5 * 4;
    }

    /** Nothing leaves from here on: it could arrive after the server's timeout, as the answer to the next turn. */
    long lastCall() {
        return askedAt + prompt.timeout() / 20 * 19;
    }

    @Nullable
    Decision openDecision() {
        return decision != null && decision.isOpen() ? decision : null;
    }

    void advance(long now) {
        if (now >= askAt()) {
            due = false;
            if (punctual || now < deadline()) {
                open(now);
            }
        }
        if (openDecision() != null && now >= deadline()) {
            expire(prompt.window() && delivery.hasSent() ? CloseReason.WINDOW_CLOSED : CloseReason.TIMEOUT, now);
        }
        delivery.advance(now);
    }

    long nextWake() {
        return Math.min(openDecision() == null ? askAt() : deadline(), delivery.nextWake());
    }

    private long askAt() {
        if (!due || !table.live) {
            return Time.NEVER;
        }
        return table.leaving ? askedAt + prompt.timeout() / 4 : Time.LONG_AGO;
    }

    Receipt answer(Decision asked, Answer answer, long now) {
        advance(now);
        if (!asked.isOpen() || asked.replies.answer != null) {
            return asked.replies.answerLate(answer);
        }
        try {
            Receipt first = asked.replies.repeatOf(answer);
            return first != null ? first : accept(asked, answer, now);
        } catch (Problem refusal) {
            throw refusal.with("availableActions", prompt.offers()).with("timeoutSeconds", asked.secondsLeft(now));
        }
    }

    private Receipt accept(Decision asked, Answer answer, long now) {
        if (answer.isArray() && !prompt.window()) {
            throw new Problem(Code.MALFORMED_REQUEST, "A turn takes one action, not an array. Send the object alone.");
        }
        if (delivery.submissions.size() + answer.actions().size() > MAX_BETS) {
            throw new Problem(Code.TOO_MANY, "A window takes %d bets at most. Bet fewer.".formatted(MAX_BETS));
        }
        for (Submission.Checked checked : ActionCheck.all(table, answer, prompt.offers())) {
            delivery.queue(asked.id(), checked, false);
        }
        Receipt receipt = table.live ? Receipt.SENT : Receipt.QUEUED;
        if (!prompt.window()) {
            asked.replies.answer = answer.fingerprint();
        }
        if (answer.idempotencyKey() != null) {
            asked.replies.remember(answer.idempotencyKey(), new Replies.Keyed(answer.fingerprint(), receipt));
        }
        delivery.advance(now);
        return receipt;
    }

    void pass(Decision asked, long now) {
        advance(now);
        if (asked.isOpen() && asked.replies.answer == null) {
            expire(CloseReason.PASSED, now);
        } else {
            asked.replies.passLate();
        }
    }

    /** The server has moved on. */
    void end(CloseReason reason) {
        close(reason, null);
        delivery.end();
    }

    void askAgain(Submission refused, Failure failure) {
        if (!prompt.window() && !refused.automatic && askedAgain < MAX_ASKED_AGAIN) {
            askedAgain++;
            rejection = failure;
            due = true;
            punctual = table.live;
        }
    }

    /** An action's first attempt has left. */
    void sent(Submission action) {
        if (!prompt.window() && !action.automatic) {
            close(CloseReason.ANSWERED, action.action());
        }
    }

    /** A queued action will never leave. */
    void unsent() {
        if (decision != null) {
            decision.replies.answer = null;
        }
    }

    private void open(long now) {
        if (decision != null) {
            table.remember(decision.replies);
        }
        decision = new Decision(this, new Replies(table.effects.newDecisionId()), rejection, now);
        table.effects.opened(decision);
    }

    /** Ends the decision from our side, with the game's default where that is needed, allowed and in time. */
    private void expire(CloseReason reason, long now) {
        delivery.dropQueued("The decision ended before the connection was back.");
        boolean needed = !prompt.window() || !delivery.hasSent();
        Submission.Checked fallback =
                needed && table.live && now < lastCall() ? ActionCheck.fallback(table, prompt.offers()) : null;
        if (fallback != null && decision != null) {
            delivery.queue(decision.id(), fallback, true);
            delivery.advance(now);
        }
        close(reason, fallback == null ? null : fallback.action());
    }

    private void close(CloseReason reason, @Nullable ObjectNode action) {
        Decision open = openDecision();
        if (open != null) {
            open.replies.reason = reason;
            table.effects.closed(open, reason, action);
        }
    }
}
