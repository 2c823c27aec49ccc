package a2g.sidecar.runtime;

import a2g.sidecar.events.Event;
import a2g.sidecar.events.Kind;
import a2g.sidecar.json.Json;
import a2g.sidecar.json.Text;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.table.Answer;
import a2g.sidecar.table.CloseReason;
import a2g.sidecar.table.Decision;
import a2g.sidecar.table.Receipt;
import a2g.sidecar.table.Receipts;
import a2g.sidecar.table.Submission;
import a2g.sidecar.table.TableEffects;
import a2g.sidecar.time.Timestamps;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Decisions by their id, and the events of their lives. */
final class Decisions implements TableEffects {
    private static final int REMEMBERED_CLOSED = 10_000;

    private final Engine engine;
    private final Map<String, Decision> open = new LinkedHashMap<>();
    private final Recent<Receipts> closed = new Recent<>(REMEMBERED_CLOSED, Receipts::weight);
    private final Timestamps deadlines = new Timestamps();

    Decisions(Engine engine) {
        this.engine = engine;
    }

    CompletableFuture<Receipt> answer(String decisionId, Answer answer) {
        Decision decision = open.get(decisionId);
        if (decision == null) {
            return requireClosed(decisionId).answerLate(answer);
        }
        try {
            return decision.table().answer(decision, answer, engine.time.now());
        } finally {
            engine.seats.changed(decision.table());
        }
    }

    CompletableFuture<CloseReason> pass(String decisionId) {
        Decision decision = open.get(decisionId);
        if (decision == null) {
            return requireClosed(decisionId).passLate();
        }
        try {
            return decision.table().pass(decision, engine.time.now());
        } finally {
            engine.seats.changed(decision.table());
        }
    }

    @Nullable
    Decision get(String decisionId) {
        return open.get(decisionId);
    }

    Decision require(String decisionId) {
        Decision decision = open.get(decisionId);
        if (decision == null) {
            throw requireClosed(decisionId).closedProblem();
        }
        return decision;
    }

    int count() {
        return open.size();
    }

    /** The open ones, nearest deadline first. */
    Stream<Decision> byDeadline(@Nullable String tableId) {
        return at(tableId).sorted(Comparator.comparingLong(Decision::deadline));
    }

    @Nullable
    Decision next(@Nullable String tableId) {
        return at(tableId)
                .filter(Decision::needsAnswer)
                .min(Comparator.comparingLong(Decision::deadline))
                .orElse(null);
    }

    ObjectNode view(Decision decision) {
        return decision.view(engine.time, deadlines);
    }

    void restore(@Nullable Decision stillOpen, Iterable<Receipts> ended) {
        if (stillOpen != null) {
            open.put(stillOpen.id(), stillOpen);
        }
        ended.forEach(receipts -> closed.put(receipts.decisionId(), receipts));
    }

    @Override
    public String newDecisionId() {
        return engine.ids.unique();
    }

    @Override
    public String messageId(String tableId, String requestKey, int number) {
        return engine.ids.messageId(number + " " + tableId.length() + " " + tableId + requestKey);
    }

    @Override
    public void transmit(Submission action, boolean news) {
        engine.outbox.send(action);
        Decision decision = open.get(action.decisionId());
        long timeLeft = decision == null || action.isAutomatic() ? -1 : decision.deadline() - engine.time.now();
        if (news) {
            record(action.hasLeft() ? Kind.ACTION_RESENT : Kind.ACTION, action, timeLeft);
        }
    }

    @Override
    public void unconfirmed(Submission action) {
        record(Kind.ACTION_UNCONFIRMED, action, -1);
    }

    @Override
    public void failed(Submission action, String code, String message) {
        engine.events.publish(new Event(
                action.wasRefused() ? Kind.ACTION_HELD_BACK : Kind.ACTION_FAILED,
                describe(action).put("code", code).put("message", message)));
    }

    @Override
    public void opened(Decision decision) {
        open.put(decision.id(), decision);
        engine.events.publish(
                new Event(Kind.DECISION, view(decision), decision.table().gameType(), -1));
    }

    @Override
    public void closed(Decision decision, CloseReason reason, @Nullable ObjectNode action) {
        open.remove(decision.id());
        closed.put(decision.id(), decision.receipts());
        ObjectNode data = Json.object()
                .put("decisionId", decision.id())
                .put("tableId", decision.table().id())
                .put("reason", reason.label())
                .set("action", action);
        long wasOpen = engine.time.now() - decision.openedAt();
        engine.events.publish(
                new Event(Kind.DECISION_CLOSED, data, decision.table().gameType(), wasOpen));
    }

    private Stream<Decision> at(@Nullable String tableId) {
        if (tableId == null) {
            return open.values().stream();
        }
        Seat seat = engine.seats.get(tableId);
        return Stream.ofNullable(seat == null ? null : seat.table.openDecision());
    }

    private Receipts requireClosed(String decisionId) {
        Receipts receipts = closed.get(decisionId);
        if (receipts == null) {
            throw new Problem(
                    Code.DECISION_NOT_FOUND,
                    "No decision has the id '%s', or it ended long ago. GET /v1/decisions lists the open ones."
                            .formatted(Text.oneLine(decisionId)));
        }
        return receipts;
    }

    private void record(Kind kind, Submission action, long timeLeft) {
        ObjectNode data = describe(action).put("automatic", action.isAutomatic());
        engine.events.publish(new Event(kind, data, action.table().gameType(), timeLeft));
    }

    private static ObjectNode describe(Submission action) {
        return Json.object()
                .put("decisionId", action.decisionId())
                .put("tableId", action.table().id())
                .put("actionId", action.actionId())
                .set("action", action.action());
    }
}
