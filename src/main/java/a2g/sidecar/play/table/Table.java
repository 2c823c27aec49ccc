package a2g.sidecar.play.table;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.play.decision.Prompt;
import a2g.sidecar.play.limits.Exposure;
import a2g.sidecar.play.limits.SpendingLimits;
import a2g.sidecar.play.limits.Stake;
import a2g.sidecar.play.table.Submission.Stage;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.protocol.wire.money.Outcome;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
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
 * The server's messages only change what stands. The agent is asked, and actions are made ready, in {@link #advance},
 * and only while the table is live: connected, with every message that has come applied.
 */
public final class Table {
    /** After a crash, an agent asks about the last one that it saw. A standstill may have put several behind that. */
    static final int REMEMBERED_DECISIONS = 8;

    /** How many turns late an error can come and still be known for what it is. */
    static final int REMEMBERED_TURNS = 8;

    final SpendingLimits limits;
    final Exposure exposure;
    final ActionOutbox outbox;
    final TableEffects effects;

    /** The receipts of the last closed decisions, in their saved form, since they no longer change. */
    Latest<JsonNode> recentReceipts = Latest.upTo(REMEMBERED_DECISIONS);

    /** Each ended turn's request id and its count of messages, from which our own message ids follow. */
    Latest<PastTurn> pastTurns = Latest.upTo(REMEMBERED_TURNS);

    Round round;

    /** The round before this one, which its revealed seed belongs to. */
    @Nullable
    String lastRoundId;

    @Nullable
    Turn turn;

    int timeoutsInARow;
    long lastTimeout;

    /** A round that has ended, and whose result is still being judged. */
    private @Nullable Round unsettled;

    private final String id;
    private final String gameType;
    private @Nullable GameSpec spec;
    private JsonNode gameState = Json.object();
    private boolean live;
    private boolean leaving;
    boolean hasSpoken;

    /** The last ended turn's actions, since the server's refusal of one may come after its next request. */
    private List<Submission> earlier = List.of();

    record PastTurn(String requestKey, int messages) {}

    public Table(String id, GameSpec spec, SpendingLimits limits, ActionOutbox outbox, TableEffects effects) {
        this.outbox = outbox;
        this.id = id;
        this.gameType = spec.gameType();
        this.spec = spec;
        this.limits = limits;
        this.effects = effects;
        this.exposure = limits.exposure();
        this.round = newRound();
    }

    public String id() {
        return id;
    }

    public String gameType() {
        return gameType;
    }

    public GameSpec spec() {
        return Objects.requireNonNull(spec);
    }

    /** A table that was left is remembered for its late messages, which need no spec. One may weigh megabytes. */
    public void releaseSpec() {
        spec = null;
    }

    public BigDecimal staked() {
        return exposure.inRound(round.stake);
    }

    public @Nullable BigDecimal buyIn() {
        return exposure.buyIn(id);
    }

    public int timeoutsInARow() {
        return timeoutsInARow;
    }

    public boolean hasTimedOutTooOften() {
        return limits.isTooManyTimeouts(timeoutsInARow);
    }

    /** The time that the server gave for its last request. */
    public long lastTimeout() {
        return lastTimeout;
    }

    public Round round() {
        return round;
    }

    public @Nullable String lastRoundId() {
        return lastRoundId;
    }

    /** It has had a request since its last result. */
    public boolean inRound() {
        return round.underWay;
    }

    public @Nullable Decision openDecision() {
        return turn == null ? null : turn.openDecision();
    }

    /** The id of the request that stands, if one does. */
    public @Nullable String requestKey() {
        return turn == null ? null : turn.prompt.key();
    }

    /** {@code judgedBy} is the version of the spec that the request passed, and so the one that judges its answer. */
    public void request(Prompt prompt, GameSpec judgedBy, long askedAt, boolean replayed) {
        supersede();
        spec = judgedBy;
        lastTimeout = prompt.timeout();
        gameState = prompt.state();
        turn = new Turn(this, prompt, askedAt, !replayed);
    }

    /** A request has come, usable or not. */
    public void supersede() {
        endTurn(CloseReason.SUPERSEDED);
        round.underWay = true;
        round.hasBegun = true;
        exposure.playsOn(id);
    }

    /** The table has told of play. Its first update only shows the seat. */
    public void sawPlay(boolean isUpdate) {
        round.hasBegun |= !isUpdate || hasSpoken;
        hasSpoken = true;
    }

    /** This request could not be used, so a TIMEOUT about it is about no turn that the agent sees. */
    public void skipped(@Nullable String requestId) {
        if (requestId != null) {
            rememberTurn(requestId, 0);
        }
    }

