package a2g.sidecar.runtime;

import a2g.sidecar.limits.DayLoss;
import a2g.sidecar.problem.Problem;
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
final class LossWatch {
    private static final Logger LOG = LoggerFactory.getLogger(LossWatch.class);
    private static final long BETWEEN_READINGS = 2 * Time.SECOND;

    /** A server may book a result a moment after it sends it. */
    private static final long SECOND_LOOK = 4 * Time.SECOND;

    private static final long AFTER_FAILURE = 5 * Time.SECOND;

    /** Old losses leave the 24 hours with no result to say so. */
    private static final long REFRESH = Time.MINUTE;

    private final Engine engine;
    private final Timers.Timer timer;
    private final CompletableFuture<Boolean> tried = new CompletableFuture<>();
    private long lastStart = Time.LONG_AGO;
    private long lastResult = Time.LONG_AGO;
    private boolean reading;
    private boolean wanted;
    private boolean failing;

    LossWatch(Engine engine) {
        this.engine = engine;
        this.timer = engine.timers.timer(this::read);
    }

    /** Tables are to be left. They are not while the first reading is still under way. */
    boolean endsPlay() {
        return engine.guard.lossLimitStopsPlay() && tried.isDone();
    }

    CompletableFuture<Boolean> firstReading() {
        return engine.guard.limitsLoss() && !tried.isDone()
                ? engine.atMost(AFTER_FAILURE, tried)
                : CompletableFuture.completedFuture(true);
    }

    void resultCame() {
        lastResult = engine.time.now();
        readSoon();
    }

    void readSoon() {
        if (engine.guard.limitsLoss()) {
            wanted = true;
            timer.setNoLaterThan(lastStart + BETWEEN_READINGS);
        }
    }

    private void read() {
        if (reading || !engine.guard.limitsLoss()) {
            return;
        }
        reading = true;
        wanted = false;
        lastStart = engine.time.now();
        readPage(new DayLoss(engine.time.wallMillis() + engine.account.skewMillis()));
    }

    private void readPage(DayLoss day) {
        CompletableFuture<Boolean> more = engine.calls
                .fetch(RestCall.transactions(day.nextQuery()))
                .thenApply(body -> day.add(RestReplies.transactions(body)));
        Futures.whenDone(more, (hasMore, failure) -> {
            if (Boolean.TRUE.equals(hasMore)) {
                readPage(day);
            } else {
                finished(failure == null ? day.total() : engine.guard.loss(), failure);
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
        engine.guard.loss(loss);
        long wait = failing ? AFTER_FAILURE : REFRESH;
        long next = lastStart < lastResult + SECOND_LOOK ? lastResult + SECOND_LOOK : engine.time.now() + wait;
        timer.set(wanted ? lastStart + BETWEEN_READINGS : next);
        engine.status.changed();
        engine.resumeState.accountChanged();
        tried.complete(true);
        if (endsPlay()) {
            if (!wasStopped) {
                LOG.warn("The limit on the day's loss stops play. Each table is left when its round ends.");
            }
            engine.seats.allChanged();
            engine.departures.considerAll();
        }
    }
}
