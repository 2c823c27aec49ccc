package a2g.sidecar.play.table;

import a2g.sidecar.play.decision.Prompt;
import a2g.sidecar.play.limits.Stake;
import a2g.sidecar.play.limits.price.Price;
import a2g.sidecar.play.table.Submission.Stage;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A table in the resume state, as parts that are each written only when they change: the round, the request, the turn, each
 * action, each idempotency key, each recent decision and each past turn. Formats 1 and 2 had the round and the turn inside the
 * seat's record, and format 1 the actions and the recent decisions too. A field at its usual value is left out.
 */
public final class SavedTable {
    private SavedTable() {}

    /** Gives a part's record by its name, once, or null. */
    public interface Parts {
        @Nullable
        JsonNode take(String name);
    }

    /** The round's part, as a value that is cheap to compare. */
    private record RoundPart(
            ObjectNode stake,
            String id,
            @Nullable String lastId,
            boolean underWay,
            boolean acted,
            boolean hasBegun,
            int timeouts) {

        static RoundPart of(Table table) {
            Round round = table.round;
            return new RoundPart(
                    round.stake.save(),
                    round.id(),
                    table.lastRoundId,
                    round.underWay,
                    round.acted,
                    round.hasBegun,
                    table.timeoutsInARow);
        }

        JsonNode record() {
            ObjectNode saved = Json.object()
                    .setAll(stake)
                    .put("inRound", underWay)
                    .put("round", id)
                    .put("lastRound", lastId);
            flag(saved, "acted", acted);
            flag(saved, "idle", !hasBegun);
            return timeouts == 0 ? saved : saved.put("timeouts", timeouts);
        }
    }

    /** Adds to the commit what has changed since the last one. */
    public static void save(Table table, SavedParts parts, ObjectNode commit, Time time) {
        Turn turn = table.turn;
        Decision decision = turn == null ? null : turn.decision();
        List<JsonNode> actions = new ArrayList<>(1);
        for (Submission action : turn == null ? List.<Submission>of() : turn.delivery.submissions) {
            actions.add(action.saved == null ? save(action) : action.saved);
        }
        List<JsonNode> keys = new ArrayList<>(0);
        for (Posting posting : decision == null ? List.<Posting>of() : keys(decision.receipts)) {
            keys.add(posting.saved == null ? save(posting) : posting.saved);
        }
        parts.save(commit, "round", RoundPart.of(table), RoundPart::record);
        parts.save(
                commit,
                "request",
                turn == null ? null : turn.prompt.key(),
                key -> save(Objects.requireNonNull(turn).prompt));
        parts.save(commit, "turn", turn == null ? null : TurnPart.of(turn), part -> part.record(time));
        parts.saveEach(commit, "action", actions);
        parts.saveEach(commit, "key", keys);
        parts.saveLatest(commit, "recent", table.recentReceipts, saved -> saved);
        parts.saveLatest(
                commit,
                "past",
                table.pastTurns,
                past -> Json.array().add(past.requestKey()).add(past.messages()));
    }

    private static JsonNode save(Prompt prompt) {
        return Json.object()
                .put("key", prompt.key())
                .put("window", prompt.window())
                .put("timeoutNanos", prompt.timeout())
                .put("sentAt", prompt.sentAtMillis())
                .set("state", prompt.state())
                .set("offers", prompt.offers());
    }

    /** The turn's part, as a value that is cheap to compare. */
    private record TurnPart(
            long askedAt,
            int messages,
            boolean due,
            @Nullable CloseReason closing,
            @Nullable Failure rejection,
            int askedAgain,
            @Nullable ReceiptsPart decision) {

        static TurnPart of(Turn turn) {
            Decision decision = turn.decision();
            Failure rejection = decision == null ? null : decision.rejection;
            return new TurnPart(
                    turn.askedAt(),
                    turn.delivery.messagesMade,
                    turn.state() instanceof Turn.Due,
                    turn.state() instanceof Turn.Closing closing ? closing.reason() : null,
                    turn.state() instanceof Turn.Due due ? due.rejection() : rejection,
                    turn.askedAgain(),
                    decision == null ? null : ReceiptsPart.of(decision.receipts));
        }

        JsonNode record(Time time) {
            ObjectNode saved =
                    Json.object().put("askedAt", time.toWallMillis(askedAt)).put("messages", messages);
            flag(saved, "due", due);
            if (closing != null) {
                saved.put("closing", closing.name());
            }
            if (rejection != null) {
                saved.put("askedAgain", askedAgain).set("rejection", save(rejection));
            }
            return decision == null ? saved : saved.set("decision", decision.record());
        }
    }

