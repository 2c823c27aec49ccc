package a2g.sidecar.play.runtime.inbound;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.play.decision.Prompt;
import a2g.sidecar.play.fairness.Commitments;
import a2g.sidecar.play.fairness.Rake;
import a2g.sidecar.play.runtime.catalog.Specs;
import a2g.sidecar.play.runtime.connection.ErrorEvents;
import a2g.sidecar.play.runtime.connection.Ids;
import a2g.sidecar.play.runtime.connection.Outbox;
import a2g.sidecar.play.runtime.connection.ServerConnection;
import a2g.sidecar.play.runtime.seating.LossWatch;
import a2g.sidecar.play.runtime.seating.Seat;
import a2g.sidecar.play.session.Account;
import a2g.sidecar.play.table.Round;
import a2g.sidecar.play.table.Table;
import a2g.sidecar.protocol.wire.ClientMessage;
import a2g.sidecar.protocol.wire.Envelope;
import a2g.sidecar.protocol.wire.ServerMessage;
import a2g.sidecar.protocol.wire.ServerMessage.Broken;
import a2g.sidecar.protocol.wire.ServerMessage.Request;
import a2g.sidecar.protocol.wire.Violation;
import a2g.sidecar.protocol.wire.money.Outcome;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.EventLog;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.time.RateWindow;
import a2g.sidecar.support.time.Time;
import java.util.List;
import java.util.Objects;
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
    private final LossWatch lossWatch;
    private final ServerConnection connection;
    private final Account account;
    private final String wallet;
    private final Outbox outbox;
    private final Ids ids;
    private final ErrorEvents errors;
    private final EventLog events;
    private final Time time;
    private final RateWindow complaints = new RateWindow(10);

    /** A payload has failed. It is to be judged again when the look for a newer spec is over. */
    record Postponed(CompletableFuture<Boolean> look, Runnable judge) {}

    /** How a payload is judged by a version of the spec, and what follows from each verdict. */
    private record Judging(
            String schema, Function<GameSpec, List<Fault>> check, Consumer<GameSpec> pass, Consumer<String> fail) {}

    public TableMessages(
            Specs specs,
            LossWatch lossWatch,
            ServerConnection connection,
            Account account,
            String wallet,
            Outbox outbox,
            Ids ids,
            ErrorEvents errors,
            EventLog events,
            Time time) {
        this.specs = specs;
        this.lossWatch = lossWatch;
        this.connection = connection;
        this.account = account;
        this.wallet = wallet;
        this.outbox = outbox;
        this.ids = ids;
        this.errors = errors;
        this.events = events;
        this.time = time;
    }

    @Nullable
    Postponed apply(Seat seat, Arrival arrival) {
        Envelope envelope = arrival.envelope();
        Table table = seat.table();
        if (envelope.message() instanceof Request request) {
            if (!table.inRound()) {
                // A server may have topped the seat up from the wallet since the last result.
                connection.balanceMayHaveChanged();
            }
            table.supersede();
            return judge(
                    seat,
                    envelope,
                    new Judging(
                            "State",
                            spec -> faults(spec, request),
                            spec -> ask(seat, arrival, request, spec),
                            fault -> {
                                table.skipped(envelope.messageId());
                                report(seat, table.round(), envelope, fault);
                            }));
        }
        if (envelope.message() instanceof ServerMessage.Result result) {
            Round ended = endRound(table);
            ObjectNode figures = closingFigures(seat, ended, arrival);
            return judge(
                    seat,
                    envelope,
                    new Judging(
                            "Result",
                            spec -> spec.checkResult(result.payload()),
                            spec -> result(seat, ended, result, figures),
                            fault -> {
                                report(seat, ended, envelope, fault);
                                unreadableResult(seat, ended, figures);
                            }));
        }
        applyUnjudged(seat, arrival);
        mark(seat, envelope);
        return null;
    }

    private Round endRound(Table table) {
        connection.balanceMayHaveChanged();
        return table.roundEnded();
    }

    /** For the messages that have no schema. */
    private void applyUnjudged(Seat seat, Arrival arrival) {
        ServerMessage message = arrival.envelope().message();
        Table table = seat.table();
        if (message instanceof ServerMessage.Update update) {
            JsonNode state = Json.encoded(update.payload());
            table.sawPlay(true);
            table.gameState(state);
            events.publish(forwarded(Kind.TABLE_UPDATE, seat, table.round(), state));
        } else if (message instanceof ServerMessage.Broadcast broadcast) {
            table.sawPlay(false);
            events.publish(forwarded(Kind.PLAYER_ACTION, seat, table.round(), broadcast.payload()));
        } else if (message instanceof ServerMessage.Resumed report && report.currentState() != null) {
            table.gameState(Json.encoded(report.currentState()));
        } else if (message instanceof ServerMessage.WindowClosed) {
            table.windowClosed();
        } else if (message instanceof ServerMessage.Commitment commitment) {
            table.sawPlay(false);
            seat.commitments().add(commitment, table.round().id());
        } else if (message instanceof ServerMessage.Reveal reveal) {
            reveal(seat, reveal);
        } else if (message instanceof ServerMessage.Failure failure) {
            if (!table.isHarmless(failure)) {
                errors.serverError(failure, seat.id(), table.round());
            }
            table.refused(failure, time.now());
        } else if (message instanceof Broken broken) {
            broken(seat, arrival, broken);
        }
    }

    /** An error may not be part of its table's replay, so it cannot serve as the mark. */
    private static void mark(Seat seat, Envelope envelope) {
        ServerMessage message = envelope.message();
        if (envelope.mark() != null && !(message instanceof ServerMessage.Failure)) {
            seat.applied(
                    envelope.mark(),
                    message instanceof ServerMessage.Update || message instanceof ServerMessage.Broadcast);
        }
    }

    /** A payload is a violation only if it fails the newest spec, the table's own, and any newer one to be had. */
    private @Nullable Postponed judge(Seat seat, Envelope envelope, Judging judging) {
        if (passes(seat, judging)) {
            mark(seat, envelope);
            return null;
        }
        Runnable judgeForGood = () -> {
            if (!passes(seat, judging)) {
                String faults = judging.check.apply(specs.newest(seat.table().spec())).stream()
                        .map(Fault::message)
                        .collect(Collectors.joining("; "));
                judging.fail.accept(
                        Text.oneLine("The payload fails the %s Schema: %s".formatted(judging.schema, faults)));
            }
            mark(seat, envelope);
        };
        CompletableFuture<Boolean> look = specs.lookForNewer(seat.table().spec());
        if (look.isDone()) {
            judgeForGood.run();
            return null;
        }
        return new Postponed(look, judgeForGood);
    }

    private boolean passes(Seat seat, Judging judging) {
        GameSpec own = seat.table().spec();
        GameSpec newest = specs.newest(own);
        GameSpec passed = judging.check.apply(newest).isEmpty() ? newest : null;
        if (passed == null && !own.equals(newest) && judging.check.apply(own).isEmpty()) {
            passed = own;
        }
        if (passed != null) {
            judging.pass.accept(passed);
        }
        return passed != null;
    }

    private static List<Fault> faults(GameSpec spec, Request request) {
        List<Fault> faults = spec.checkState(request.payload());
        if (!faults.isEmpty() && !request.borrowed().isEmpty()) {
            faults = spec.checkState(Json.object().setAll(request.payload()).without(request.borrowed()));
        }
        return faults.isEmpty() && !request.payload().path("availableActions").isArray()
                ? List.of(new Fault("/availableActions", "availableActions must be an array"))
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
                    seat.id(),
                    seat.table().round());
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

    private ObjectNode closingFigures(Seat seat, Round ended, Arrival arrival) {
        Long stated = arrival.envelope().timestamp();
        long reckoned = account.serverMillis(time) - (time.now() - arrival.sentAt()) / Time.MILLISECOND;
        // Outside this range it is no time in milliseconds.
        return seat.closingFigures(ended, stated != null && stated > 1e11 && stated < 1e15 ? stated : reckoned);
    }

    private void result(Seat seat, Round ended, ServerMessage.Result result, ObjectNode figures) {
        String mismatch = Rake.mismatch(result.payload());
        if (mismatch != null) {
            errors.violation(Violation.RAKE_MISMATCH, Text.oneLine(mismatch), seat.id(), ended);
        }
        ObjectNode data = countNet(seat, ended, Outcome.of(result.payload(), wallet, ended.staked()));
        events.publish(new Event(
                        Kind.ROUND_RESULT,
                        data.set("payload", result.payload()),
                        seat.table().gameType(),
                        -1)
                .withHistory(figures));
    }

    /** A round's net is worked out here alone. Everyone else reads it from the event that this begins. */
    private ObjectNode countNet(Seat seat, Round ended, Outcome seen) {
        Outcome counted = seat.table().countNet(ended, seen);
        lossWatch.reviewSoon();
        return about(seat, ended).setAll(counted.toJson());
    }

    private void unreadableResult(Seat seat, Round ended, ObjectNode figures) {
        ObjectNode data = countNet(seat, ended, Outcome.lost(ended.staked()));
        events.publish(new Event(Kind.RESULT_UNREADABLE, data).withHistory(figures));
    }

    /** A seed follows its round's result, unless it was committed to in the round that is still open. */
    private void reveal(Seat seat, ServerMessage.Reveal reveal) {
        Commitments.Verdict verdict = seat.commitments().verify(reveal);
        if (verdict != null) {
            String current = seat.table().round().id();
            boolean early = current.equals(verdict.roundId());
            ObjectNode data = Json.object()
                    .put("tableId", seat.id())
                    .put(
                            "roundId",
                            early
                                    ? current
                                    : Objects.requireNonNullElse(seat.table().lastRoundId(), current))
                    .set("handId", reveal.handId())
                    .put("verified", verdict.verified());
            events.publish(new Event(Kind.FAIRNESS, data)
                    .withHistory(Json.object().put("seed", reveal.seed()).put("seedHash", verdict.seedHash())));
        }
    }

    private void broken(Seat seat, Arrival arrival, Broken broken) {
        Round round = seat.table().round();
        switch (broken.meant()) {
            case REQUEST -> {
                seat.table().supersede();
                seat.table().skipped(arrival.envelope().messageId());
            }
            case RESULT -> endRound(seat.table());
            case WINDOW_CLOSE -> seat.table().windowClosed();
            case OTHER -> {}
        }
        if (broken.violation() == Violation.INVALID_PAYLOAD) {
            report(seat, round, arrival.envelope(), broken.message());
        } else {
            errors.violation(broken.violation(), broken.message(), seat.id(), round);
        }
        if (broken.meant() == ServerMessage.Meant.RESULT) {
            unreadableResult(seat, round, closingFigures(seat, round, arrival));
        }
    }

    /** Tells the agent, and within the rate limit the server. */
    private void report(Seat seat, Round round, Envelope envelope, String message) {
        errors.violation(Violation.INVALID_PAYLOAD, message, seat.id(), round);
        if (connection.isUp() && complaints.tryUse(time.now())) {
            outbox.send(
                    ClientMessage.invalidPayload(seat.table().gameType(), seat.id(), message, envelope.messageId()));
        }
    }

    private static Event forwarded(Kind kind, Seat seat, Round round, JsonNode payload) {
        return new Event(
                kind, about(seat, round).set("payload", payload), seat.table().gameType(), -1);
    }

    private static ObjectNode about(Seat seat, Round round) {
        return Json.object()
                .put("gameType", seat.table().gameType())
                .put("tableId", seat.id())
                .put("roundId", round.id());
    }
}
