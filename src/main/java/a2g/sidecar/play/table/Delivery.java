package a2g.sidecar.play.table;

import a2g.sidecar.play.table.Submission.Checked;
import a2g.sidecar.play.table.Submission.Stage;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Backoff;
import a2g.sidecar.support.time.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one turn's actions at most once each, and only while that turn stands.
 *
 * <pre>
 * QUEUED    -> RECORDING    the table is live: the action is written to disk, and then the socket is read to its end
 * QUEUED    -> FAILED       its decision closed, or spending stopped
 * RECORDING -> SENT         after all that, its turn still stands and it is still allowed
 * RECORDING -> QUEUED       the socket dropped first (AGAIN, if an earlier attempt had left or meets a transient error)
 * RECORDING -> FAILED       the turn is over, spending stopped, or it could not be written (as from AGAIN, if it came from there)
 * SENT      -> AGAIN        the socket dropped or INTERNAL_ERROR (in doubt from now on); RATE_LIMITED
 * SENT      -> FAILED       the server refused it
 * SENT      -> SETTLED      the server said that it had it already
 * AGAIN     -> RECORDING    the table is live and the backoff over; with the same messageId if ever in doubt
 * AGAIN     -> FAILED       the turn is over, or spending stopped: it fails with the server's last error
 * AGAIN     -> SETTLED      the same, where it was ever in doubt, so that it may have counted
 * AGAIN     -> UNCONFIRMED  the same, with no error to go by; a refusal that still comes settles it
 * </pre>
 */
final class Delivery {
    static final String NOT_SENT = "NOT_SENT";

    private static final Backoff RETRY = new Backoff(150 * Time.MILLISECOND, 5 * Time.SECOND);

    final List<Submission> submissions = new ArrayList<>(1);
    int messagesMade;

    private final Table table;
    private final String requestKey;

    Delivery(Table table, String requestKey) {
        this.table = table;
        this.requestKey = requestKey;
    }

    List<Submission> queue(String decisionId, List<Checked> actions, Posting posting, boolean automatic) {
        int first = submissions.size();
        for (Checked checked : actions) {
            submissions.add(new Submission(table, decisionId, submissions.size() + 1, checked, posting, automatic));
            table.exposure.stake(table.round.stake, checked.price());
        }
        return submissions.subList(first, submissions.size());
    }

    /** Has each action that is due written down for sending. */
    void record(long now) {
        for (Submission action : submissions) {
            if (table.isLive()
                    && (action.stage == Stage.QUEUED || (action.stage == Stage.AGAIN && now >= action.notBefore))) {
                if (action.messageId.isEmpty() || (action.stage == Stage.AGAIN && !action.everInDoubt)) {
                    action.messageId = table.outbox.messageId(table.id(), requestKey, messagesMade++);
                }
                boolean news = action.stage == Stage.AGAIN || !action.inHistory;
                action.inHistory = true;
                action.enter(Stage.RECORDING);
                table.outbox.send(action);
                if (news) {
                    table.effects.recorded(action);
                }
            }
        }
    }

    void sent(Submission action) {
        action.attempts++;
        action.round.acted = true;
        action.setback = null;
        action.enter(Stage.SENT);
        action.dropNote();
    }

    long nextWake(long lastCall) {
        long wake = Time.NEVER;
        for (Submission action : submissions) {
            if (action.isWaiting()) {
                boolean backingOff = action.stage == Stage.AGAIN && table.isLive();
                wake = Math.min(wake, backingOff ? Math.min(action.notBefore, lastCall) : lastCall);
            }
        }
        return wake;
    }

    void disconnected() {
        for (Submission action : submissions) {
            if (action.stage == Stage.SENT || action.stage == Stage.RECORDING) {
                action.everInDoubt |= action.stage == Stage.SENT;
                action.notBefore = Time.LONG_AGO;
                action.enter(action.attempts == 0 ? Stage.QUEUED : Stage.AGAIN);
                action.posting.delivered(Receipt.QUEUED);
            }
        }
    }

    /** {@code refusal} is for an agent that still waits for its reply, {@code why} for the event. */
    void giveUpAll(Supplier<Problem> refusal, String why) {
        giveUp(action -> true, refusal, why);
    }

    void giveUpQueued(String why) {
        giveUp(action -> action.stage == Stage.QUEUED, () -> Receipts.closedProblem(CloseReason.TIMEOUT), why);
    }

    /** A pause, a limit or a full disk may have come since an action was judged. The bets of one array go together. */
    void giveUpForbidden(UnaryOperator<Problem> explain) {
        for (Submission action : submissions) {
            Problem forbidden = action.isWaiting() ? ActionCheck.again(table, action.checked) : null;
            if (forbidden != null) {
                giveUp(other -> other.posting == action.posting, () -> explain.apply(forbidden), forbidden.detail());
            }
        }
    }

    boolean hasStandingBet() {
        return submissions.stream().anyMatch(action -> action.stage != Stage.FAILED);
    }

    /** A queued bet does not count, since it is dropped with its decision. */
    boolean hasBetBeyondTheQueue() {
        return submissions.stream().anyMatch(action -> action.stage != Stage.FAILED && action.stage != Stage.QUEUED);
    }

    /** Applies an error about one of these actions. Says whether that is the end of the action, and a failure. */
    boolean refused(Submission action, Failure failure, long now) {
        if (failure.isTransient() && action.stage != Stage.UNCONFIRMED) {
            action.everInDoubt |= failure.code().equals("INTERNAL_ERROR");
            action.setback = failure;
            action.notBefore = now + RETRY.after(action.attempts);
            action.enter(Stage.AGAIN);
            return false;
        }
        return table.settle(action, failure);
    }

    /** The action that left under this id and may still be refused. */
    static @Nullable Submission find(List<Submission> among, String messageId) {
        for (Submission action : among) {
            if (action.attempts > 0 && !action.hasEnded() && action.messageId.equals(messageId)) {
                return action;
            }
        }
        return null;
    }

    private void giveUp(Predicate<Submission> which, Supplier<Problem> refusal, String why) {
        for (Submission action : submissions) {
            if (!action.isWaiting() || !which.test(action)) {
                continue;
            }
            if (action.attempts == 0) {
                action.posting.heldBack(refusal.get());
            }
            if (action.setback == null && action.everInDoubt) {
                action.enter(Stage.UNCONFIRMED);
                table.effects.unconfirmed(action);
            } else {
                table.settle(action, action.setback == null ? new Failure(NOT_SENT, why, null) : action.setback);
            }
        }
    }
}