    /** A decision's receipts without their keys. */
    private record ReceiptsPart(
            String id,
            @Nullable CloseReason reason,
            @Nullable Long answer) {

        static ReceiptsPart of(Receipts receipts) {
            Posting answer = receipts.answer;
            return new ReceiptsPart(
                    receipts.decisionId,
                    receipts.reason,
                    answer == null || answer.wasHeldBack() ? null : answer.fingerprint);
        }

        ObjectNode record() {
            ObjectNode saved = Json.object().put("id", id);
            if (reason != null) {
                saved.put("reason", reason.name());
            }
            return answer == null ? saved : saved.put("answer", answer);
        }
    }

    /** Fills a new table, and publishes nothing. Gives the receipts of its closed decisions. */
    public static List<Receipts> restore(Table table, JsonNode seat, Parts parts, Time time) {
        JsonNode round = Objects.requireNonNullElse(parts.take("round"), seat);
        table.round = new Round(Stake.restore(table.id(), round.path("round").asString(table.round.id()), round));
        table.lastRoundId = Json.string(round.get("lastRound"));
        table.hasSpoken = true;
        table.timeoutsInARow = round.path("timeouts").asInt(0);
        table.round.hasBegun = !round.has("idle");
        table.round.acted = round.has("acted");
        table.round.underWay = round.required("inRound").booleanValue();

        // Format 2 had each of these two series as one part, and the past turns newest first.
        List<JsonNode> past = new ArrayList<>(
                Objects.requireNonNullElse(parts.take("past"), Json.array()).values());
        Collections.reverse(past);
        past.addAll(SavedParts.readLatest(parts, "past", Table.REMEMBERED_TURNS));
        past.forEach(turn -> table.rememberTurn(
                turn.required(0).stringValue(), turn.required(1).intValue()));
        List<Receipts> closed = new ArrayList<>();
        Stream.concat(
                        Objects.requireNonNullElse(parts.take("recent"), seat.path("recent"))
                                .valueStream(),
                        SavedParts.readLatest(parts, "recent", Table.REMEMBERED_DECISIONS).stream())
                .forEach(receipts -> closed.add(receipts(receipts)));
        closed.forEach(table::remember);

        JsonNode request = parts.take("request");
        if (request != null) {
            JsonNode saved = Objects.requireNonNullElse(parts.take("turn"), seat);
            long age = Time.span(saved.required("askedAt").longValue(), time.wallMillis());
            Turn turn = new Turn(table, prompt(request), time.now() - age, false);
            table.turn = turn;
            table.lastTimeout = turn.prompt.timeout();
            table.gameState(turn.prompt.state());
            restore(turn, saved, parts, closed);
        }
        return closed;
    }

    /** An action that was being written may have left, so its decision closes now as it then would have. */
    public static void resume(Table table) {
        table.exposure.resume(table.round.stake);
        if (table.turn != null
                && table.turn.state() instanceof Turn.Closing closing
                && closing.action().hasLeft()) {
            closing.action().attempts--;
            table.turn.sent(closing.action());
        }
        table.disconnected();
    }

    private static void restore(Turn turn, JsonNode saved, Parts parts, List<Receipts> closed) {
        Failure rejection = failure(saved.get("rejection"));
        Receipts receipts = saved.has("decision") ? receipts(saved.path("decision")) : null;
        List<Submission> actions = turn.delivery.submissions;
        turn.delivery.messagesMade = saved.path("messages").asInt(0);
        List<JsonNode> savedActions = numbered("action.", parts, saved.path("actions"));
        Map<Integer, Posting> postings = new HashMap<>();
        if (receipts != null && receipts.answer != null) {
            postings.put(savedActions.size(), receipts.answer);
        }
        for (JsonNode action : savedActions) {
            int number = actions.size() + 1;
            Posting posting = postings.computeIfAbsent(action.path("with").asInt(number), first -> Posting.unasked());
            actions.add(submission(turn.table, action, number, posting));
        }
        Turn.State state = new Turn.Closed(null);
        if (receipts != null) {
            numbered("key.", parts, Json.array())
                    .forEach(key -> receipts.remember(posting(key.required(2).stringValue(), key)));
            Decision decision = new Decision(turn, receipts, rejection, turn.askedAt());
            if (receipts.reason != null) {
                closed.add(receipts);
                state = new Turn.Closed(decision);
            } else if (saved.has("closing") || receipts.answer != null) {

                CloseReason reason = CloseReason.valueOf(saved.path("closing").asString("ANSWERED"));
                state = new Turn.Closing(decision, reason, actions.get(actions.size() - 1));
            } else {
                state = new Turn.Open(decision);
            }
        }
        turn.restore(
                saved.has("due") ? new Turn.Due(rejection, false) : state,
                saved.path("askedAgain").asInt(0));
    }

    private static List<JsonNode> numbered(String prefix, Parts parts, JsonNode inFormat1) {
        List<JsonNode> all = new ArrayList<>(inFormat1.values());
        for (JsonNode next; (next = parts.take(prefix + (all.size() + 1))) != null; ) {
            all.add(next);
        }
        return all;
    }

