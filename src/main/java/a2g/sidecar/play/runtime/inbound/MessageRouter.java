package a2g.sidecar.play.runtime.inbound;

import a2g.sidecar.play.runtime.catalog.Specs;
import a2g.sidecar.play.runtime.connection.ConnectionListener;
import a2g.sidecar.play.runtime.connection.ErrorEvents;
import a2g.sidecar.play.runtime.connection.ServerConnection;
import a2g.sidecar.play.runtime.seating.Departures;
import a2g.sidecar.play.runtime.seating.LossWatch;
import a2g.sidecar.play.runtime.seating.Seat;
import a2g.sidecar.play.runtime.seating.Seats;
import a2g.sidecar.play.session.Session;
import a2g.sidecar.play.table.Table;
import a2g.sidecar.protocol.wire.Envelope;
import a2g.sidecar.protocol.wire.ServerMessage;
import a2g.sidecar.protocol.wire.ServerMessage.Broken;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.protocol.wire.ServerMessage.Gameplay;
import a2g.sidecar.protocol.wire.ServerMessage.Request;
import a2g.sidecar.protocol.wire.ServerMessage.Resumed;
import a2g.sidecar.protocol.wire.Violation;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.memory.SeenIds;
import a2g.sidecar.support.problem.Futures;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Brings each table its messages, once each and in the order that the server sent them. */
public final class MessageRouter implements ConnectionListener {
    /** Of messages that wait behind a spec or a report, over all tables. */
    private static final int MAX_HELD_BYTES = 4 << 20;

    private final TableMessages messages;
    private final Seats seats;
    private final Specs specs;
    private final Departures departures;
    private final LossWatch lossWatch;
    private final ServerConnection connection;
    private final Session session;
    private final ErrorEvents errors;
    private final SeenIds handled;
    private final Timers timers;
    private final Map<Seat, Inbox> inboxes = new HashMap<>();

    /** The seats whose messages wait for a look at a newer spec. Completing the look ends the wait. */
    private final Map<Seat, CompletableFuture<Boolean>> awaitingSpec = new LinkedHashMap<>();

    private long heldBytes;

    private static final class Inbox {
        final Deque<Arrival> next = new ArrayDeque<>(1);

        /** Live messages that came before the table's report, and so belong after its missed ones. */
        final List<Arrival> early = new ArrayList<>(0);

        /** Its join was under way at the drop, so no report was awaited, and it has had a live request since. */
        boolean askedBeforeReport;

        void admitEarly() {
            next.addAll(early);
            early.clear();
        }
    }

    public MessageRouter(
            TableMessages messages,
            Seats seats,
            Specs specs,
            Departures departures,
            LossWatch lossWatch,
            ServerConnection connection,
            ErrorEvents errors,
            SeenIds handled,
            Timers timers) {
        this.messages = messages;
        this.seats = seats;
        this.specs = specs;
        this.departures = departures;
        this.lossWatch = lossWatch;
        this.connection = connection;
        this.session = connection.session();
        this.errors = errors;
        this.handled = handled;
        this.timers = timers;
        seats.onGone(seat -> discard(seat));
    }

    @Override
    public boolean receive(Envelope envelope, long at, int bytes) {
        ServerMessage message = envelope.message();
        Seat seat = seatFor(envelope);
        if (seat != null && isForTable(message)) {
            if (message instanceof Gameplay) {
                seats.confirm(seat);
            }
            deliver(seat, new Arrival(envelope, at, false), bytes);
            return true;
        }
        if (!isNew(envelope)) {
            return true;
        }
        if (seat != null && message instanceof Resumed report) {
            resume(seat, report, envelope.timestamp(), at);
        } else if (message instanceof Failure failure) {
            errors.serverError(failure, envelope.tableId(), null);
            refusedAfterLeaving(failure);
            session.refused(failure, envelope.tableId() != null);
        } else if (message instanceof Broken broken) {
            errors.violation(broken.violation(), broken.message(), envelope.tableId());
        } else if (message instanceof Gameplay || message instanceof Resumed) {
            notOurTable(envelope.tableId(), message);
        } else {
            return false;
        }
        return true;
    }

    @Override
    public boolean holdsMessages() {
        return !awaitingSpec.isEmpty();
    }

    @Override
    public boolean holdsSeats() {
        return seats.anySeated();
    }

    @Override
    public boolean isJoining() {
        return seats.count() > seats.seated().count();
    }

    @Override
    public void awaitReports() {
        for (Inbox inbox : inboxes.values()) {
            inbox.early.clear();
            inbox.askedBeforeReport = false;
        }
        seats.awaitReports();
    }

    @Override
    public void ready() {
        seats.loseUnreported();
        lossWatch.connected();
        specs.refresh();
    }

    @Override
    public void sessionLost() {
        seats.loseAll();
        handled.clear();
    }

    /** The seat is gone. Of what waited for it, only the errors still matter. */
    private void discard(Seat seat) {
        awaitingSpec.remove(seat);
        Inbox inbox = Objects.requireNonNullElseGet(inboxes.remove(seat), Inbox::new);
        inbox.admitEarly();
        for (Arrival arrival : inbox.next) {
            if (arrival.envelope().message() instanceof Failure && isNew(arrival.envelope())) {
                messages.apply(seat, arrival);
            }
        }
    }

    private static boolean isForTable(ServerMessage message) {
        return message instanceof Failure failure
                ? !failure.endsSession() && !failure.isFatal()
                : message instanceof Gameplay || message instanceof Broken;
    }

