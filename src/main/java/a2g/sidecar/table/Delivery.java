package a2g.sidecar.table;

import a2g.sidecar.problem.Problem;
import a2g.sidecar.table.Submission.Stage;
import a2g.sidecar.time.Backoff;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.ServerMessage.Failure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one turn's actions at most once each, and only while that turn stands.
 *
 * <pre>
 * QUEUED  -> SENT     the table is live
 * QUEUED  -> SETTLED  its decision closed, or spending stopped: it fails as NOT_SENT
 * SENT    -> AGAIN    the socket dropped or INTERNAL_ERROR (in doubt from now on); RATE_LIMITED
 * SENT    -> SETTLED  the server refused it, or said that it had it already
 * AGAIN   -> SENT     the table is live and the backoff over; with the same messageId if ever in doubt
 * AGAIN   -> SETTLED  the turn is over, or spending stopped: it fails with the server's last error
 * AGAIN   -> UNCONFIRMED  the same, with no error to go by; a refusal that still comes settles it
 * </pre>
 */
final class Delivery {
    static final String NOT_SENT = "NOT_SENT";
    private static final Backoff RETRY = new Backoff(150 * Time.MILLISECOND, 5 * Time.SECOND);

    final List<Submission> submissions = new ArrayList<>(1);
    int messagesMade;

    private final Turn turn;
    private final Table table;

    Delivery(Turn turn, Table table) {
        this.turn = turn;
        this.table = table;
    }

    boolean isEmpty() {
        return submissions.isEmpty();
    }

    void queue(String decisionId, Submission.Checked checked, boolean automatic) {
        submissions.add(new Submission(table, decisionId, submissions.size() + 1, checked, automatic));
        table.staked = table.staked.add(checked.spend().stake());
    }

    void advance(long now) {
        for (Submission action : submissions) {
            if (!action.isWaiting()) {
                continue;
            }
            Problem forbidden = table.guard.checkAction(
                    table.gameType(),
                    action.checked.spend(),
                    table.staked.subtract(action.checked.spend().stake()));
            if (forbidden != null) {
                giveUp(action, forbidden.detail());
            } else if (now >= turn.lastCall()) {
                giveUp(action, "The turn's time ran out before the action could be sent.");
            } else if (table.live && (action.stage == Stage.QUEUED || now >= action.notBefore)) {
                transmit(action);
            }
        }
    }

    long nextWake() {
        long wake = Time.NEVER;
        for (Submission action : submissions) {
            if (action.isWaiting()) {
                wake = Math.min(wake, table.live ? Math.min(action.notBefore, turn.lastCall()) : turn.lastCall());
            }
        }
        return wake;
    }

    void linkDown() {
        for (Submission action : submissions) {
            if (action.stage == Stage.SENT) {
                action.stage = Stage.AGAIN;
                action.everInDoubt = true;
                action.notBefore = Time.LONG_AGO;
            }
        }
    }

    void dropQueued(String why) {
        for (Submission action : submissions) {
            if (action.stage == Stage.QUEUED) {
                giveUp(action, why);
            }
        }
    }

    /** The turn is over. That also stops an attempt that was handed over in this batch and has not left yet. */
    void end() {
        for (Submission action : submissions) {
            action.notAfter = Time.LONG_AGO;
            if (action.isWaiting()) {
                giveUp(action, "The table moved on before the action could be sent.");
            }
        }
    }

    /** One that was dropped from the queue does not count; one that the server refused does. */
    boolean hasBet() {
        return submissions.stream().anyMatch(action -> action.attempts > 0 || action.stage == Stage.QUEUED);
    }

    boolean hasSent() {
        return submissions.stream().anyMatch(action -> action.attempts > 0);
    }

    /** Applies an error about one of these actions. Says whether that is the end of the action, and a failure. */
    boolean refused(Submission action, Failure failure, long now) {
        if (failure.isTransient() && action.stage != Stage.UNCONFIRMED) {
            action.everInDoubt |= failure.code().equals("INTERNAL_ERROR");
            action.stage = Stage.AGAIN;
            action.setback = failure;
            action.notBefore = now + RETRY.after(action.attempts);
            return false;
        }
        return table.settle(action, failure);
    }

    @Nullable
    Submission find(String messageId) {
        return find(submissions, messageId);
    }

    static @Nullable Submission find(List<Submission> among, String messageId) {
        for (Submission action : among) {
            if (action.stage != Stage.SETTLED && action.messageId.equals(messageId)) {
                return action;
            }
        }
        return null;
    }

    private void transmit(Submission action) {
        if (!action.everInDoubt) {
            action.messageId = table.effects.messageId(table.id(), turn.prompt.key(), messagesMade++);
        }
        boolean wasQueued = action.stage == Stage.QUEUED;
        action.stage = Stage.SENT;
        action.attempts++;
        action.setback = null;
        action.notAfter = turn.lastCall();
        table.effects.transmit(action);
        if (wasQueued) {
            turn.sent(action);
        }
    }

    private void giveUp(Submission action, String why) {
        if (action.stage == Stage.QUEUED) {
            turn.unsent();
        }
        if (action.setback == null && action.everInDoubt) {
            action.stage = Stage.UNCONFIRMED;
            table.effects.unconfirmed(action);
        } else {
            table.settle(action, action.setback == null ? new Failure(NOT_SENT, why, null) : action.setback);
        }
    }
}
