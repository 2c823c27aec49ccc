package a2g.sidecar.play.runtime.seating;

import a2g.sidecar.play.limits.Exposure;
import a2g.sidecar.play.limits.SpendingLimits;
import a2g.sidecar.play.runtime.connection.Changes;
import a2g.sidecar.play.runtime.connection.ServerCalls;
import a2g.sidecar.play.runtime.connection.ServerConnection;
import a2g.sidecar.record.books.report.BookedLosses;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Futures;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timers;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings the books' figures to the loss limits, asks for readings when those need them, and says when they end play. */
public final class LossWatch {
    private static final Logger LOG = LoggerFactory.getLogger(LossWatch.class);

    /** After connecting, how long an unknown loss may take to be read before a join is refused, and tables are left. */
    private static final long JOIN_WAITS = 5 * Time.SECOND;

    private static final long TABLES_WAIT = 30 * Time.SECOND;

    /** The longest wait for a reading that may lift a refusal. */
    static final long REFUSAL_WAITS = 2 * Time.SECOND;

    /** Under a loss limit, the time between readings while we have chips at a table. */
    private static final long READ_EVERY = 5 * Time.SECOND;

    private final Seats seats;
    private final SpendingLimits limits;
    private final Exposure exposure;
    private final ServerConnection connection;
    private final ServerCalls calls;
    private final Changes changes;
    private final Timers timers;
    private final Timers.Timer nextReview;
    private final Set<Waiter> waiters = new LinkedHashSet<>();

    /** Until then, an unknown loss is only waiting for its first reading on this connection, or under a new limit. */
    private long readingAwaitedUntil = Time.NEVER;

    private long lastReadingBegan = Time.LONG_AGO;
    private volatile long readingDue = Time.NEVER;
    private boolean limitedLoss;
    private @Nullable String stoppedBy;
    private Runnable onStop = () -> {};

    private record Waiter(BooleanSupplier waits, CompletableFuture<Boolean> over) {}

    public LossWatch(
            Seats seats,
            SpendingLimits limits,
            ServerConnection connection,
            ServerCalls calls,
            Changes changes,
            Timers timers) {
        this.seats = seats;
        this.limits = limits;
        this.exposure = limits.exposure();
        this.connection = connection;
        this.calls = calls;
        this.changes = changes;
        this.timers = timers;
        this.nextReview = timers.timer(this::review);
        seats.onGone(seat -> reviewSoon());
    }

    /** When the next reading of the transactions should begin at the latest. Any thread may ask. */
    public long readingDue() {
        return readingDue;
    }

    /** The transactions could not be read while we were away, so they get their time now. */
    public void connected() {
        awaitReading();
        review();
    }

    public void booked(BookedLosses books) {
        exposure.booked(books, connection.session().lastHeard());
        if (books.reading() != null) {
            lastReadingBegan = books.reading().beganAt();
            readingAwaitedUntil = Time.NEVER;
            if (limits.limitsLoss()) {
                changes.statusChanged();
            }
        }
        figuresChanged();
    }

    /** A round has ended. The tables hear of it after the message in hand, as that is still being applied. */
    public void reviewSoon() {
        if (limits.limitsLoss()) {
            changes.lossesChanged();
            nextReview.set(Time.LONG_AGO);
        }
    }

    public void limitsChanged() {
        // With no loss limit, readings may be further apart than one allows.
        if (!limitedLoss && limits.limitsLoss() && connection.isReady()) {
            awaitReading();
        }
        figuresChanged();
    }

    private void figuresChanged() {
        limitedLoss = limits.limitsLoss();
        if (limits.limitsLoss() || stoppedBy != null) {
            changes.lossesChanged();
        }
        review();
    }

    /** Runs when a loss limit has tables left. */
    void onStop(Runnable listener) {
        onStop = listener;
    }

    /** The loss limit for which a table is to be left between rounds. None is while a reading may still lift it. */
    @Nullable
    String limitThatEndsSeats() {
        return exposure.awaitsReading() || isUnread() ? null : limits.lossLimitOverrun();
    }

    /** Completes when the figures that a join is judged by are as good as they will soon be. */
    CompletableFuture<Boolean> beforeJoin() {
        if (!limits.limitsLoss()) {
            return CompletableFuture.completedFuture(true);
        }
        return isUnread()
                ? await(JOIN_WAITS, this::isUnread)
                : await(REFUSAL_WAITS, () -> exposure.awaitsReading() || exposure.awaitsRelease());
    }

    /** Whether this refusal may rest on a figure that the next reading corrects. */
    boolean mayBeLifted(Problem refusal) {
        return refusal.code() == Code.LIMIT_EXCEEDED && refusal.toJson().has("limitValue") && awaitsFigures();
    }

    CompletableFuture<Boolean> afterReading(long longest) {
        return await(longest, this::awaitsFigures);
    }

    private void awaitReading() {
        readingAwaitedUntil = Math.min(readingAwaitedUntil, timers.now() + TABLES_WAIT);
    }

    private boolean awaitsFigures() {
        return exposure.awaitsReading() || (limits.limitsLoss() && connection.isReady() && isUnread());
    }

    /** The loss is unknown only because we were not connected, or had no limit to read it for. */
    private boolean isUnread() {
        return !exposure.isKnown()
                && (!connection.isReady() || (readingAwaitedUntil != Time.NEVER && timers.now() < readingAwaitedUntil));
    }

    private CompletableFuture<Boolean> await(long longest, BooleanSupplier waits) {
        if (!waits.getAsBoolean()) {
            return CompletableFuture.completedFuture(true);
        }
        Waiter waiter = new Waiter(waits, new CompletableFuture<>());
        waiters.add(waiter);
        readingDue = Time.LONG_AGO;
        CompletableFuture<Boolean> ended = calls.atMost(longest, waiter.over);
        Futures.whenDone(ended, (inTime, failure) -> {
            waiters.remove(waiter);
            nextReview.set(Time.LONG_AGO);
        });
        return ended;
    }

    private void review() {
        long now = timers.now();
        List.copyOf(waiters).stream()
                .filter(waiter -> !waiter.waits.getAsBoolean())
                .forEach(waiter -> waiter.over.complete(true));
        boolean urgent = !waiters.isEmpty() || (exposure.awaitsReading() && limits.lossLimitOverrun() != null);
        boolean watching = limits.limitsLoss() && !exposure.isEmpty();
        readingDue = urgent ? Time.LONG_AGO : watching ? lastReadingBegan + READ_EVERY : Time.NEVER;
        nextReview.set(LongStream.of(exposure.trustedUntil(), readingAwaitedUntil)
                .filter(moment -> moment > now)
                .min()
                .orElse(Time.NEVER));
        tellOfStop(exposure.awaitsReading() || isUnread() ? stoppedBy : limits.lossLimitReached());
        if (limitThatEndsSeats() != null) {
            onStop.run();
        }
    }

    private void tellOfStop(@Nullable String limit) {
        if (Objects.equals(stoppedBy, limit)) {
            return;
        }
        stoppedBy = limit;
        changes.statusChanged();
        if (limit == null) {
            LOG.info("No loss limit stops play any more");
            return;
        }
        LOG.warn(
                "{} stops play, as the loss {}. Each table is left when its round ends.",
                limit,
                exposure.isKnown() ? "has reached it" : "cannot be read from the server's transactions");
        seats.allChanged();
    }
}
