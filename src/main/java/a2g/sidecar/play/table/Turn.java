package a2g.sidecar.play.table;

import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.play.decision.Prompt;
import a2g.sidecar.play.table.Submission.Checked;
import a2g.sidecar.play.table.Submission.Stage;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * One request of the server's, a turn or a betting window, from its arrival until the server moves on.
 *
 * <pre>
 * Due     -> Open     every message of the table is applied; and it came live, or time is left
 * Due     -> Closed   its time ran out in an outage, so the agent is never asked
 * Open    -> Closing  the agent answers a turn; or it passes, or 80% of the timeout is over, and a default can be sent
 * Open    -> Closed   it passes, or 80% of the timeout is over, and no default is needed or allowed
 * Closing -> Open     the agent's answer was held back, and time is left
 * Closing -> Closed   the action has left; or the default was held back; or there is no time to send the answer
 * Closed  -> Due      the server refused the agent's answer, three times at most
 * any     -> Over     a new request, a result, the window's close, TIMEOUT, an error that says so, or the seat is gone
 * </pre>
 *
 * Only {@link #enter} changes the state. A window stays Open while it takes bets. {@link Delivery} has the life of each
 * action.
 */
public final class Turn {
    static final int MAX_ASKED_AGAIN = 3;

    private static final Logger LOG = LoggerFactory.getLogger(Turn.class);

    sealed interface State {}

    /** Not yet shown. A {@code punctual} turn was not replayed, so it is shown and gets its default even if its time is up. */
    record Due(@Nullable Failure rejection, boolean punctual) implements State {}

    record Open(Decision decision) implements State {}

    /** The decision closes for this reason when the action leaves. */
    record Closing(Decision decision, CloseReason reason, Submission action) implements State {}

    /** There is nothing more to ask, though an action may still be sent again. */
    record Closed(@Nullable Decision decision) implements State {}

    record Over() implements State {}

    final Table table;
    final Round round;
    final Prompt prompt;
    final Delivery delivery;

    private State state;
    private long askedAt;
    private int askedAgain;

    Turn(Table table, Prompt prompt, long askedAt, boolean punctual) {
        this.table = table;
        this.round = table.round;
        this.prompt = prompt;
        this.askedAt = askedAt;
        this.delivery = new Delivery(table, prompt.key());
        this.state = new Due(null, punctual);
    }

    /** Takes up a saved state. Nothing is published, since that was done before the restart. */
    void restore(State saved, int timesAskedAgain) {
        state = saved;
        askedAgain = timesAskedAgain;
    }

    State state() {
        return state;
    }

    long askedAt() {
        return askedAt;
    }

    int askedAgain() {
        return askedAgain;
    }

    /** The agent's time ends here; the rest is kept for the network. */
    long deadline() {
        return askedAt + prompt.timeout() / 5 * 4;
    }

    /** Nothing leaves from here on: it could arrive after the server's timeout, as the answer to the next turn. */
    long lastCall() {
        return askedAt + prompt.timeout() / 20 * 19;
    }

    /** The decision that has been shown and has not closed. */
    @Nullable
    Decision openDecision() {
        if (state instanceof Closing closing) {
            return closing.decision;
        }
        return state instanceof Open open ? open.decision : null;
    }

    /** The latest decision, open or closed. */
    @Nullable
    Decision decision() {
        return state instanceof Closed closed ? closed.decision : openDecision();
    }

    boolean needsAnswer() {
        return state instanceof Open && !(prompt.window() && delivery.hasStandingBet());
    }

    /** Does whatever is due. */
    void advance(long now) {
        if (state instanceof Due due && now >= askAt()) {
            boolean shown = due.punctual || now < deadline();
            enter(shown ? new Open(newDecision(due, now)) : new Closed(null), CloseReason.TIMEOUT);
        }
        if (state instanceof Closing closing && now >= expiry()) {
            enter(new Closed(closing.decision), closing.action.automatic ? closing.reason : CloseReason.TIMEOUT);
        }
        advanceDelivery(now);
        if (state instanceof Open open && now >= deadline()) {
            boolean hasBet = prompt.window() && delivery.hasBetBeyondTheQueue();
            expire(open.decision, hasBet ? CloseReason.WINDOW_CLOSED : CloseReason.TIMEOUT, now);
        }
    }

    long nextWake() {
        return Math.min(Math.min(askAt(), expiry()), delivery.nextWake(lastCall()));
    }

    /** Completes when the answer has left or is queued, and fails with the reason if it is held back. */
    public CompletableFuture<Receipt> answer(Decision asked, Answer answer, long now) {
        advance(now);
        try {
            CompletableFuture<Receipt> first = asked.receipts.repeatOf(answer);
            if (first != null) {
                return first;
            }
            if (!(state instanceof Open open && open.decision == asked)) {
                throw closedProblem(asked);
            }
            return accept(asked, answer, now);
        } catch (Problem refusal) {
            throw withOffers(refusal, now);
        }
    }

    /** Completes when the decision has closed. */
    public CompletableFuture<CloseReason> pass(Decision asked, @Nullable JsonNode note, long now) {
        advance(now);
        if (asked != openDecision()) {
            return asked.receipts.passLate();
        }
        if (state instanceof Open) {
            table.agentResponded();
            asked.passNote = note;
            expire(asked, CloseReason.PASSED, now);
        } else if (!(state instanceof Closing closing && closing.reason == CloseReason.PASSED)) {
            throw closedProblem(asked);
        }
        return asked.closed.copy();
    }

    /** The action has been handed to the socket. */
    public void sent(Submission action) {
        delivery.sent(action);
        if (state instanceof Closing closing && closing.action == action) {
            enter(new Closed(closing.decision), closing.reason);
        }
        action.posting.delivered(Receipt.SENT);
    }

    /** The server has refused the agent's answer. */
    void askAgain(Submission refused, Failure failure) {
        if (state instanceof Closed closed
                && closed.decision != null
                && !prompt.window()
                && !refused.automatic
                && askedAgain < MAX_ASKED_AGAIN) {
            table.remember(closed.decision.receipts);
            askedAgain++;
            enter(new Due(failure, table.isLive()), CloseReason.ANSWERED);
        }
    }

    void disconnected() {
        delivery.disconnected();
        if (state instanceof Due due) {
            enter(new Due(due.rejection, false), CloseReason.TIMEOUT);
        }
    }

    /** The server's clock shows that the request was sent no later than this. */
    void askedBy(long moment) {
        askedAt = Math.min(askedAt, moment);
    }

    /** The server has moved on. */
    void end(CloseReason reason) {
        Decision open = openDecision();
        enter(new Over(), state instanceof Closing closing && closing.action.automatic ? closing.reason : reason);
        delivery.giveUpAll(
                () -> open != null ? open.receipts.closedProblem() : Receipts.closedProblem(reason),
                "The table moved on before the action could be sent.");
    }

    /** Makes every transition, and tells of a decision that it opens or closes. {@code reason} is for the latter. */
    private void enter(State next, CloseReason reason) {
        State last = state;
        Decision wasOpen = openDecision();

        state = next;
        LOG.debug("{} -> {}", last.getClass().getSimpleName(), next.getClass().getSimpleName());
        if (last instanceof Due && next instanceof Open open) {
            table.effects.opened(open.decision);
        }
        if (wasOpen != null && openDecision() == null) {
            table.timeoutsInARow += reason == CloseReason.TIMEOUT ? 1 : 0;
            wasOpen.receipts.close(reason);
            boolean sent = last instanceof Closing closing && closing.action.attempts > 0;
            table.effects.closed(wasOpen, reason, sent ? ((Closing) last).action.action() : null);
            wasOpen.closed.complete(reason);
        }
    }

    private Decision newDecision(Due due, long now) {
        return new Decision(this, new Receipts(table.effects.newDecisionId()), due.rejection, now);
    }

    /** While we are leaving, a new request waits a little, so that no stake goes into a round that we will not finish. */
    private long askAt() {
        if (!(state instanceof Due) || !table.isLive()) {
            return Time.NEVER;
        }
        return table.isLeaving() ? askedAt + prompt.timeout() / 4 : Time.LONG_AGO;
    }

    /** An action that is only waiting for the disk may use the time that is kept for the network. */
    private long expiry() {
        if (state instanceof Closing closing) {
            return closing.action.stage == Stage.RECORDING ? lastCall() : deadline();
        }
        return state instanceof Open ? deadline() : Time.NEVER;
    }

    private CompletableFuture<Receipt> accept(Decision asked, Answer answer, long now) {
        List<Checked> checked = ActionCheck.all(this, answer, delivery.submissions.size());
        table.agentResponded();
        Posting posting = asked.receipts.accept(answer, !prompt.window());
        List<Submission> actions = delivery.queue(asked.id(), checked, posting, false);
        if (!prompt.window()) {
            enter(new Closing(asked, CloseReason.ANSWERED, actions.get(0)), CloseReason.ANSWERED);
        }
        if (!table.isLive()) {
            posting.delivered(Receipt.QUEUED);
        }
        delivery.record(now);
        return posting.reply();
    }

    /** Ends the decision from our side, with the game's default where that is needed, allowed and in time. */
    private void expire(Decision decision, CloseReason reason, long now) {
        boolean needed = !prompt.window() || !delivery.hasBetBeyondTheQueue();
        Checked fallback = needed && table.isLive() && now < lastCall() ? ActionCheck.fallback(table, decision) : null;
        if (fallback == null) {
            enter(new Closed(decision), reason);
        } else {
            Submission action = delivery.queue(decision.id(), List.of(fallback), Posting.unasked(), true)
                    .get(0);
            enter(new Closing(decision, reason, action), reason);
        }
        advanceDelivery(now);
    }

    /** Judges again each action that has not left, and has the rest written down for sending. */
    private void advanceDelivery(long now) {
        if (now >= lastCall()) {
            delivery.giveUpAll(
                    () -> Receipts.closedProblem(CloseReason.TIMEOUT),
                    "The turn's time ran out before the action could be sent.");
        }
        // A default that falls due in an outage is left to the server.
        boolean defaultInOutage = state instanceof Closing closing && closing.action.automatic && !table.isLive();
        if (openDecision() == null || defaultInOutage) {
            delivery.giveUpQueued("The decision ended before the connection was back.");
        }
        delivery.giveUpForbidden(refusal -> withOffers(refusal, now));
        delivery.record(now);
        if (state instanceof Closing closing && closing.action.stage == Stage.FAILED) {
            enter(closing.action.automatic ? new Closed(closing.decision) : new Open(closing.decision), closing.reason);
        }
    }

    private Problem closedProblem(Decision asked) {
        return state instanceof Closing closing && closing.decision == asked
                ? Receipts.closedProblem(closing.reason)
                : asked.receipts.closedProblem();
    }

    /** A refusal that leaves the decision open tells the agent what it may still do. */
    private Problem withOffers(Problem refusal, long now) {
        Decision open = openDecision();
        return open == null || refusal.code() == Code.DECISION_CLOSED
                ? refusal
                : refusal.with("availableActions", prompt.offers()).with("timeoutSeconds", open.secondsLeft(now));
    }
}
