package a2g.sidecar.table;

import a2g.sidecar.json.Json;
import a2g.sidecar.limits.Spend;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.ServerMessage.Failure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A table in the resume state. Its request is a record of its own, since that is large and does not change. A field at
 * its usual value is left out.
 */
public final class SavedTable {
    private SavedTable() {}

    public static @Nullable Prompt prompt(Table table) {
        return table.turn == null ? null : table.turn.prompt;
    }

    public static ObjectNode save(Prompt prompt) {
        return Json.object()
                .put("key", prompt.key())
                .put("window", prompt.window())
                .put("timeoutNanos", prompt.timeout())
                .put("sentAt", prompt.sentAtMillis())
                .set("state", prompt.state())
                .set("offers", prompt.offers());
    }

    public static ObjectNode save(Table table, Time time) {
        ObjectNode saved = Json.object().put("staked", table.staked).put("inRound", table.inRound);
        saved.putArray("recent").addAll(table.recentReplies);
        Turn turn = table.turn;
        if (turn != null) {
            saved.put("askedAt", time.toWallMillis(turn.askedAt));
            flag(saved, "due", turn.due);
            if (turn.rejection != null) {
                saved.put("askedAgain", turn.askedAgain).set("rejection", save(turn.rejection));
            }
            if (turn.decision != null) {
                saved.set("decision", save(turn.decision.replies));
            }
            if (!turn.delivery.isEmpty()) {
                ArrayNode actions =
                        saved.put("messages", turn.delivery.messagesMade).putArray("actions");
                turn.delivery.submissions.forEach(action -> actions.add(save(action)));
            }
        }
        return saved;
    }

    /** Fills a new table, with its link down. Gives the replies of its closed decisions. */
    public static List<Replies> restore(Table table, JsonNode saved, @Nullable JsonNode request, Time time) {
        table.staked = saved.required("staked").decimalValue();
        table.inRound = saved.required("inRound").booleanValue();
        List<Replies> closed = new ArrayList<>();
        saved.required("recent").forEach(replies -> closed.add(replies(replies)));
        closed.forEach(table::remember);
        if (request != null) {
            long age = Time.span(saved.required("askedAt").longValue(), time.wallMillis());
            Turn turn = new Turn(table, prompt(request), time.now() - age);
            table.turn = turn;
            table.gameState(turn.prompt.state());
            turn.due = saved.has("due");
            turn.askedAgain = saved.path("askedAgain").asInt(0);
            turn.rejection = failure(saved.get("rejection"));
            turn.delivery.messagesMade = saved.path("messages").asInt(0);
            for (JsonNode action : saved.path("actions")) {
                turn.delivery.submissions.add(submission(table, action, turn.delivery.submissions.size() + 1));
            }
            if (saved.has("decision")) {
                turn.decision = new Decision(turn, replies(saved.path("decision")), turn.rejection, turn.askedAt);
                if (!turn.decision.isOpen()) {
                    closed.add(turn.decision.replies);
                }
            }
        }
        table.linkDown();
        return closed;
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

    static ObjectNode save(Replies replies) {
        ObjectNode saved = Json.object().put("id", replies.decisionId);
        if (replies.reason != null) {
            saved.put("reason", replies.reason.name());
        }
        if (replies.answer != null) {
            saved.put("answer", replies.answer);
        }
        if (!replies.keyed.isEmpty()) {
            ObjectNode keys = saved.putObject("keys");
            replies.keyed.forEach((key, reply) -> keys.putArray(key)
                    .add(reply.fingerprint())
                    .add(reply.receipt().name()));
        }
        return saved;
    }

    private static Replies replies(JsonNode saved) {
        Replies replies = new Replies(saved.required("id").stringValue());
        replies.reason =
                saved.has("reason") ? CloseReason.valueOf(saved.path("reason").stringValue()) : null;
        replies.answer = saved.has("answer") ? saved.path("answer").longValue() : null;
        saved.path("keys")
                .forEachEntry((key, reply) -> replies.remember(
                        key,
                        new Replies.Keyed(
                                reply.required(0).longValue(),
                                Receipt.valueOf(reply.required(1).stringValue()))));
        return replies;
    }

    private static ObjectNode save(Submission action) {
        Spend spend = action.checked.spend();
        ObjectNode saved = Json.object()
                .put("decisionId", action.decisionId)
                .set("action", action.action())
                .set("payload", action.payload())
                .put("stake", spend.stake())
                .put("stage", action.stage.name())
                .put("messageId", action.messageId)
                .put("attempts", action.attempts);
        flag(saved, "uncountable", !spend.countable());
        flag(saved, "plainDefault", spend.plainDefault());
        flag(saved, "automatic", action.automatic);
        flag(saved, "inDoubt", action.everInDoubt);
        return action.setback == null ? saved : saved.set("setback", save(action.setback));
    }

    private static Submission submission(Table table, JsonNode saved, int number) {
        ObjectNode action = (ObjectNode) saved.required("action");
        Spend spend = new Spend(
                action.required("action").stringValue(),
                saved.required("stake").decimalValue(),
                !saved.has("uncountable"),
                saved.has("plainDefault"));
        Submission submission = new Submission(
                table,
                saved.required("decisionId").stringValue(),
                number,
                new Submission.Checked(action, saved.required("payload"), spend),
                saved.has("automatic"));
        submission.stage = Submission.Stage.valueOf(saved.required("stage").stringValue());
        submission.messageId = saved.required("messageId").stringValue();
        submission.attempts = saved.required("attempts").intValue();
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
