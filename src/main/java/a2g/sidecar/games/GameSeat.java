package a2g.sidecar.games;

import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** A player's place and chips. Chips move only between the purse, the stack and the stake. */
public final class GameSeat {
    private final Player player;
    private final int position;
    private final long buyIn;
    private long chips;
    private long staked;
    private long lastStaked;
    private double luck;
    private boolean left;
    private boolean toldBroke;
    private String requestId = "";

    public GameSeat(Player player, int position, long buyIn) {
        this.player = player;
        this.position = position;
        this.buyIn = buyIn;
        player.purse().take(buyIn);
        chips = buyIn;
    }

    public Player player() {
        return player;
    }

    public int position() {
        return position;
    }

    /** The stack, without what is staked. */
    public long chips() {
        return chips;
    }

    public long staked() {
        return staked;
    }

    /** What it had staked when its last round ended. */
    public long lastStaked() {
        return lastStaked;
    }

    /** What the cards or the wheel have given it beyond its due in this round, in cents. */
    public double luck() {
        return luck;
    }

    /** Over all the ways that a draw could have gone, these must average 0. */
    public void addLuck(double cents) {
        luck += cents;
    }

    public boolean hasLeft() {
        return left;
    }

    public void stake(long amount) {
        if (amount < 0 || amount > chips) {
            throw new IllegalArgumentException("A stack of " + chips + " cannot stake " + amount);
        }
        chips -= amount;
        staked += amount;
    }

    /** The stack goes back to the purse now. The stake stays in its round, and what it wins follows. */
    void leave() {
        left = true;
        player.purse().add(chips);
        chips = 0;
    }

    /** Sends a request that must be answered within the time given. */
    public void ask(String type, int seconds, ObjectNode state, List<ObjectNode> offers) {
        state.putArray("availableActions").addAll(offers);
        requestId = tell(type, Wire.object().put("timeoutSeconds", seconds).set("payload", state));
    }

    public void timedOut(String defaultAction) {
        tell(
                "game_error",
                new Refusal("TIMEOUT", "No answer came in time, so the house played " + defaultAction + ".")
                        .about(requestId));
    }

    public String tell(String type, ObjectNode fields) {
        return left ? "" : player.tell(type, fields);
    }

    public ObjectNode toJson() {
        return Wire.object().put("address", player.id()).put("chips", Chips.amount(chips));
    }

    void dealIn() {
        luck = 0;
    }

    void settle(long paid) {
        lastStaked = staked;
        staked = 0;
        chips += paid;
        if (left) {
            leave();
        }
    }

    /** Sets the stack back to the buy-in. */
    void reset() {
        player.cover(buyIn - chips);
        player.purse().take(buyIn - chips);
        chips = buyIn;
    }

    /** Buys in again if the stack has run dry, and says whether it can play. */
    boolean refill(Game game) {
        if (chips < Math.max(game.stakes().minStake(), game.stakes().minBuyIn() / 2)) {
            long bought = Math.min(buyIn - chips, player.purse().cents());
            player.purse().take(bought);
            chips += bought;
            if (bought > 0) {
                ObjectNode news = Wire.object()
                        .put("action", "top_up")
                        .put("amount", Chips.amount(bought))
                        .put("playerId", player.id());
                tell("player_action_broadcast", Wire.object().set("payload", news));
            }
        }
        boolean broke = chips < game.stakes().minStake();
        if (broke && !toldBroke) {
            tell(
                    "game_error",
                    new Refusal(
                                    "INSUFFICIENT_BALANCE",
                                    "This seat and the balance are too low to play. Leave another table to free its chips.")
                            .toJson());
        }
        toldBroke = broke;
        return !broke;
    }
}
