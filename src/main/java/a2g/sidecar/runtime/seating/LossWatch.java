package a2g.sidecar.runtime.seating;

import a2g.sidecar.limits.BookedLosses;
import a2g.sidecar.limits.Losses;
import a2g.sidecar.limits.SpendingLimits;
import a2g.sidecar.runtime.connection.Changes;
import a2g.sidecar.runtime.connection.ServerCalls;
import a2g.sidecar.time.Time;
import a2g.sidecar.time.Timers;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the books' figures for the loss limits, and says when those end play. */
public final class LossWatch {

    private static final Logger LOG = LoggerFactory.getLogger(LossWatch.class);

    /** After connecting, how long an unknown loss may take to be read before a join is refused, and tables are left. */
    private static final long JOIN_WAITS = 5 * Time.SECOND;

    private static final long TABLES_WAIT = 30 * Time.SECOND;

    private final Seats seats;
    private final SpendingLimits limits;
    private final Losses losses;
    private final ServerCalls calls;
    private final Changes changes;
    private final Timers timers;
    private final Timers.Timer expiry;
    private final Timers.Timer readingOverdue;
    private CompletableFuture<Boolean> reading = new CompletableFuture<>();
    private boolean endedPlay;
    private Runnable onStop = () -> {};

    public LossWatch(Seats seats, SpendingLimits limits, ServerCalls calls, Changes changes, Timers timers) {
        this.seats = seats;
        this.limits = limits;
        this.losses = limits.losses();
        this.calls = calls;
        this.changes = changes;
        this.timers = timers;
        this.expiry = timers.timer(() -> {
            losses.expire(timers.now());
            review();
        });
        this.readingOverdue = timers.timer(() -> {
            reading.complete(false);
            review();
        });
        seats.onGone((seat, wasSeated) -> reviewSoon());
    }

    /** To be called once the saved figures are restored. */
    public void start() {
        expiry.set(losses.isKnown() ? losses.trustedUntil() : Time.NEVER);
    }

    /** The transactions could not be read while we were away, so they get their time now. */
    public void connected() {
        if (!losses.isKnown()) {
            reading = reading.isDone() && !endedPlay ? new CompletableFuture<>() : reading;
            readingOverdue.setNoLaterThan(timers.now() + TABLES_WAIT);
        }
        review();
    }

    public void booked(BookedLosses books) {
        losses.booked(books, timers.now());
        if (books.ageing() != null) {
            expiry.set(losses.trustedUntil());
            reading.complete(true);
            if (limits.limitsLoss()) {
                changes.statusChanged();
            }
        }
        if (limits.limitsLoss()) {
            changes.accountChanged();
        }
        review();
    }

    /** A round has ended. The tables hear of it after the message in hand, as that is still being applied. */
    public void reviewSoon() {
        if (limits.limitsLoss()) {
            changes.accountChanged();
            timers.after(Time.LONG_AGO, this::review);
        }
    }

    public void limitsChanged() {
        changes.accountChanged();
        review();
    }

    /** Runs when a loss limit ends play. */
    void onStop(Runnable listener) {
        onStop = listener;
    }

    /** Tables are to be left. They are not while the loss is only waiting for its first reading. */
    boolean endsPlay() {
        return limits.lossLimitReached() != null && (losses.isKnown() || reading.isDone());
    }

    CompletableFuture<Boolean> firstReading() {
        return limits.limitsLoss() && !losses.isKnown() && !reading.isDone()
                ? calls.atMost(JOIN_WAITS, reading)
                : CompletableFuture.completedFuture(true);
    }

    private void review() {
        if (endedPlay == endsPlay()) {
            return;
        }
        endedPlay = !endedPlay;
        changes.statusChanged();
        if (!endedPlay) {
            LOG.info("No loss limit stops play any more");
            return;
        }
        LOG.warn(
                "{} stops play, as the loss {}. Each table is left when its round ends.",
                limits.lossLimitReached(),
                losses.isKnown() ? "has reached it" : "cannot be read from the server's transactions");
        seats.allChanged();
        onStop.run();
    }
}