    public void windowClosed() {
        if (turn != null && turn.prompt.window()) {
            endTurn(CloseReason.WINDOW_CLOSED);
        }
    }

    /** Gives the round that has ended. Its stake stays in play until it is given to {@link #countNet}. */
    public Round roundEnded() {
        endTurn(CloseReason.SUPERSEDED);
        Round ended = round;
        unsettled = ended;
        lastRoundId = ended.id();
        round = newRound();
        hasSpoken = true;
        return ended;
    }

    public void seatGone() {
        endTurn(CloseReason.CANCELLED);
        gameState = Json.object();
    }

    /** Gives the outcome as it was counted. */
    public Outcome countNet(Round ended, Outcome seen) {
        unsettled = null;
        return exposure.settle(ended.stake, seen, ended.underWay);
    }

    /** We will see no result, so what is staked counts as lost. Gives the open round's outcome. */
    public Outcome abandon() {
        if (unsettled != null) {
            exposure.abandon(unsettled.stake, true);
            unsettled = null;
        }
        return exposure.abandon(round.stake, round.hasBegun);
    }

    /** Takes over from an earlier seat at this table. */
    public void follow(Table left) {
        pastTurns = left.pastTurns;
    }

    public void gameState(JsonNode latest) {
        gameState = latest;
    }

    public void leaving(boolean value) {
        leaving = value;
        exposure.leaving(id, value);
    }

    public void disconnected() {
        live = false;
        if (turn != null) {
            turn.disconnected();
        }
    }

    /** After a restart, the server's clock may show that more of the turn has gone than ours does. */
    public void correctAge(long serverMillis, long now) {
        if (turn != null && turn.prompt.sentAtMillis() != null) {
            turn.askedBy(now - Time.span(turn.prompt.sentAtMillis(), serverMillis));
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

    /** Whether an error about this message is this table's. */
    public boolean owns(String messageId) {
        return find(messageId) != null || messageId.equals(requestKey());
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
        if (failure.code().equals("TIMEOUT") && !isOfPastTurn(failure.relatedMessageId())) {
            endTurn(CloseReason.TIMEOUT);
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

    public boolean isLive() {
        return live;
    }

    boolean isLeaving() {
        return leaving;
    }

    /** Ends an action on an error. Says whether it failed. Its stake is given back only if it surely cost nothing. */
    boolean settle(Submission action, Failure failure) {
        boolean mayHaveCounted = failure.code().equals("INTERNAL_ERROR")
                || failure.code().equals("DUPLICATE_MESSAGE")
                || (action.everInDoubt && failure.isTransient());
        action.enter(mayHaveCounted ? Stage.SETTLED : Stage.FAILED);
        if (hadArrived(action, failure)) {
            return false;
        }
        if (!mayHaveCounted && !action.everInDoubt) {
            exposure.giveBack(action.round.stake, action.checked.price());
        }
        effects.failed(action, failure.code(), failure.message());
        return true;
    }

    /** Once the limit is reached the table is left, whatever the agent does in the rest of the round. */
    void agentResponded() {
        timeoutsInARow = hasTimedOutTooOften() ? timeoutsInARow : 0;
    }

    void remember(Receipts receipts) {
        recentReceipts = recentReceipts.plus(Json.encoded(SavedTable.save(receipts)));
    }

    private Round newRound() {
        return new Round(new Stake(id, effects.newRoundId()));
    }

    private static boolean hadArrived(Submission action, Failure failure) {
        return action.everInDoubt && failure.code().equals("DUPLICATE_MESSAGE");
    }

    private @Nullable Submission find(@Nullable String messageId) {
        if (messageId == null) {
            return null;
        }
        Submission current = turn == null ? null : Delivery.find(turn.delivery.submissions, messageId);
        return current != null ? current : Delivery.find(earlier, messageId);
    }

    private boolean isOfPastTurn(@Nullable String messageId) {
        return messageId != null
                && pastTurns.items().stream()
                        .anyMatch(past -> past.requestKey.equals(messageId)
                                || IntStream.range(0, past.messages)
                                        .anyMatch(number ->
                                                messageId.equals(outbox.messageId(id, past.requestKey, number))));
    }

    void rememberTurn(String requestKey, int messages) {
        pastTurns = pastTurns.plus(new PastTurn(requestKey, messages));
    }

    private void endTurn(CloseReason reason) {
        Turn ended = turn;
        if (ended == null) {
            return;
        }
        Decision last = ended.decision();
        ended.end(reason);
        turn = null;
        if (last != null) {
            remember(last.receipts);
        }
        rememberTurn(ended.prompt.key(), ended.delivery.messagesMade);
        if (!ended.delivery.submissions.isEmpty()) {
            earlier = ended.delivery.submissions;
        }
    }
}
