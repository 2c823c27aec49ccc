package a2g.sidecar.play.runtime.seating;

import a2g.sidecar.play.runtime.connection.Changes;
import a2g.sidecar.play.runtime.connection.Outbox;
import a2g.sidecar.play.runtime.connection.ServerCalls;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Futures;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Leaves tables: at once or after the round when the agent asks, and between rounds in a drain or at a limit. */
public final class Departures {
    private static final Logger LOG = LoggerFactory.getLogger(Departures.class);

    /** What the leave calls get once no round is waited for any more. */
    private static final long TIME_TO_LEAVE = 5 * Time.SECOND;

    private static final long RETRY_AFTER = Time.SECOND;

    private final Seats seats;
    private final LossWatch lossWatch;
    private final ServerCalls calls;
    private final Outbox outbox;
    private final Changes changes;
    private final Duration drainTimeout;
    private final Timers timers;
    private final Time time;
    private final Timers.Timer roundsTimeout;
    private final Timers.Timer leaveTimeout;
    private final Timers.Timer retry;
    private CompletableFuture<Boolean> drained = new CompletableFuture<>();
    private boolean draining;
    private boolean overdue;
    private boolean stopping;

    private final Map<Seat, AfterRound> afterRound = new HashMap<>();

    /** A table that is to be left when its round ends, or at {@code latest}. */
    private record AfterRound(long latest, CompletableFuture<Boolean> left) {}

    public Departures(
            Seats seats,
            LossWatch lossWatch,
            ServerCalls calls,
            Outbox outbox,
            Changes changes,
            Duration drainTimeout,
            Timers timers,
            Time time) {
        this.seats = seats;
        this.lossWatch = lossWatch;
        this.calls = calls;
        this.outbox = outbox;
        this.changes = changes;
        this.drainTimeout = drainTimeout;
        this.timers = timers;
        this.time = time;
        this.roundsTimeout = timers.timer(this::stopWaitingForRounds);
        this.leaveTimeout = timers.timer(this::giveUp);
        this.retry = timers.timer(this::considerAll);
        seats.onGone(seat -> {
            AfterRound waiting = afterRound.remove(seat);
            if (waiting != null) {
                // Later, so that whoever waits finds the seat's chips and its event in place.
                timers.after(0, () -> waiting.left.complete(true));
            }
            seatGone();
        });
        lossWatch.onStop(this::considerAll);
    }

    public boolean isDraining() {
        return draining;
    }

    public CompletableFuture<Boolean> leave(String tableId) {
        return leave(held(tableId), "left", null);
    }

    /** A drain of one table: play goes on until the round's result, or the drain timeout. */
    public CompletableFuture<Boolean> leaveAfterRound(String tableId) {
        Seat seat = held(tableId);
        AfterRound waiting = afterRound.get(seat);
        if (waiting == null) {
            waiting = new AfterRound(time.now() + drainTimeout.toNanos(), new CompletableFuture<>());
            afterRound.put(seat, waiting);
            timers.after(drainTimeout.toNanos(), () -> consider(seat));
            consider(seat);
        }
        return waiting.left.copy();
    }

    /** The leaving of this seat that is under way or waits for its round, if any. */
    @Nullable
    CompletableFuture<Boolean> pending(Seat seat) {
        AfterRound waiting = afterRound.get(seat);
        return waiting == null ? seat.leaving() : waiting.left;
    }

    private Seat held(String tableId) {
        Seat seat = seats.get(tableId);
        return seat != null && seat.isUnconfirmed() ? seat : seats.require(tableId);
    }

    /** Completes when every table is left. With {@code forGood}, the drain cannot be undone. */
    public CompletableFuture<Boolean> drain(boolean forGood) {
        stopping |= forGood;
        if (!draining || drained.isCompletedExceptionally()) {
            LOG.info("Draining: {} tables to leave", seats.count());
            draining = true;
            drained = new CompletableFuture<>();
            changes.statusChanged();
            boolean inPlay = seats.seated().anyMatch(seat -> seat.table().inRound());
            roundsTimeout.set(time.now() + (inPlay && !overdue ? drainTimeout.toNanos() : 0));
            considerAll();
            seatGone();
        }
        return drained.copy();
    }

