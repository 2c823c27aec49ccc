package a2g.sidecar.play.runtime.seating;

import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.play.runtime.connection.Ids;
import a2g.sidecar.play.table.CloseReason;
import a2g.sidecar.play.table.Decision;
import a2g.sidecar.play.table.Receipts;
import a2g.sidecar.play.table.Submission;
import a2g.sidecar.play.table.Table;
import a2g.sidecar.play.table.TableEffects;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.EventLog;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.memory.Recent;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Decisions by their id, and the events of their lives. */
public final class Decisions implements TableEffects {
    private static final int REMEMBERED_CLOSED = 10_000;

    private final Ids ids;
    private final EventLog events;
    private final Refusals refusals;
    private final Time time;
    private final Map<String, Decision> open = new LinkedHashMap<>();
    private final Map<String, Decision> openByTable = new HashMap<>();
    private final Recent<Closed> closed = new Recent<>(REMEMBERED_CLOSED, ended -> ended.receipts.weight());

    /** The round is unknown for a decision from before a restart. */
    private record Closed(
            Receipts receipts, String tableId, @Nullable String roundId) {}

    public Decisions(Ids ids, EventLog events, Refusals refusals, Time time) {
        this.refusals = refusals;

        this.ids = ids;
        this.events = events;
        this.time = time;
    }

    public @Nullable Decision get(String decisionId) {
        return open.get(decisionId);
    }

    public Decision require(String decisionId) {
        Decision decision = open.get(decisionId);
        if (decision == null) {
            throw requireClosed(decisionId).closedProblem();
        }
        return decision;
    }

    public int count() {
        return open.size();
    }

    /** The open ones, nearest deadline first. */
    public Stream<Decision> byDeadline(@Nullable String tableId) {
        return at(tableId).sorted(Comparator.comparingLong(Decision::deadline));
    }

    public @Nullable Decision next(@Nullable String tableId) {
        return at(tableId)
                .filter(Decision::needsAnswer)
                .min(Comparator.comparingLong(Decision::deadline))
                .orElse(null);
    }

    public ObjectNode view(Decision decision) {
        return decision.view(time);
    }

    void restore(Table table, Iterable<Receipts> ended) {
        Decision stillOpen = table.openDecision();
        if (stillOpen != null) {
            add(stillOpen);
        }
        ended.forEach(receipts -> closed.put(receipts.decisionId(), new Closed(receipts, table.id(), null)));
    }

    @Override
    public void refused(String decisionId, Answer answer, Problem refusal) {
        Decision decision = open.get(decisionId);
        Closed about = decision == null
                ? closed.get(decisionId)
                : new Closed(decision.receipts(), decision.table().id(), decision.roundId());
        if (about != null) {

            ObjectNode data = Json.object()
                    .put("decisionId", decisionId)
                    .put("tableId", about.tableId)
                    .put("roundId", about.roundId)
                    .set(
                            "action",
                            answer.isArray()
                                    ? Json.array().addAll(answer.actions())
                                    : answer.actions().get(0));
            refusals.record(data, refusal, answer.notes().get(0));
        }
    }

    @Override
    public String newRoundId() {
        return ids.unique();
    }

    @Override
    public String newDecisionId() {
        return ids.unique();
    }

    @Override
    public void recorded(Submission action) {
        Decision decision = open.get(action.decisionId());
        long timeLeft = decision == null || action.isAutomatic() ? -1 : decision.deadline() - time.now();
        if (action.price().signum() > 0) {
            refusals.passed();
        }
        record(action.hasLeft() ? Kind.ACTION_RESENT : Kind.ACTION, action, timeLeft);
    }

    @Override
    public void unconfirmed(Submission action) {
        record(Kind.ACTION_UNCONFIRMED, action, -1);
    }

    @Override
    public void failed(Submission action, String code, String message) {
        events.publish(new Event(
                        action.wasRefused() ? Kind.ACTION_HELD_BACK : Kind.ACTION_FAILED,
                        describe(action).put("code", code).put("message", message))
                .withHistory(money(action)));
    }

    @Override
    public void opened(Decision decision) {
        add(decision);
        events.publish(new Event(Kind.DECISION, view(decision), decision.table().gameType(), -1));
    }

    @Override
    public void closed(Decision decision, CloseReason reason, @Nullable ObjectNode action) {
        open.remove(decision.id());
        openByTable.remove(decision.table().id());
        closed.put(
                decision.id(), new Closed(decision.receipts(), decision.table().id(), decision.roundId()));
        ObjectNode data = Json.object()
                .put("decisionId", decision.id())
                .put("tableId", decision.table().id())
                .put("roundId", decision.roundId())
                .put("reason", reason.label())
                .set("action", action);
        long wasOpen = time.now() - decision.openedAt();
        events.publish(new Event(Kind.DECISION_CLOSED, data, decision.table().gameType(), wasOpen)
                .withHistory(Json.object().set("note", decision.passNote())));
    }

    private Stream<Decision> at(@Nullable String tableId) {
        if (tableId == null) {
            return open.values().stream();
        }
        return Stream.ofNullable(openByTable.get(tableId));
    }

    private void add(Decision decision) {
        open.put(decision.id(), decision);
        openByTable.put(decision.table().id(), decision);
    }

    Receipts requireClosed(String decisionId) {
        Closed ended = closed.get(decisionId);
        if (ended == null) {
            throw new Problem(
                    Code.DECISION_NOT_FOUND,
                    "No decision has the id '%s', or it ended long ago. GET /v1/decisions lists the open ones."
                            .formatted(Text.oneLine(decisionId)));
        }
        return ended.receipts;
    }

    private void record(Kind kind, Submission action, long timeLeft) {
        ObjectNode data = describe(action).put("automatic", action.isAutomatic());
        events.publish(new Event(kind, data, action.table().gameType(), timeLeft)
                .withHistory(money(action).set("note", action.note())));
    }

    /** Each entry has the round's whole stake, so that the books need no earlier one. */
    private static ObjectNode money(Submission action) {
        return Json.object()
                .put("price", action.price())
                .put("staked", action.round().staked());
    }

    private static ObjectNode describe(Submission action) {
        return Json.object()
                .put("decisionId", action.decisionId())
                .put("tableId", action.table().id())
                .put("roundId", action.round().id())
                .put("actionId", action.actionId())
                .set("action", action.action());
    }
}
