package a2g.sidecar.table;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.json.Json;
import a2g.sidecar.limits.Guard;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.ServerMessage.Failure;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One table that we sit at.
 *
 * <pre>
 * IDLE              -> DECIDING  game_action_request
 * IDLE              -> BETTING   betting_window_open
 * DECIDING, BETTING -> IDLE      the decision closes: see {@link Turn}
 * </pre>
 *
 * The server's messages only change what stands. The agent is asked, and actions leave, in {@link #advance}, and only
 * while the table is live: connected, with every message that has come applied.
 */
public final class Table {
    /** A retry after a crash is for the latest decision or one just before it. */
    private static final int REMEMBERED_DECISIONS = 2;

    final Guard guard;
    final TableEffects effects;

    /** Already in their saved form, since they no longer change. */
    final Deque<JsonNode> recentReplies = new ArrayDeque<>(REMEMBERED_DECISIONS + 1);

    BigDecimal staked = BigDecimal.ZERO;
    boolean inRound;
    boolean live;
    boolean leaving;

    @Nullable
    Turn turn;

    private final String id;
    private GameSpec spec;
    private JsonNode gameState = Json.object();

    /** The last ended turn's actions, since the server's refusal of one may come after its next request. */
    private List<Submission> earlier = List.of();

    private boolean earlierIsThisRound;

    public Table(String id, GameSpec spec, Guard guard, TableEffects effects) {
        this.id = id;
        this.spec = spec;
        this.guard = guard;
        this.effects = effects;
    }

    public String id() {
        return id;
    }

    public String gameType() {
        return spec.gameType();
    }

    public GameSpec spec() {
        return spec;
    }

    public BigDecimal staked() {
        return staked;
    }

    /** It has had a request since its last result. */
    public boolean inRound() {
        return inRound;
    }

    public @Nullable Decision openDecision() {
        return turn == null ? null : turn.openDecision();
    }

    /** {@code judgedBy} is the version of the spec that the request passed, and so the one that judges its answer. */
    public void request(Prompt prompt, GameSpec judgedBy, long askedAt, boolean replayed) {
        supersede();
        spec = judgedBy;
        gameState = prompt.state();
        turn = new Turn(this, prompt, askedAt);
        turn.punctual = !replayed;
    }

    /** A request has come, usable or not. */
    public void supersede() {
        endTurn(CloseReason.SUPERSEDED);
        inRound = true;
    }

    public void windowClosed() {
        if (turn != null && turn.prompt.window()) {
            endTurn(CloseReason.WINDOW_CLOSED);
        }
    }

    public void roundEnded() {
        endTurn(CloseReason.SUPERSEDED);
        staked = BigDecimal.ZERO;
        earlierIsThisRound = false;
        inRound = false;
    }

    public void seatGone() {
        endTurn(CloseReason.CANCELLED);
        gameState = Json.object();
    }

    public void carryStake(Table left) {
        staked = left.staked;
    }

    public void gameState(JsonNode latest) {
        gameState = latest;
    }

    /** While we are leaving, a new request waits a little, so that no stake goes into a round that we will not finish. */
    public void leaving(boolean value) {
        leaving = value;
    }

    public void linkDown() {
        live = false;
        if (turn != null) {
            turn.punctual = false;
            turn.delivery.linkDown();
        }
    }

    /** After a restart, the server's clock may show that more of the turn has gone than ours does. */
    public void correctAge(long serverMillis, long now) {
        if (turn != null && turn.prompt.sentAtMillis() != null) {
            turn.askedAt = Math.min(turn.askedAt, now - Time.span(turn.prompt.sentAtMillis(), serverMillis));
        }
    }

    public void advance(boolean isLive, long now) {
        if (turn != null && isLive && !live) {
            // What fell due while we were away is left to the server.
            turn.advance(now);
        }
        live = isLive;
        if (turn != null) {
            turn.advance(now);
        }
    }

    public long nextWake() {
        return turn == null ? Time.NEVER : turn.nextWake();
    }

    public Receipt answer(Decision decision, Answer answer, long now) {
        return decision.turn.answer(decision, answer, now);
    }