    private static Prompt prompt(JsonNode saved) {
        JsonNode sentAt = saved.required("sentAt");
        return new Prompt(
                saved.required("key").stringValue(),
                saved.required("window").booleanValue(),
                saved.required("timeoutNanos").longValue(),
                sentAt.isNull() ? null : sentAt.longValue(),
                Json.encoded(saved.required("state")),
                saved.required("offers"));
    }

    static ObjectNode save(Receipts receipts) {
        ObjectNode saved = ReceiptsPart.of(receipts).record();
        for (Posting posting : keys(receipts)) {
            saved.withObjectProperty("keys")
                    .putArray(posting.key)
                    .add(posting.fingerprint)
                    .add(posting.receipt().name());
        }
        return saved;
    }

    private static List<Posting> keys(Receipts receipts) {
        return receipts.keyed.isEmpty()
                ? List.of()
                : receipts.keyed.values().stream()
                        .filter(posting -> !posting.wasRefused())
                        .toList();
    }

    private static JsonNode save(Posting posting) {
        posting.saved = Json.array()
                .add(posting.fingerprint)
                .add(posting.receipt().name())
                .add(posting.key);
        return posting.saved;
    }

    private static Receipts receipts(JsonNode saved) {
        Receipts receipts = new Receipts(saved.required("id").stringValue());
        receipts.reason =
                saved.has("reason") ? CloseReason.valueOf(saved.path("reason").stringValue()) : null;
        if (saved.has("answer")) {
            receipts.answer = new Posting(saved.path("answer").longValue(), null);
            receipts.answer.delivered(Receipt.QUEUED);
        }
        saved.path("keys").forEachEntry((key, reply) -> receipts.remember(posting(key, reply)));
        return receipts;
    }

    private static Posting posting(String key, JsonNode saved) {
        Posting posting = new Posting(saved.required(0).longValue(), key);
        posting.delivered(Receipt.valueOf(saved.required(1).stringValue()));
        return posting;
    }

    private static JsonNode save(Submission action) {
        Price price = action.checked.price();
        boolean recording = action.isRecording();
        ObjectNode saved = Json.object()
                .put("decisionId", action.decisionId)
                .set("action", action.action())
                .set("payload", action.payload())
                .put("stake", price.amount())
                .put("stage", (recording ? Stage.SENT : action.stage).name())
                .put("messageId", action.messageId)
                .put("attempts", action.attempts + (recording ? 1 : 0));
        if (action.posting.firstAction != action.number) {
            saved.put("with", action.posting.firstAction);
        }
        if (action.note() != null) {
            saved.set("note", action.note());
        }
        if (price.basis() != Price.Basis.STATED) {
            saved.put("basis", price.basis().name());
        }
        flag(saved, "automatic", action.automatic);
        flag(saved, "inDoubt", action.everInDoubt);
        action.saved = action.setback == null || recording ? saved : saved.set("setback", save(action.setback));
        return saved;
    }

    private static Submission submission(Table table, JsonNode saved, int number, Posting posting) {
        ObjectNode action = (ObjectNode) saved.required("action");
        // Formats 1 and 2 had two bases for a price that could not be told.
        String basis = saved.path("basis").asString(saved.has("uncountable") ? "NOT_A_NUMBER" : "STATED");
        Price price = new Price(
                action.required("action").stringValue(),
                saved.required("stake").decimalValue(),
                basis.startsWith("NO") ? Price.Basis.WHOLE_SEAT : Price.Basis.valueOf(basis));
        Submission submission = new Submission(
                table,
                saved.required("decisionId").stringValue(),
                number,
                new Submission.Checked(
                        action,
                        saved.required("payload"),
                        price,
                        saved.has("note") ? Json.encoded(saved.path("note")) : null),
                posting,
                saved.has("automatic"));
        submission.messageId = saved.required("messageId").stringValue();
        submission.attempts = saved.required("attempts").intValue();
        Stage stage = Stage.valueOf(saved.required("stage").stringValue());
        // Format 1 had no FAILED.
        submission.stage = stage == Stage.SETTLED && submission.attempts == 0 ? Stage.FAILED : stage;
        submission.inHistory = submission.attempts > 0;
        submission.everInDoubt = saved.has("inDoubt");
        submission.setback = failure(saved.get("setback"));
        return submission;
    }

    private static ObjectNode save(Failure failure) {
        return Json.object().put("code", failure.code()).put("message", failure.message());
    }

    private static @Nullable Failure failure(@Nullable JsonNode saved) {
        return saved == null
                ? null
                : new Failure(
                        saved.required("code").stringValue(),
                        saved.required("message").stringValue(),
                        null);
    }

    private static void flag(ObjectNode saved, String name, boolean value) {
        if (value) {
            saved.put(name, true);
        }
    }
}
