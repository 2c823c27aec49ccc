package a2g.sidecar.runtime;

import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.runtime.Seat.Standing;
import a2g.sidecar.time.Time;
import a2g.sidecar.time.Timers;
import a2g.sidecar.wire.RestCall;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Leaves tables: when the agent asks, and between rounds in a drain or at the loss limit. */
final class Departures {
    private static final Logger LOG = LoggerFactory.getLogger(Departures.class);

    /** What the leave calls get once no round is waited for any more. */
    static final long TIME_TO_LEAVE = 5 * Time.SECOND;

    private static final long RETRY_AFTER = Time.SECOND;

    private final Engine engine;
    private final Timers.Timer roundsTimeout;
    private final Timers.Timer leaveTimeout;
    private final Timers.Timer retry;
    private CompletableFuture<Boolean> drained = new CompletableFuture<>();
    private boolean draining;
    private boolean overdue;
    private boolean stopping;

    Departures(Engine engine) {
        this.engine = engine;
        this.roundsTimeout = engine.timers.timer(this::stopWaitingForRounds);
        this.leaveTimeout = engine.timers.timer(this::giveUp);
        this.retry = engine.timers.timer(this::considerAll);
    }

    boolean isDraining() {
        return draining;
    }

    CompletableFuture<Boolean> leave(String tableId) {
        Seat seat = engine.seats.get(tableId);
        return leave(
                seat != null && seat.standing == Standing.UNCONFIRMED ? seat : engine.seats.require(tableId), "left");
    }

    /** Completes when every table is left. With {@code forGood}, the drain cannot be undone. */
    CompletableFuture<Boolean> drain(boolean forGood) {
        stopping |= forGood;
        if (!draining || drained.isCompletedExceptionally()) {
            LOG.info("Draining: {} tables to leave", engine.seats.count());
            draining = true;
            drained = new CompletableFuture<>();
            engine.status.changed();
            boolean inPlay = engine.seats.seated().anyMatch(seat -> seat.table.inRound());
            roundsTimeout.set(engine.time.now()
                    + (inPlay && !overdue ? engine.setup.drainTimeout().toNanos() : 0));
            considerAll();
            seatGone();
        }
        return drained.copy();
    }

    void undrain() {
        if (stopping) {
            throw new Problem(Code.DRAINING, "The process is stopping, so the drain cannot be undone.");
        }
        draining = false;
        overdue = false;
        roundsTimeout.cancel();
        leaveTimeout.cancel();
        engine.status.changed();
        drained.completeExceptionally(
                new Problem(Code.DRAIN_CANCELLED, "DELETE /v1/drain ended the drain before every table was left."));
    }

    void considerAll() {
        engine.seats.all().forEach(this::consider);
    }

    /** Leaves the table if that is due. */
    void consider(Seat seat) {
        boolean due = draining || engine.lossWatch.endsPlay();
        boolean held = seat.isSeated() || seat.standing == Standing.UNCONFIRMED;
        boolean betweenRounds = !seat.table.inRound() && seat.awaitingSpec == null;
        if (due && held && seat.leaving == null && (betweenRounds || overdue)) {
            Futures.whenDone(leave(seat, draining ? "shutdown" : "limit"), (left, failure) -> {
                if (failure != null) {
                    retry.setNoLaterThan(engine.time.now() + RETRY_AFTER);
                }
            });
        }
    }

    void seatGone() {
        if (draining && engine.seats.count() == 0) {
            leaveTimeout.cancel();
            roundsTimeout.cancel();
            drained.complete(true);
        }
    }

    private CompletableFuture<Boolean> leave(Seat seat, String reason) {
        if (seat.leaving != null) {
            return seat.leaving.copy();
        }
        RestCall call = RestCall.leave(seat.id());
        CompletableFuture<Boolean> left = new CompletableFuture<>();
        seat.leaving = left;
        seat.table.leaving(true);
        Futures.whenDone(engine.calls.call(call), (reply, failure) -> {
            seat.leaving = null;
            seat.table.leaving(false);
            Problem problem = failure != null ? Problem.of(failure) : null;
            if (reply != null && !reply.isOk()) {
                problem = reply.problem(call);
            }
            if (isGone(seat, problem, reply != null && reply.isRefusal())) {
                engine.seats.remove(seat, reason);
                left.complete(true);
            } else if (problem != null) {
                engine.seats.changed(seat);
                left.completeExceptionally(problem);
            }
        });
        return left.copy();
    }

    private static boolean isGone(Seat seat, @Nullable Problem problem, boolean refused) {
        return problem == null
                || problem.code() == Code.TABLE_NOT_FOUND
                || seat.standing == Standing.GONE
                || (refused && seat.standing == Standing.UNCONFIRMED);
    }

    private void stopWaitingForRounds() {
        overdue = true;
        engine.outbox.later(
                () -> leaveTimeout.set(draining && !drained.isDone() ? engine.time.now() + TIME_TO_LEAVE : Time.NEVER));
        considerAll();
    }

    private void giveUp() {
        String detail = "The server did not confirm leaving %d tables within 5 s. Their seats are kept, to be resumed."
                .formatted(engine.seats.count());
        LOG.warn(detail);
        drained.completeExceptionally(new Problem(Code.UPSTREAM_ERROR, detail));
    }
}