    public void pass(Decision decision, long now) {
        decision.turn.pass(decision, now);
    }

    public boolean sent(String messageId) {
        return find(messageId) != null;
    }

    /** The error only says that an action in doubt had arrived the first time. */
    public boolean isHarmless(Failure failure) {
        Submission action = find(failure.relatedMessageId());
        return action != null && hadArrived(action, failure);
    }

    public void refused(Failure failure, long now) {
        Submission action = find(failure.relatedMessageId());
        Turn current = action != null && turn != null && turn.delivery.submissions.contains(action) ? turn : null;
        if (action != null && current == null) {
            settle(action, failure);
        } else if (action != null && current != null && current.delivery.refused(action, failure, now)) {
            switch (failure.code()) {
                case "INVALID_ACTION", "INVALID_AMOUNT" -> current.askAgain(action, failure);
                case "BETTING_WINDOW_CLOSED", "NOT_YOUR_TURN" -> endTurn(CloseReason.WINDOW_CLOSED);
                case "ROUND_COMPLETE" -> endTurn(CloseReason.SUPERSEDED);
                default -> {}
            }
        }
        if (failure.code().equals("TIMEOUT")) {
            endTurn(CloseReason.TIMEOUT);
        }
    }

    /** An attempt that was handed over never reached the socket. */
    public void withheld(Submission action, String why) {
        if (action.stage == Submission.Stage.SETTLED) {
            return;
        }
        if (!action.isFirstAttempt() && action.everInDoubt) {
            action.stage = Submission.Stage.UNCONFIRMED;
            effects.unconfirmed(action);
            return;
        }
        Failure failure = new Failure(Delivery.NOT_SENT, why, null);
        action.everInDoubt = false;
        settle(action, failure);
        if (turn != null && turn.delivery.submissions.contains(action)) {
            turn.askAgain(action, failure);
        }
    }

    public ObjectNode view() {
        Decision open = openDecision();
        return Json.object()
                .put("tableId", id)
                .put("gameType", gameType())
                .put("state", open == null ? "IDLE" : open.isWindow() ? "BETTING" : "DECIDING")
                .set("gameState", gameState)
                .set("availableActions", open == null ? Json.array() : open.offers())
                .put("decisionId", open == null ? null : open.id());
    }

    /** Ends an action on an error. Says whether it failed. Its stake is given back only if it surely cost nothing. */
    boolean settle(Submission action, Failure failure) {
        action.stage = Submission.Stage.SETTLED;
        if (hadArrived(action, failure)) {
            return false;
        }
        boolean mayHaveCost = action.everInDoubt
                || failure.code().equals("INTERNAL_ERROR")
                || failure.code().equals("DUPLICATE_MESSAGE");
        boolean thisRound = earlier.contains(action)
                ? earlierIsThisRound
                : turn != null && turn.delivery.submissions.contains(action);
        if (thisRound && !mayHaveCost) {
            staked = staked.subtract(action.checked.spend().stake());
        }
        effects.failed(action, failure.code(), failure.message());
        return true;
    }

    void remember(Replies replies) {
        recentReplies.addLast(Json.encoded(SavedTable.save(replies)));
        if (recentReplies.size() > REMEMBERED_DECISIONS) {
            recentReplies.removeFirst();
        }
    }

    private static boolean hadArrived(Submission action, Failure failure) {
        return action.everInDoubt && failure.code().equals("DUPLICATE_MESSAGE");
    }

    private @Nullable Submission find(@Nullable String messageId) {
        if (messageId == null) {
            return null;
        }
        Submission current = turn == null ? null : turn.delivery.find(messageId);
        return current != null ? current : Delivery.find(earlier, messageId);
    }

    private void endTurn(CloseReason reason) {
        Turn ended = turn;
        if (ended == null) {
            return;
        }
        ended.end(reason);
        turn = null;
        if (ended.decision != null) {
            remember(ended.decision.replies);
        }
        if (!ended.delivery.isEmpty()) {
            earlier = ended.delivery.submissions;
            earlierIsThisRound = true;
        }
    }
}