    /** Begins or ends a drain that no one waits for, and leaves the tables that a changed limit has made due. */
    @SuppressWarnings("FutureReturnValueIgnored") // A table that cannot be left is logged, and tried again.
    public void hold(boolean drain) {
        if (drain && !draining) {
            drain(false);
        } else if (!drain && draining && !stopping) {
            undrain();
        }
        considerAll();
    }

    public void requireNotStopping() {
        if (stopping) {
            throw new Problem(Code.DRAINING, "The process is stopping, so the drain cannot be undone.");
        }
    }

    private void undrain() {
        draining = false;
        overdue = false;
        roundsTimeout.cancel();
        leaveTimeout.cancel();
        changes.statusChanged();
        drained.completeExceptionally(
                new Problem(Code.DRAIN_CANCELLED, "The drain was lifted before every table was left."));
    }

    private void considerAll() {
        seats.all().forEach(this::consider);
    }

    /** Leaves the table if that is due. */
    public void consider(Seat seat) {
        boolean held = seat.isSeated() || seat.isUnconfirmed();
        boolean betweenRounds = !seat.table().inRound() && !seat.isHeldUp();
        AfterRound asked = afterRound.get(seat);
        boolean waitedEnough = overdue || (asked != null && time.now() >= asked.latest);
        if (!held || seat.leaving() != null || !(betweenRounds || waitedEnough)) {
            return;
        }
        String limit =
                draining ? null : seat.table().hasTimedOutTooOften() ? "maxTimeouts" : lossWatch.limitThatEndsSeats();
        if (draining || limit != null || asked != null) {
            String reason = draining ? "shutdown" : limit != null ? "limit" : "left";
            Futures.whenDone(leave(seat, reason, limit), (left, failure) -> {
                if (failure != null) {
                    leaveFailed(seat, failure);
                }
            });
        }
    }

    /** The practice house has closed the table, so its round will never end. */
    public void tableClosed(Seat seat) {
        afterRound.merge(
                seat,
                new AfterRound(time.now(), new CompletableFuture<>()),
                (old, now) -> new AfterRound(now.latest, old.left));
    }

    private void leaveFailed(Seat seat, Throwable failure) {
        retry.setNoLaterThan(time.now() + RETRY_AFTER);
        AfterRound asked = afterRound.get(seat);
        if (asked != null && time.now() >= asked.latest + TIME_TO_LEAVE) {
            afterRound.remove(seat);
            asked.left.completeExceptionally(failure);
        }
    }

    private void seatGone() {
        if (draining && seats.count() == 0) {
            leaveTimeout.cancel();
            roundsTimeout.cancel();
            drained.complete(true);
        }
    }

    private CompletableFuture<Boolean> leave(Seat seat, String reason, @Nullable String limit) {
        CompletableFuture<Boolean> running = seat.leaving();
        if (running != null) {
            return running.copy();
        }
        RestCall call = RestCall.leave(seat.id());
        CompletableFuture<Boolean> left = new CompletableFuture<>();
        seat.leaving(left);
        Futures.whenDone(calls.call(call), (reply, failure) -> {
            seat.leaving(null);
            Problem problem = failure != null ? Problem.of(failure) : null;
            if (reply != null && !reply.isOk()) {
                problem = reply.problem(call);
            }
            if (isGone(seat, problem, reply != null && reply.isRefusal())) {
                seats.remove(seat, reason, limit);
                left.complete(true);
            } else if (problem != null) {
                seats.changed(seat);
                left.completeExceptionally(problem);
                retry.setNoLaterThan(afterRound.containsKey(seat) ? time.now() + RETRY_AFTER : Time.NEVER);
            }
        });
        return left.copy();
    }

    private static boolean isGone(Seat seat, @Nullable Problem problem, boolean refused) {
        return problem == null
                || problem.code() == Code.TABLE_NOT_FOUND
                || seat.isGone()
                || (refused && seat.isUnconfirmed());
    }

    private void stopWaitingForRounds() {
        overdue = true;
        outbox.later(() -> leaveTimeout.set(draining && !drained.isDone() ? time.now() + TIME_TO_LEAVE : Time.NEVER));
        considerAll();
    }

    private void giveUp() {
        String detail = "The server did not confirm leaving %d tables within 5 s. Their seats are kept, to be resumed."
                .formatted(seats.count());
        LOG.warn(detail);
        drained.completeExceptionally(new Problem(Code.UPSTREAM_ERROR, detail));
    }
}
