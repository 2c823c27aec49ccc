package a2g.sidecar.runtime.inbound;

import a2g.sidecar.events.Event;
import a2g.sidecar.events.EventLog;
import a2g.sidecar.events.Kind;
import a2g.sidecar.fairness.Rake;
import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.json.Json;
import a2g.sidecar.json.Text;
import a2g.sidecar.runtime.catalog.Specs;
import a2g.sidecar.runtime.connection.ErrorEvents;
import a2g.sidecar.runtime.connection.Ids;
import a2g.sidecar.runtime.connection.Outbox;
import a2g.sidecar.runtime.connection.ServerConnection;
import a2g.sidecar.runtime.seating.LossReader;
import a2g.sidecar.runtime.seating.Seat;
import a2g.sidecar.table.Prompt;
import a2g.sidecar.table.Table;
import a2g.sidecar.time.RateWindow;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.ClientMessage;
import a2g.sidecar.wire.Envelope;
import a2g.sidecar.wire.ServerMessage;
import a2g.sidecar.wire.ServerMessage.Broken;
import a2g.sidecar.wire.ServerMessage.Meant;
import a2g.sidecar.wire.ServerMessage.Request;
import a2g.sidecar.wire.Violation;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Applies one message to its table: validates it, moves the table's state, and publishes it. */
public final class TableMessages {
    private final Specs specs;
    private final LossReader lossReader;
    private final ServerConnection connection;
    private final Outbox outbox;
    private final Ids ids;
    private final ErrorEvents errors;
    private final EventLog events;
    private final Time time;
    private final RateWindow complaints = new RateWindow(10);

    public TableMessages(
            Specs specs,
            LossReader lossReader,
            ServerConnection connection,
            Outbox outbox,
            Ids ids,
            ErrorEvents errors,
            EventLog events,
            Time time) {
        this.specs = specs;
        this.lossReader = lossReader;
        this.connection = connection;
        this.outbox = outbox;
        this.ids = ids;
        this.errors = errors;
        this.events = events;
        this.time = time;
    }

    /** A payload has failed. It is to be judged again when the look for a newer spec is over. */
    record Postponed(CompletableFuture<Boolean> look, Runnable judge) {}

    /** Whether a message of this kind changes anything that is saved or acted on. */
    static boolean changesState(ServerMessage message) {
        return !(message instanceof ServerMessage.Update
                || message instanceof ServerMessage.Broadcast
                || message instanceof ServerMessage.Resumed);
    }

    @Nullable
    Postponed apply(Seat seat, Arrival arrival) {
        ServerMessage message = arrival.envelope().message();
        Postponed postponed = null;
        if (message instanceof Request request) {
            seat.table().supersede();
            postponed = judge(
                    seat, arrival, "State", spec -> faults(spec, request), spec -> ask(seat, arrival, request, spec));
        } else if (message instanceof ServerMessage.Result result) {
            endRound(seat.table());
            postponed = judge(
                    seat, arrival, "Result", spec -> spec.checkResult(result.payload()), spec -> result(seat, result));
        } else {
            applyUnjudged(seat, arrival);
        }
        if (postponed == null && changesState(message)) {
            mark(seat, arrival.envelope());
        }
        return postponed;
    }

    /** For the messages that have no schema. */
    private void applyUnjudged(Seat seat, Arrival arrival) {
        ServerMessage message = arrival.envelope().message();
        if (message instanceof ServerMessage.Update update) {
            JsonNode state = Json.encoded(update.payload());
            seat.table().gameState(state);
            forward(Kind.TABLE_UPDATE, seat, state);
        } else if (message instanceof ServerMessage.Broadcast broadcast) {
            forward(Kind.PLAYER_ACTION, seat, broadcast.payload());
        } else if (message instanceof ServerMessage.Resumed report && report.currentState() != null) {
            seat.table().gameState(Json.encoded(report.currentState()));
        } else if (message instanceof ServerMessage.WindowClosed) {
            seat.table().windowClosed();
        } else if (message instanceof ServerMessage.Commitment commitment) {
            seat.commitments().add(commitment);
        } else if (message instanceof ServerMessage.Reveal reveal) {
            reveal(seat, reveal);
        } else if (message instanceof ServerMessage.Failure failure) {
            if (!seat.table().isHarmless(failure)) {
                errors.serverError(failure, seat.id());
            }
            seat.table().refused(failure, time.now());
        } else if (message instanceof Broken broken) {
            broken(seat, arrival.envelope(), broken);
        }
    }

    /** An error may not be part of its table's replay, so it cannot serve as the mark. */
    private static void mark(Seat seat, Envelope envelope) {
        if (envelope.mark() != null && !(envelope.message() instanceof ServerMessage.Failure)) {
            seat.applied(envelope.mark());
        }
    }

