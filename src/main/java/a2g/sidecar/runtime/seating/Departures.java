package a2g.sidecar.runtime.seating;

import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Futures;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.runtime.connection.Changes;
import a2g.sidecar.runtime.connection.Outbox;
import a2g.sidecar.runtime.connection.ServerCalls;
import a2g.sidecar.time.Time;
import a2g.sidecar.time.Timers;
import a2g.sidecar.wire.RestCall;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Leaves tables: when the agent asks, and between rounds in a drain or at a limit. */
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
    private final Time time;
    private final Timers.Timer roundsTimeout;
    private final Timers.Timer leaveTimeout;
    private final Timers.Timer retry;
    private CompletableFuture<Boolean> drained = new CompletableFuture<>();
    private boolean draining;
    private boolean overdue;
    private boolean stopping;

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
        this.time = time;
        this.roundsTimeout = timers.timer(this::stopWaitingForRounds);
        this.leaveTimeout = timers.timer(this::giveUp);
        this.retry = timers.timer(this::considerAll);
        seats.onGone(seat -> seatGone());
        lossWatch.onStop(this::considerAll);
    }

    public boolean isDraining() {
        return draining;
    }

    public CompletableFuture<Boolean> leave(String tableId) {
        Seat seat = seats.get(tableId);
        return leave(seat != null && seat.isUnconfirmed() ? seat : seats.require(tableId), "left", null);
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
        if (!held || seat.leaving() != null || !(betweenRounds || overdue)) {
            return;
        }
        String limit =
                draining ? null : seat.table().hasTimedOutTooOften() ? "maxTimeouts" : lossWatch.limitThatEndsSeats();
        if (draining || limit != null) {
            Futures.whenDone(leave(seat, draining ? "shutdown" : "limit", limit), (left, failure) -> {
                if (failure != null) {
                    retry.setNoLaterThan(time.now() + RETRY_AFTER);
                }
            });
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
