package a2g.sidecar.play.runtime;

import a2g.sidecar.play.limits.SpendingLimits;
import a2g.sidecar.play.runtime.catalog.Lobby;
import a2g.sidecar.play.runtime.catalog.Specs;
import a2g.sidecar.play.runtime.connection.CatchUp;
import a2g.sidecar.play.runtime.connection.Changes;
import a2g.sidecar.play.runtime.connection.ErrorEvents;
import a2g.sidecar.play.runtime.connection.Ids;
import a2g.sidecar.play.runtime.connection.Outbox;
import a2g.sidecar.play.runtime.connection.ServerCalls;
import a2g.sidecar.play.runtime.connection.ServerConnection;
import a2g.sidecar.play.runtime.control.Controls;
import a2g.sidecar.play.runtime.control.Warnings;
import a2g.sidecar.play.runtime.inbound.MessageRouter;
import a2g.sidecar.play.runtime.inbound.TableMessages;
import a2g.sidecar.play.runtime.recovery.ResumeState;
import a2g.sidecar.play.runtime.recovery.SeatRecords;
import a2g.sidecar.play.runtime.recovery.Storage;
import a2g.sidecar.play.runtime.seating.Answers;
import a2g.sidecar.play.runtime.seating.Decisions;
import a2g.sidecar.play.runtime.seating.Departures;
import a2g.sidecar.play.runtime.seating.Joins;
import a2g.sidecar.play.runtime.seating.LossWatch;
import a2g.sidecar.play.runtime.seating.Refusals;
import a2g.sidecar.play.runtime.seating.Seats;
import a2g.sidecar.play.session.Account;
import a2g.sidecar.play.session.Session;
import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.record.events.EventLog;
import a2g.sidecar.record.events.Streams;
import a2g.sidecar.record.store.Journal;
import a2g.sidecar.support.config.Control;
import a2g.sidecar.support.memory.SeenIds;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timers;
import java.io.IOException;

/**
 * Builds the runtime's parts, and ends each batch. One thread calls it: some messages, actions and callbacks, then
 * {@link #finishBatch}. Nothing that a batch decided leaves the process before the batch is on disk.
 */
final class Engine {
    final Time time;
    final SpendingLimits limits;
    final EventLog events;
    final CatchUp catchUp;
    final ServerConnection connection;
    final ServerCalls calls;
    final Specs specs;
    final Lobby lobby;
    final Decisions decisions;
    final Seats seats;
    final Answers answers;
    final LossWatch lossWatch;
    final Departures departures;
    final Joins joins;
    final Controls controls;
    final Status status;
    final Streams streams;
    final LongPolls longPolls;

    private final Control firstControl;
    private final Timers timers;
    private final Outbox outbox;

    private final MessageRouter router;
    private final ResumeState resumeState;
    private final Storage storage;

    /** Each part is built from those above it, and knows none below it. */
    Engine(Setup setup, Wiring wiring) {
        firstControl = setup.control();
        time = wiring.time();
        timers = new Timers(time);
        limits = new SpendingLimits(setup.limits(), setup.needsLossLimit(), time);
        Upstream upstream = wiring.upstream();
        Ids ids = new Ids(wiring.random());
        SeenIds handled = new SeenIds(wiring.random().nextLong());
        Account account = new Account();
        Changes changes = new Changes();
        events = new EventLog(ids.epoch(), time, wiring.eventReaders());

        outbox = new Outbox(upstream, ids, changes, time);
        catchUp = new CatchUp(upstream, time);
        connection = new ServerConnection(
                upstream,
                account,
                outbox,
                catchUp,
                limits,
                events,
                wiring.secrets(),
                changes,
                effects -> new Session(effects, account, setup.idleTimeout().toNanos(), time, wiring.random()));
        calls = new ServerCalls(connection, account, outbox, upstream, wiring.owner(), timers);

        specs = new Specs(calls, wiring.specParser(), wiring.owner(), wiring.workers(), time);
        lobby = new Lobby(calls);

        Refusals refusals = new Refusals(events, changes, time);
        decisions = new Decisions(ids, events, refusals, time);

        seats = new Seats(decisions, outbox, limits, connection, account, events, timers, time);
        lossWatch = new LossWatch(seats, limits, connection, calls, changes, timers);
        answers = new Answers(decisions, seats, lossWatch, time);
        departures = new Departures(seats, lossWatch, calls, outbox, changes, setup.drainTimeout(), timers, time);
        joins = new Joins(
                seats, departures, lossWatch, lobby, specs, limits, connection, calls, account, refusals, time);
        ErrorEvents errors = new ErrorEvents(events, wiring.secrets());
        TableMessages messages = new TableMessages(
                specs, lossWatch, connection, account, setup.wallet(), outbox, ids, errors, events, time);
        router = new MessageRouter(messages, seats, specs, departures, lossWatch, connection, errors, handled, timers);
        Journal journal = setup.practice() ? null : new Journal(wiring.files(), setup.server(), setup.wallet());
        SeatRecords records = new SeatRecords(seats, specs, wiring.specParser(), handled, time);
        resumeState = new ResumeState(journal, records, connection, account, outbox, ids, limits, changes, time);
        storage = new Storage(resumeState, wiring.history(), limits, changes, timers, time);
        controls = new Controls(wiring.files(), limits, seats, departures, lossWatch, events, changes);

        Warnings warnings = new Warnings(limits, specs, connection, changes, timers, time);
        status = new Status(
                setup,
                connection,
                account,
                limits,
                seats,
                decisions,
                departures,
                controls,
                refusals,
                warnings,
                changes,
                events,
                time);
        streams = new Streams(events, status, time, timers);
        longPolls = new LongPolls(timers, time);
    }

    /** Takes up the saved state, and proves that the state can be written. Nothing is sent before the first batch. */
    void start() throws IOException {
        controls.restore(firstControl);
        resumeState.restore();

        connection.start(router);
        controls.apply();
    }

    void finishBatch() {
        seats.actOnReports();
        timers.runDue(catchUp.horizon());
        connection.session().advance(catchUp.horizon());
        status.publishIfChanged();
        if (!storage.commit() && outbox.holdsActions()) {
            // The write failed, so judging the waiting actions again refuses them.
            outbox.judgeActions(seats::changed);
            storage.commit();
        }
        status.publishIfChanged();
        catchUp.watch(seats.count() > 0);
        outbox.written();
        if (outbox.holdsActions() || nextDue() <= time.now()) {
            catchUp.ask(readAt -> outbox.caughtUp(readAt, seats::changed));
        }
        longPolls.serve();
        streams.pump();
    }

    /** While the socket is being read, its end brings the next batch. */
    long nextWake() {
        return catchUp.isAsking() ? Time.NEVER : nextDue();
    }

    private long nextDue() {
        return Math.min(Math.min(timers.nextDue(), connection.session().nextWake()), catchUp.nextCheck());
    }
}
