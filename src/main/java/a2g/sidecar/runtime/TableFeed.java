package a2g.sidecar.runtime;

import a2g.sidecar.events.Kind;
import a2g.sidecar.json.Text;
import a2g.sidecar.runtime.Seat.Arrival;
import a2g.sidecar.table.Table;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.Envelope;
import a2g.sidecar.wire.ServerMessage;
import a2g.sidecar.wire.ServerMessage.Broken;
import a2g.sidecar.wire.ServerMessage.Failure;
import a2g.sidecar.wire.ServerMessage.Gameplay;
import a2g.sidecar.wire.ServerMessage.Resumed;
import a2g.sidecar.wire.Violation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Brings each table its messages, once each and in the order that the server sent them. */
final class TableFeed {
    /** Of messages that wait behind a spec or a report, over all tables. */
    private static final int MAX_HELD_BYTES = 4 << 20;

    private final Engine engine;
    private final TablePlay play;
    private final SeenIds handled;
    private final Set<Seat> awaitingSpec = new LinkedHashSet<>();
    private long heldBytes;

    TableFeed(Engine engine) {
        this.engine = engine;
        this.handled = new SeenIds(engine.wiring.random().nextLong());
        this.play = new TablePlay(engine);
    }

    /** Says whether that is all there is to do with it: false for a new message that is the session's. */
    boolean receive(Envelope envelope, long at, int bytes) {
        ServerMessage message = envelope.message();
        Seat seat = seatFor(envelope);
        if (seat != null && isForTable(message)) {
            if (message instanceof Gameplay) {
                engine.seats.confirm(seat);
                seat.spokeBeforeReport |=
                        !seat.awaitingReport && !engine.link.isReady() && message instanceof ServerMessage.Request;
            }
            deliver(seat, new Arrival(envelope, at, false), bytes);
            return true;
        }
        if (!isNew(envelope)) {
            return true;
        }
        if (seat != null && message instanceof Resumed report) {
            resume(seat, report, envelope, at);
        } else if (message instanceof Failure failure) {
            engine.trouble(Kind.SERVER_ERROR, failure.code(), failure.message(), envelope.tableId());
            refusedAfterLeaving(failure);
            engine.link.session.refused(failure, envelope.tableId() != null);
        } else if (message instanceof Broken broken) {
            engine.violation(broken.violation(), broken.message(), envelope.tableId());
        } else if (message instanceof Gameplay || message instanceof Resumed) {
            stray(envelope.tableId(), message);
        } else {
            return false;
        }
        return true;
    }

    /** Whether a message has come that is not applied yet, and so must not be reported as seen. */
    boolean holdsMessages() {
        return !awaitingSpec.isEmpty();
    }

    void markHandled(String messageId) {
        handled.add(messageId);
    }

    void forgetMessages() {
        handled.clear();
    }

    /** The seat is gone. Of what waited for it, only the errors still matter. */
    void discard(Seat seat) {
        awaitingSpec.remove(seat);
        seat.inbox.addAll(seat.early);
        seat.early.clear();
        for (Arrival arrival = seat.inbox.poll(); arrival != null; arrival = seat.inbox.poll()) {
            if (arrival.envelope().message() instanceof Failure && isNew(arrival.envelope())) {
                play.apply(seat, arrival);
            }
        }
    }

