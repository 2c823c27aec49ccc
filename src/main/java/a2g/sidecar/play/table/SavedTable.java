package a2g.sidecar.play.table;

import a2g.sidecar.play.decision.Prompt;
import a2g.sidecar.play.limits.Stake;
import a2g.sidecar.play.limits.price.Price;
import a2g.sidecar.play.table.Submission.Stage;
import a2g.sidecar.play.table.Table.PastTurn;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A table in the resume state: a small record, and parts that are each written only when they change. The parts are the
 * request, each action, each idempotency key, the recent decisions, and the past turns. Format 1 had all but the request
 * inside the record, so they are looked for there too. A field at its usual value is left out.
 */
public final class SavedTable {
    private SavedTable() {}

    /** Gives a part's record by its name, once, or null. */
    public interface Parts {
        @Nullable
        JsonNode take(String name);
    }

    /** A part that is the same object as last time is unchanged. */
    public static Map<String, Object> parts(Table table) {
        Map<String, Object> parts = new LinkedHashMap<>();
        parts.put("past", table.pastTurns);
        parts.put("recent", table.recentReceipts);
        Turn turn = table.turn;
        if (turn != null) {
            parts.put("request", turn.prompt);
            for (Submission action : turn.delivery.submissions) {
                parts.put("action." + action.number, action.saved == null ? save(action) : action.saved);
            }
            Decision decision = turn.decision();
            int number = 0;
            for (Posting posting : decision == null ? List.<Posting>of() : keys(decision.receipts)) {
                parts.put("key." + ++number, posting.saved == null ? save(posting) : posting.saved);
            }
        }
        return parts;
    }

    /** The record of one of the {@link #parts}. */
    public static JsonNode record(Object part) {
        if (part instanceof Prompt prompt) {
            return Json.object()
                    .put("key", prompt.key())
                    .put("window", prompt.window())
                    .put("timeoutNanos", prompt.timeout())
                    .put("sentAt", prompt.sentAtMillis())
                    .set("state", prompt.state())
                    .set("offers", prompt.offers());
        }
        if (part instanceof List<?> turns) {
            ArrayNode saved = Json.array();
            turns.stream()
                    .map(PastTurn.class::cast)
                    .forEach(past -> saved.addArray().add(past.requestKey()).add(past.messages()));
            return saved;
        }
        return (JsonNode) part;
    }

    public static ObjectNode save(Table table, Time time) {
        ObjectNode saved = table.round
                .stake
                .save()
                .put("inRound", table.round.underWay)
                .put("round", table.round.id())
                .put("lastRound", table.lastRoundId);
        if (table.timeoutsInARow > 0) {
            saved.put("timeouts", table.timeoutsInARow);
        }
        flag(saved, "acted", table.round.acted);
        flag(saved, "idle", !table.round.hasBegun);

        Turn turn = table.turn;
        if (turn == null) {
            return saved;
        }
        saved.put("askedAt", time.toWallMillis(turn.askedAt())).put("messages", turn.delivery.messagesMade);
        Decision decision = turn.decision();
        Failure rejection = decision == null ? null : decision.rejection;
        if (turn.state() instanceof Turn.Due due) {
            saved.put("due", true);
            rejection = due.rejection();
        } else if (turn.state() instanceof Turn.Closing closing) {
            saved.put("closing", closing.reason().name());
        }
        if (rejection != null) {
            saved.put("askedAgain", turn.askedAgain()).set("rejection", save(rejection));
        }
        return decision == null ? saved : saved.set("decision", saveWithoutKeys(decision.receipts));
    }

    /** Fills a new table, and publishes nothing. Gives the receipts of its closed decisions. */
    public static List<Receipts> restore(Table table, JsonNode saved, Parts parts, Time time) {
        table.round = new Round(Stake.restore(table.id(), saved.path("round").asString(table.round.id()), saved));
        table.lastRoundId = Json.string(saved.get("lastRound"));
        table.hasSpoken = true;
        table.timeoutsInARow = saved.path("timeouts").asInt(0);
        table.round.hasBegun = !saved.has("idle");
        table.round.acted = saved.has("acted");
        table.round.underWay = saved.required("inRound").booleanValue();
        table.pastTurns = Objects.requireNonNullElse(parts.take("past"), Json.array())
                .valueStream()
                .map(past -> new PastTurn(
                        past.required(0).stringValue(), past.required(1).intValue()))
                .toList();
        List<Receipts> closed = new ArrayList<>();
        Objects.requireNonNullElse(parts.take("recent"), saved.path("recent"))
                .forEach(receipts -> closed.add(receipts(receipts)));
        closed.forEach(table::remember);
        JsonNode request = parts.take("request");
        if (request != null) {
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
        ObjectNode saved = saveWithoutKeys(receipts);
        for (Posting posting : keys(receipts)) {
            saved.withObjectProperty("keys")
                    .putArray(posting.key)
                    .add(posting.fingerprint)
                    .add(posting.receipt().name());
        }
        return saved;
    }

    private static ObjectNode saveWithoutKeys(Receipts receipts) {
        ObjectNode saved = Json.object().put("id", receipts.decisionId);
        if (receipts.reason != null) {
            saved.put("reason", receipts.reason.name());
        }
        return receipts.answer == null || receipts.answer.wasHeldBack()
                ? saved
                : saved.put("answer", receipts.answer.fingerprint);
    }

    private static List<Posting> keys(Receipts receipts) {
        return receipts.keyed.values().stream()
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
