package a2g.sidecar.play.table;

import static a2g.sidecar.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.play.decision.Prompt;
import a2g.sidecar.play.limits.SpendingLimits;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.testing.Limits;
import a2g.sidecar.testing.ScriptedServer;
import a2g.sidecar.testing.StillTime;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A table with a hand-moved clock, and a record of its effects. Like the runtime, it advances after each step. */
final class TableFixture implements TableEffects, ActionOutbox {
    static final long TIMEOUT = 10 * Time.SECOND;
    static final long DEADLINE = 8 * Time.SECOND;
    static final long LAST_CALL = 9500 * Time.MILLISECOND;
    static final String CLIMB = "{'action':'climb','amount':10}";
    static final String WAGER = "{'action':'wager','colour':'red','amount':5}";

    private static final GameSpec SPEC = spec();

    final StillTime time = new StillTime();
    final SpendingLimits limits = new SpendingLimits(Limits.of(), false, new StillTime());
    final Table table = new Table("t", SPEC, limits, this, this);

    /** What the agent has been told, in order. */
    final List<String> events = new ArrayList<>();

    /** Each frame that left, as its message id and its action's name. */
    final List<String> frames = new ArrayList<>();

    private final Set<Submission> outbox = new LinkedHashSet<>();
    private boolean live = true;
    private int requests;
    private int decisions;
    private int rounds;

    /** Requests are named r1, r2 and so on. This one offers the default, "land". */
    void turn() {
        request(false, false, "[{'type':'land'},{'type':'climb'}]");
    }

    void turnWithoutDefault() {
        request(false, false, "[{'type':'climb'}]");
    }

    void missedTurn() {
        request(false, true, "[{'type':'land'},{'type':'climb'}]");
    }

    void window() {
        request(true, false, "[{'type':'wager'}]");
    }

    void windowWithDefault() {
        request(true, false, "[{'type':'land'},{'type':'wager'}]");
    }

    Decision decision() {
        return Objects.requireNonNull(table.openDecision(), "No decision is open");
    }

    CompletableFuture<Receipt> answer(String body) {
        return answer(body, null);
    }

    CompletableFuture<Receipt> answer(String body, @Nullable String key) {
        return decision().turn().answer(decision(), Answer.of(json(body), key), time.now());
    }

    CompletableFuture<CloseReason> pass() {
        return decision().turn().pass(decision(), null, time.now());
    }

    /** The turn's latest action. */
    Submission action() {
        List<Submission> actions = Objects.requireNonNull(table.turn).delivery.submissions;
        return actions.get(actions.size() - 1);
    }

    Submission answerAndSend(String body) {
        assertThat(answer(body)).isNotDone();
        send();
        return action();
    }

    /** The disk is written and the socket read: what is still allowed leaves. */
    void send() {
        advance();
        for (Submission action : outbox) {
            if (action.isRecording()) {
                frames.add(action.messageId() + " " + name(action.action()));
                action.turn().sent(action);
            }
        }
        outbox.clear();
        advance();
    }

    void error(String code, @Nullable String relatedMessageId) {
        table.refused(new Failure(code, "No.", relatedMessageId), time.now());
        advance();
    }

    void drop() {
        live = false;
        outbox.clear();
        table.disconnected();
        advance();
    }

    void resume() {
        live = true;
        advance();
    }

    void at(long moment) {
        time.pass(moment - time.now());
        advance();
    }

    void advance() {
        table.advance(live, time.now());
    }

    /** The turn's state by its name in {@link Turn}. A table forgets a turn that is over. */
    String state() {
        return table.turn == null ? "Over" : table.turn.state().getClass().getSimpleName();
    }

    /** The problem document with which a reply failed. */
    static JsonNode problem(CompletableFuture<?> reply) {
        assertThat(reply).isCompletedExceptionally();
        return reply.handle((value, failure) -> Problem.of(failure).toJson()).join();
    }

    @Override
    public String newRoundId() {
        return "r" + ++rounds;
    }

    @Override
    public String newDecisionId() {
        return "d" + ++decisions;
    }

    @Override
    public String messageId(String tableId, String requestKey, int number) {
        return requestKey + "-" + number;
    }

    @Override
    public void send(Submission action) {
        outbox.add(action);
    }

    @Override
    public void recorded(Submission action) {}

    @Override
    public void opened(Decision decision) {
        events.add("opened " + decision.id());
    }

    @Override
    public void closed(Decision decision, CloseReason reason, @Nullable ObjectNode action) {
        events.add("closed " + decision.id() + " " + reason.label() + (action == null ? "" : " with " + name(action)));
    }

    @Override
    public void failed(Submission action, String code, String message) {
        events.add("failed " + action.actionId() + " " + code);
    }

    @Override
    public void refused(String decisionId, Answer answer, Problem refusal) {
        events.add("refused " + refusal.code());
    }

    @Override
    public void unconfirmed(Submission action) {
        events.add("unconfirmed " + action.actionId());
    }

    private void request(boolean window, boolean replayed, String offers) {
        JsonNode state = Json.encoded(json("{'wind':3}"));
        Prompt prompt = new Prompt("r" + ++requests, window, TIMEOUT, time.wallMillis(), state, json(offers));
        table.request(prompt, SPEC, time.now(), replayed);
        advance();
    }

    private static String name(ObjectNode action) {
        return action.required("action").stringValue();
    }

    private static GameSpec spec() {
        try {
            return GameSpec.parse(ScriptedServer.spec());
        } catch (InvalidSpecException e) {
            throw new AssertionError(e);
        }
    }
}
