package a2g.sidecar.runtime;

import a2g.sidecar.events.Event;
import a2g.sidecar.events.EventLog;
import a2g.sidecar.events.Kind;
import a2g.sidecar.events.Streams;
import a2g.sidecar.json.Json;
import a2g.sidecar.limits.Guard;
import a2g.sidecar.session.Account;
import a2g.sidecar.time.Time;
import a2g.sidecar.time.Timers;
import a2g.sidecar.wire.Secrets;
import a2g.sidecar.wire.Violation;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * All session and table state, and the parts that work on it. One thread calls it, in batches: some messages, actions
 * and callbacks, then {@link #finishBatch}. Nothing that a batch decided leaves the process before the batch is on disk.
 */
final class Engine {
    final Setup setup;
    final Wiring wiring;
    final Time time;
    final Timers timers;
    final Ids ids;
    final Guard guard;
    final EventLog events;
    final Account account = new Account();
    final Outbox outbox;
    final CatchUp catchUp;
    final Link link;
    final ServerCalls calls;
    final Specs specs;
    final Lobby lobby;
    final Seats seats;
    final TableFeed feed;
    final Decisions decisions;
    final Joins joins;
    final Departures departures;
    final LossWatch lossWatch;
    final Status status;
    final Streams streams;
    final Waiters waiters;
    final ResumeState resumeState;

    Engine(Setup setup, Wiring wiring) {
        this.setup = setup;
        this.wiring = wiring;
        time = wiring.time();
        timers = new Timers(time);
        ids = new Ids(wiring.random());
        guard = new Guard(setup.limits());
        events = new EventLog(ids.epoch(), time, wiring.eventReaders());
        outbox = new Outbox(this);
        catchUp = new CatchUp(wiring.upstream(), time, outbox::caughtUp);
        link = new Link(this);
        calls = new ServerCalls(this);
        specs = new Specs(this);
        lobby = new Lobby(this);
        seats = new Seats(this);
        feed = new TableFeed(this);
        decisions = new Decisions(this);
        joins = new Joins(this);
        departures = new Departures(this);
        lossWatch = new LossWatch(this);
        status = new Status(this);
        streams = new Streams(events, status, time, timers);
        waiters = new Waiters(this);
        resumeState = new ResumeState(this);
    }

    /** Takes up the saved state, and proves that the state can be written. Nothing is sent before the first batch. */
    void start() throws IOException {
        resumeState.restore();
        link.session.start();
    }

    void finishBatch() {
        seats.actOnReports();
        timers.runDue(catchUp.horizon());
        link.session.advance(catchUp.horizon());
        status.publishIfChanged();
        if (!resumeState.commit() && outbox.holdsActions()) {
            // Storage now stops play, so this takes them back.
            outbox.judgeActions();
            resumeState.commit();
        }
        status.publishIfChanged();
        catchUp.watch(seats.count() > 0);
        outbox.written();
        if (outbox.holdsActions() || nextDue() <= time.now()) {
            catchUp.ask();
        }
        waiters.serve();
        streams.pump();
    }

    /** While the socket is being read, its end brings the next batch. */
    long nextWake() {
        return catchUp.isAsking() ? Time.NEVER : nextDue();
    }

    private long nextDue() {
        return Math.min(Math.min(timers.nextDue(), link.session.nextWake()), catchUp.nextCheck());
    }

    void violation(Violation code, String message, @Nullable String tableId) {
        trouble(Kind.VIOLATION, code.name(), message, tableId);
    }

    void trouble(Kind kind, String code, String message, @Nullable String tableId) {
        Secrets secrets = wiring.secrets();
        ObjectNode data = Json.object().put("code", code).put("message", secrets.hide(message));
        events.publish(new Event(kind, tableId == null ? data : data.put("tableId", secrets.hide(tableId))));
    }

    /** Completes when {@code awaited} has ended in any way, or {@code longest} after this batch's calls have left. */
    CompletableFuture<Boolean> atMost(long longest, CompletableFuture<?> awaited) {
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        Timers.Timer timeout = timers.timer(() -> ended.complete(false));
        outbox.later(() -> timeout.set(ended.isDone() ? Time.NEVER : time.now() + longest));
        Futures.whenDone(awaited, (value, failure) -> {
            timeout.cancel();
            ended.complete(true);
        });
        return ended;
    }
}
