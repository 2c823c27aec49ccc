package a2g.sidecar.runtime.seating;

import a2g.sidecar.limits.DayLoss;
import a2g.sidecar.limits.SpendingLimits;
import a2g.sidecar.problem.Futures;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.runtime.connection.Changes;
import a2g.sidecar.runtime.connection.ServerCalls;
import a2g.sidecar.session.Account;
import a2g.sidecar.time.Time;
import a2g.sidecar.time.Timers;
import a2g.sidecar.wire.RestCall;
import a2g.sidecar.wire.RestReplies;
import java.math.BigDecimal;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the day's loss current from the server's transactions, where a limit on it is set. */
public final class LossReader {
    private static final Logger LOG = LoggerFactory.getLogger(LossReader.class);
    private static final long BETWEEN_READINGS = 2 * Time.SECOND;

    /** A server may book a result a moment after it sends it. */
    private static final long SECOND_LOOK = 4 * Time.SECOND;

    private static final long AFTER_FAILURE = 5 * Time.SECOND;

    /** Old losses leave the 24 hours with no result to say so. */
    private static final long REFRESH = Time.MINUTE;

    private final Seats seats;
    private final SpendingLimits limits;
    private final ServerCalls calls;
    private final Account account;
    private final Changes changes;
    private final Time time;
    private final Timers.Timer timer;
    private final CompletableFuture<Boolean> tried = new CompletableFuture<>();
    private long lastStart = Time.LONG_AGO;
    private long lastResult = Time.LONG_AGO;
    private boolean reading;
    private boolean wanted;
    private boolean failing;
    private Runnable onStop = () -> {};

    public LossReader(
            Seats seats,
            SpendingLimits limits,
            ServerCalls calls,
            Account account,
            Changes changes,
            Timers timers,
            Time time) {
        this.seats = seats;
        this.limits = limits;
        this.calls = calls;
        this.account = account;
        this.changes = changes;
        this.time = time;
        this.timer = timers.timer(this::read);
        seats.onGone((seat, wasSeated) -> {
            if (wasSeated) {
                readSoon();
            }
        });
    }

    /** Runs after each reading that shows play to be over. */
    void onStop(Runnable listener) {
        onStop = listener;
    }

    /** Tables are to be left. They are not while the first reading is still under way. */
    boolean endsPlay() {
        return limits.lossLimitStopsPlay() && tried.isDone();
    }

    CompletableFuture<Boolean> firstReading() {
        return limits.limitsLoss() && !tried.isDone()
                ? calls.atMost(AFTER_FAILURE, tried)
                : CompletableFuture.completedFuture(true);
    }

    public void resultCame() {
        lastResult = time.now();
        readSoon();
    }

    public void readSoon() {
        if (limits.limitsLoss()) {
            wanted = true;
            timer.setNoLaterThan(lastStart + BETWEEN_READINGS);
        }
    }

    private void read() {
        if (reading || !limits.limitsLoss()) {
            return;
        }
        reading = true;
        wanted = false;
        lastStart = time.now();
        readPage(new DayLoss(time.wallMillis() + account.skewMillis()));
    }

    private void readPage(DayLoss day) {
        CompletableFuture<Boolean> more = calls.fetch(RestCall.transactions(day.nextQuery()))
                .thenApply(body -> day.add(RestReplies.transactions(body)));
        Futures.whenDone(more, (hasMore, failure) -> {
            if (Boolean.TRUE.equals(hasMore)) {
                readPage(day);
            } else {
                finished(failure == null ? day.total() : limits.loss(), failure);
            }
        });
    }

    private void finished(@Nullable BigDecimal loss, @Nullable Throwable failure) {
        if ((failure != null || loss == null) && !failing) {
            String why = failure == null
                    ? "it has too many transactions."
                    : Problem.of(failure).detail();
            LOG.warn("The day's loss cannot be read: {}", why);
        }
        boolean wasStopped = endsPlay();
        failing = failure != null || loss == null;
        reading = false;
        limits.loss(loss);
        long wait = failing ? AFTER_FAILURE : REFRESH;
        long next = lastStart < lastResult + SECOND_LOOK ? lastResult + SECOND_LOOK : time.now() + wait;
        timer.set(wanted ? lastStart + BETWEEN_READINGS : next);
        changes.statusChanged();
        changes.accountChanged();
        tried.complete(true);
        if (endsPlay()) {
            if (!wasStopped) {
                LOG.warn("The limit on the day's loss stops play. Each table is left when its round ends.");
            }
            seats.allChanged();
            onStop.run();
        }
    }
}