    /** Holds this table's later messages until the look for a newer spec is over, then runs {@code judge}. */
    void holdUntil(Seat seat, CompletableFuture<Boolean> look, Runnable judge) {
        seat.awaitingSpec = look;
        awaitingSpec.add(seat);
        Futures.whenDone(look, (inTime, failure) -> {
            seat.awaitingSpec = null;
            if (awaitingSpec.remove(seat)) {
                judge.run();
                drain(seat, true);
            }
        });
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
            return engine.seats
                    .seated()
                    .filter(seat -> seat.table.owns(related))
                    .findAny()
                    .orElse(null);
        }
        return engine.seats.get(envelope.tableId());
    }

    private void deliver(Seat seat, Arrival arrival, int bytes) {
        (seat.awaitingReport ? seat.early : seat.inbox).add(arrival);
        if (!seat.awaitingReport && seat.awaitingSpec == null) {
            heldBytes = awaitingSpec.isEmpty() && engine.link.isReady() ? 0 : heldBytes;
            drain(seat, false);
            return;
        }
        CompletableFuture<Boolean> look = seat.awaitingSpec;
        if (look != null && arrival.envelope().message() instanceof ServerMessage.Request request) {
            // A turn must not spend its time waiting behind a payload that is probably just wrong.
            engine.timers.after(request.timeoutNanos() / 4, () -> look.complete(false));
        }
        heldBytes += bytes;
        if (heldBytes <= MAX_HELD_BYTES) {
            return;
        }
        heldBytes = 0;
        if (seat.awaitingReport) {
            // Nothing is lost: none of it was reported as seen.
            engine.link.session.socketClosed("The server sent over 4 MiB for tables that had not reported.", true);
        }
        for (Seat waiting : List.copyOf(awaitingSpec)) {
            if (waiting.awaitingSpec != null) {
                waiting.awaitingSpec.complete(false);
            }
        }
    }

    private void resume(Seat seat, Resumed report, Envelope envelope, long at) {
        engine.seats.confirm(seat);
        Long serverNow = envelope.timestamp();
        if (seat.restored && serverNow != null) {
            seat.table.correctAge(serverNow, at);
        }
        seat.restored = false;
        List<Envelope> missed = report.missed();
        int from = missed.size();
        while (from > 0 && !seat.spokeBeforeReport && !wasApplied(seat, missed.get(from - 1))) {
            from--;
        }
        for (Envelope one : missed.subList(from, missed.size())) {
            long sentAt = serverNow == null || one.timestamp() == null
                    ? engine.link.session.droppedAt()
                    : at - Time.span(one.timestamp(), serverNow);
            if (isForTable(one.message())
                    && (one.tableId() == null || one.tableId().equals(seat.id()))) {
                seat.inbox.add(new Arrival(one, sentAt, true));
            } else if (one.message() instanceof ServerMessage.SessionExpiring) {
                engine.link.session.receive(one);
            }
        }
        seat.inbox.add(new Arrival(new Envelope(null, null, null, null, null, null, report), at, true));
        seat.inbox.addAll(seat.early);
        seat.early.clear();
        boolean wasLast = engine.seats.reported(seat);
        drain(seat, true);
        engine.link.session.tableReported(wasLast);
    }

    /** If so, all of the table's messages before it are past too, even those whose ids we no longer know. */
    private boolean wasApplied(Seat seat, Envelope missed) {
        return (seat.mark != null && seat.mark.equals(missed.mark()))
                || (missed.message() instanceof Gameplay && wasHandled(missed));
    }

    private void refusedAfterLeaving(Failure failure) {
        String related = failure.relatedMessageId();
        if (related != null) {
            engine.seats
                    .left()
                    .filter(table -> table.owns(related))
                    .findAny()
                    .ifPresent(table -> table.refused(failure, engine.time.now()));
        }
    }

    private void drain(Seat seat, boolean changedAlready) {
        boolean changed = changedAlready;
        while (seat.awaitingSpec == null && !seat.inbox.isEmpty()) {
            Arrival arrival = seat.inbox.remove();
            changed |= isNew(arrival.envelope()) && play.apply(seat, arrival);
        }
        if (changed) {
            engine.departures.consider(seat);
            engine.seats.changed(seat);
        }
    }

    private void stray(@Nullable String tableId, ServerMessage message) {
        Table left = engine.seats.left(tableId);
        if (tableId == null) {
            engine.violation(Violation.MALFORMED_MESSAGE, "A gameplay message was dropped: it has no tableId.", null);
        } else if (left == null) {
            String text = "A message was ignored: we do not sit at its tableId, '%s'.";
            engine.violation(Violation.UNEXPECTED_MESSAGE, text.formatted(Text.oneLine(tableId)), tableId);
        } else if (message instanceof ServerMessage.Result) {
            left.roundEnded();
            engine.link.session.balanceMayHaveChanged();
            engine.lossWatch.resultCame();
        }
    }

    private boolean wasHandled(Envelope envelope) {
        return envelope.messageId() != null && handled.contains(envelope.messageId());
    }

    /** Also marks it as handled. A hello belongs to its socket alone. */
    private boolean isNew(Envelope envelope) {
        return envelope.messageId() == null
                || envelope.message() instanceof ServerMessage.Hello
                || handled.add(envelope.messageId());
    }
}