    /** A payload is a violation only if it fails the newest spec, the table's own, and any newer one to be had. */
    private @Nullable Postponed judge(
            Seat seat, Arrival arrival, String schema, Function<GameSpec, List<Fault>> check, Consumer<GameSpec> pass) {
        if (passes(seat, check, pass)) {
            return null;
        }
        Runnable reject = () -> {
            if (arrival.envelope().message() instanceof Request) {
                seat.table().skipped(arrival.envelope().messageId());
            }
            String faults = check.apply(specs.newest(seat.table().spec())).stream()
                    .map(fault -> (fault.path() + " " + fault.message()).strip())
                    .collect(Collectors.joining("; "));
            report(
                    seat,
                    arrival.envelope(),
                    Text.oneLine("The payload fails the %s Schema: %s".formatted(schema, faults)));
        };
        CompletableFuture<Boolean> look = specs.lookForNewer(seat.table().spec());
        if (look.isDone()) {
            reject.run();
            return null;
        }
        return new Postponed(look, () -> {
            if (!passes(seat, check, pass)) {
                reject.run();
            }
            mark(seat, arrival.envelope());
        });
    }

    private boolean passes(Seat seat, Function<GameSpec, List<Fault>> check, Consumer<GameSpec> pass) {
        GameSpec own = seat.table().spec();
        GameSpec newest = specs.newest(own);
        GameSpec passed = check.apply(newest).isEmpty() ? newest : null;
        if (passed == null && !own.equals(newest) && check.apply(own).isEmpty()) {
            passed = own;
        }
        if (passed != null) {
            pass.accept(passed);
        }
        return passed != null;
    }

    private static List<Fault> faults(GameSpec spec, Request request) {
        List<Fault> faults = spec.checkState(request.payload());
        if (!faults.isEmpty() && !request.borrowed().isEmpty()) {
            faults = spec.checkState(Json.object().setAll(request.payload()).without(request.borrowed()));
        }
        return faults.isEmpty() && !request.payload().path("availableActions").isArray()
                ? List.of(new Fault("/availableActions", "must be an array"))
                : faults;
    }

    private void ask(Seat seat, Arrival arrival, Request request, GameSpec spec) {
        Envelope envelope = arrival.envelope();
        if (envelope.gameType() != null && !envelope.gameType().equals(spec.gameType())) {
            seat.table().skipped(envelope.messageId());
            String message = "A request was ignored: its gameType is '%s', and the table's is '%s'.";
            errors.violation(
                    Violation.UNEXPECTED_MESSAGE,
                    Text.oneLine(message.formatted(envelope.gameType(), spec.gameType())),
                    seat.id());
            return;
        }
        ObjectNode state = request.payload();
        JsonNode offers = state.path("availableActions");
        state.remove("availableActions");
        Prompt prompt = new Prompt(
                envelope.messageId() == null ? ids.unique() : envelope.messageId(),
                request.window(),
                request.timeoutNanos(),
                envelope.timestamp(),
                Json.encoded(state),
                offers);
        seat.table().request(prompt, spec, arrival.sentAt(), arrival.replayed());
    }

    void endRound(Table table) {
        table.roundEnded();
        connection.balanceMayHaveChanged();
        lossReader.resultCame();
    }

    private void result(Seat seat, ServerMessage.Result result) {
        String mismatch = Rake.mismatch(result.payload());
        if (mismatch != null) {
            errors.violation(Violation.RAKE_MISMATCH, Text.oneLine(mismatch), seat.id());
        }
        forward(Kind.ROUND_RESULT, seat, result.payload());
    }

    private void reveal(Seat seat, ServerMessage.Reveal reveal) {
        Boolean verified = seat.commitments().verify(reveal);
        if (verified != null) {
            ObjectNode data = Json.object().put("tableId", seat.id()).set("handId", reveal.handId());
            events.publish(new Event(Kind.FAIRNESS, data.put("verified", verified)));
        }
    }

    private void broken(Seat seat, Envelope envelope, Broken broken) {
        if (broken.meant() == Meant.REQUEST) {
            seat.table().supersede();
            seat.table().skipped(envelope.messageId());
        } else if (broken.meant() == Meant.RESULT) {
            endRound(seat.table());
        } else if (broken.meant() == Meant.WINDOW_CLOSE) {
            seat.table().windowClosed();
        }
        if (broken.violation() == Violation.INVALID_PAYLOAD) {
            report(seat, envelope, broken.message());
        } else {
            errors.violation(broken.violation(), broken.message(), seat.id());
        }
    }

    /** Tells the agent, and within the rate limit the server. */
    private void report(Seat seat, Envelope envelope, String message) {
        errors.violation(Violation.INVALID_PAYLOAD, message, seat.id());
        if (connection.isUp() && complaints.tryUse(time.now())) {
            outbox.send(
                    ClientMessage.invalidPayload(seat.table().gameType(), seat.id(), message, envelope.messageId()));
        }
    }

    private void forward(Kind kind, Seat seat, JsonNode payload) {
        String gameType = seat.table().gameType();
        ObjectNode data = Json.object()
                .put("gameType", gameType)
                .put("tableId", seat.id())
                .set("payload", payload);
        events.publish(new Event(kind, data, gameType, -1));
    }
}