    private @Nullable Seat seatFor(Envelope envelope) {
        if (envelope.tableId() == null
                && envelope.message() instanceof Failure failure
                && failure.relatedMessageId() != null) {
            String related = failure.relatedMessageId();
            return seats.seated()
                    .filter(seat -> seat.table().owns(related))
                    .findAny()
                    .orElse(null);
        }
        return seats.get(envelope.tableId());
    }

    private Inbox inbox(Seat seat) {
        return inboxes.computeIfAbsent(seat, first -> new Inbox());
    }

    private void deliver(Seat seat, Arrival arrival, int bytes) {
        Inbox inbox = inbox(seat);
        Request request = arrival.envelope().message() instanceof Request asked ? asked : null;
        inbox.askedBeforeReport |= request != null && !seat.isAwaitingReport() && !connection.isReady();
        (seat.isAwaitingReport() ? inbox.early : inbox.next).add(arrival);
        CompletableFuture<Boolean> look = awaitingSpec.get(seat);
        if (!seat.isAwaitingReport() && look == null) {
            heldBytes = awaitingSpec.isEmpty() && connection.isReady() ? 0 : heldBytes;
            applyWaiting(seat, false);
            return;
        }
        if (look != null && request != null) {
            // A turn must not spend its time waiting behind a payload that is probably just wrong.
            timers.after(request.timeoutNanos() / 4, () -> look.complete(false));
        }
        heldBytes += bytes;
        if (heldBytes > MAX_HELD_BYTES) {
            heldBytes = 0;
            if (seat.isAwaitingReport()) {
                // Nothing is lost: none of it was reported as seen.
                session.socketClosed("The server sent over 4 MiB for tables that had not reported.", true);
            }
            List.copyOf(awaitingSpec.values()).forEach(waiting -> waiting.complete(false));
        }
    }

    private void resume(Seat seat, Resumed report, @Nullable Long serverNow, long at) {
        seats.confirm(seat);
        Inbox inbox = inbox(seat);
        List<Envelope> missed = report.missed();
        int from = missed.size();
        while (from > 0 && !inbox.askedBeforeReport && !wasApplied(seat, missed.get(from - 1))) {
            from--;
        }
        for (Envelope one : missed.subList(from, missed.size())) {
            long sentAt = serverNow == null || one.timestamp() == null
                    ? session.droppedAt()
                    : at - Time.span(one.timestamp(), serverNow);
            if (isForTable(one.message())
                    && (one.tableId() == null || one.tableId().equals(seat.id()))) {
                inbox.next.add(new Arrival(one, sentAt, true));
            } else if (one.message() instanceof ServerMessage.SessionExpiring) {
                session.receive(one);
            }
        }
        inbox.next.add(new Arrival(new Envelope(null, null, null, null, null, null, report), at, true));
        inbox.admitEarly();
        boolean wasLast = seats.reported(seat, serverNow, at);
        applyWaiting(seat, true);
        session.tableReported(wasLast);
    }

    /** If so, all of the table's messages before it are past too, even those whose ids we no longer know. */
    private boolean wasApplied(Seat seat, Envelope missed) {
        return (missed.mark() != null && seat.wasLastApplied(missed.mark()))
                || (missed.message() instanceof Gameplay
                        && missed.messageId() != null
                        && handled.contains(missed.messageId()));
    }

    private void refusedAfterLeaving(Failure failure) {
        String related = failure.relatedMessageId();
        if (related != null) {
            seats.left()
                    .filter(table -> table.owns(related))
                    .findAny()
                    .ifPresent(table -> table.refused(failure, timers.now()));
        }
    }

    private void applyWaiting(Seat seat, boolean changedAlready) {
        boolean changed = changedAlready;
        Deque<Arrival> next = inbox(seat).next;
        while (!awaitingSpec.containsKey(seat) && !next.isEmpty()) {
            Arrival arrival = next.remove();
            if (isNew(arrival.envelope())) {
                changed = true;
                TableMessages.Postponed postponed = messages.apply(seat, arrival);
                if (postponed != null) {
                    hold(seat, postponed);
                }
                if (arrival.envelope().message() instanceof Failure failure
                        && failure.code().equals("RULES_FAILED")) {
                    departures.tableClosed(seat);
                }
            }
        }
        if (changed) {
            departures.consider(seat);
            seats.changed(seat);
        }
    }

    /** Holds this table's later messages until the look for a newer spec is over. */
    private void hold(Seat seat, TableMessages.Postponed postponed) {
        seat.heldUp(true);
        awaitingSpec.put(seat, postponed.look());
        Futures.whenDone(postponed.look(), (inTime, failure) -> {
            seat.heldUp(false);
            if (awaitingSpec.remove(seat) != null) {
                connection.applyOrDrop(() -> {
                    postponed.judge().run();
                    applyWaiting(seat, true);
                });
            }
        });
    }

    private void notOurTable(@Nullable String tableId, ServerMessage message) {
        Table left = seats.left(tableId);
        if (tableId == null) {
            errors.violation(Violation.MALFORMED_MESSAGE, "A gameplay message was dropped: it has no tableId.", null);
        } else if (left == null) {
            String text = "A message was ignored: we do not sit at its tableId, '%s'.";
            errors.violation(Violation.UNEXPECTED_MESSAGE, text.formatted(Text.oneLine(tableId)), tableId);
        } else if (!(message instanceof ServerMessage.Reveal)) {
            seats.heardAfterLeaving(tableId, message instanceof ServerMessage.Result);
        }
    }

    /** Also marks it as handled. A hello belongs to its socket alone. */
    private boolean isNew(Envelope envelope) {
        return envelope.messageId() == null
                || envelope.message() instanceof ServerMessage.Hello
                || handled.add(envelope.messageId());
    }
}
