package a2g.sidecar.play.runtime;

import a2g.sidecar.play.runtime.ModelServer.Watch;
import a2g.sidecar.play.runtime.connection.CatchUp;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A table of the model server. It deals turns, and judges every action that leaves the sidecar or reaches it. What play costs is a subclass's. */
abstract class ModelTable {
    final String id;
    final String gameType;
    boolean seated;

    final World world;
    final ModelServer server;
    private final List<Asked> turns = new ArrayList<>();
    private final Set<Integer> appliedTags = new HashSet<>();
    private Asked open;

    private int dealing;
    private int sitting;

    /** The sidecar has been handed this turn, and the end of every turn up to {@code endKnown}. */
    private int turnKnown = -1;

    private int endKnown = -1;

    static final class Asked {
        int number;
        long expires;
        boolean offersBet;
        boolean offersFold;
        boolean valid;

        /** The least that a bet costs, as its offer states. */
        int cost;

        /** The server moved on for reasons of its own, so an action may have crossed that news on the wire. */
        boolean cutShort;

        /** When the news of its end reached the sidecar's socket. */
        long endArrived = Time.NEVER;

        String requestId;
    }

    ModelTable(String id, String gameType, World world, ModelServer server) {
        this.id = id;
        this.gameType = gameType;
        this.world = world;
        this.server = server;
    }

    /** What the wallet has lost here if all goes as badly as it still can. */
    abstract int worstLoss();

    /** Says whether a turn is to be dealt now. If not, the table asks again shortly. */
    abstract boolean beforeTurn();

    /** {@code action} is null where the turn timed out. */
    abstract void take(JsonNode action, Asked turn);

    /** Ends the round, and gives its result. */
    abstract ObjectNode result();

    void seat(int buyIn) {
        seated = true;
        server.tell(this, message("game_state_update").set("payload", Json.object()));
        dealSoon();
    }

    void unseat() {
        seated = false;
        sitting++;
        dealing++;
        if (open != null) {
            open.cutShort = true;
            open = null;
        }
    }

    /** Checks the first promise, and the second as far as the sidecar could know. Gives the turn that it answers. */
    Asked left(JsonNode payload) {
        Asked turn = turns.get(ModelGames.number(payload.path("turn"), turnKnown));
        int amount = payload.path("amount").asInt(0);
        world.require(turn.valid, "an action answered a request that failed its schema");
        world.require(
                switch (payload.path("action").asString()) {
                    case "bet" -> turn.offersBet && amount >= ModelGames.MIN_BET && amount <= ModelGames.MAX_BET;
                    case "all_in", "play" -> turn.offersBet;
                    case "fold" -> turn.offersFold;
                    default -> false;
                },
                "an action left that was not offered");
        world.require(!payload.has("extra"), "an action left that the schema does not allow");
        world.require(turn.number > endKnown, "an action left for a turn that the sidecar knew to be over");
        world.require(
                turn.endArrived >= world.now - CatchUp.TOLERANCE,
                "an action left while the end of its turn lay unread");
        world.require(world.now < turn.expires, "an action left after its turn's timeout");
        return turn;
    }

    /** An action that is no repeat has arrived. Says whether its turn still stands. */
    boolean stands(Asked turn) {
        world.require(turn == open || turn.cutShort, "an action landed on another turn than the one it answered");
        return turn == open;
    }

    void apply(JsonNode payload) {
        world.tally.count(payload.has("tag") ? "bets applied" : "defaults applied");
        world.require(
                !payload.has("tag") || appliedTags.add(ModelGames.number(payload.path("tag"), -1)),
                "an action was doubled");
        take(payload, open);
        if (gameType.equals(ModelGames.TURNS)) {
            moveOn();
        }
    }

    private void dealSoon() {
        int planned = ++dealing;
        world.within(world.chance(50) ? 0 : 700, () -> {
            if (planned == dealing && world.stormy && beforeTurn()) {
                deal();
            } else if (planned == dealing && world.stormy) {
                world.at(world.now + Time.SECOND, () -> dealAgain(planned));
            }
        });
    }

    private void dealAgain(int planned) {
        if (planned == dealing) {
            dealSoon();
        }
    }

    private void deal() {
        Asked turn = new Asked();
        int seconds = 4 + world.random.nextInt(3);
        boolean window = gameType.equals(ModelGames.WINDOWS);
        turn.number = turns.size();
        turn.expires = world.now + seconds * Time.SECOND;
        turn.offersBet = window || world.chance(90);
        turn.offersFold = !window && world.chance(85);
        turn.valid = !world.fault(4);
        turn.cost = world.chance(25) ? world.random.nextInt(ModelGames.MAX_BET) : 0;
        turns.add(turn);
        open = turn;
        ObjectNode payload = Json.object().put(turn.valid ? "turn" : "other", turn.number);
        ArrayNode offers = payload.putArray("availableActions");
        if (turn.offersBet) {
            offers.addObject()
                    .put("type", "bet")
                    .put("minBet", ModelGames.MIN_BET)
                    .put("maxBet", ModelGames.MAX_BET)
                    .put("cost", turn.cost);
            offers.addObject().put("type", "all_in");
            offers.addObject().put("type", "play");
        }
        if (turn.offersFold) {
            offers.addObject().put("type", "fold");
        }
        ObjectNode request = message(window ? "betting_window_open" : "game_action_request");
        turn.requestId = request.path("messageId").asString();
        Watch watch = new Watch(() -> endArrived(turn.number - 1), () -> {
            turnKnown = Math.max(turnKnown, turn.number);
            endKnown = Math.max(endKnown, turn.number - 1);
        });
        server.tell(this, request.put("timeoutSeconds", seconds).set("payload", payload), watch);
        world.at(turn.expires, () -> end(turn, false));
        if (world.fault(window ? 50 : 12)) {
            world.within(3000, () -> end(turn, true));
        }
    }

    private void end(Asked turn, boolean early) {
        if (turn == open) {
            turn.cutShort = early;
            take(null, turn);
            moveOn();
            int thisSitting = sitting;
            world.within(900, () -> {
                if (sitting == thisSitting && open != null && world.chance(60)) {
                    world.tally.count("late TIMEOUTs");
                    server.tell(
                            this, message("game_error").put("code", "TIMEOUT").put("relatedMessageId", turn.requestId));
                }
            });
        }
    }

    private void endArrived(int number) {
        if (number >= 0) {
            turns.get(number).endArrived = Math.min(turns.get(number).endArrived, world.now);
        }
    }

    private void moveOn() {
        int ended = open.number;
        open = null;
        Watch known = new Watch(() -> endArrived(ended), () -> endKnown = Math.max(endKnown, ended));
        if (gameType.equals(ModelGames.WINDOWS)) {
            server.tell(this, message("betting_window_closed"), known);
        }
        if (world.chance(35)) {
            server.tell(this, message("round_result").set("payload", result()), known);
        }
        dealSoon();
    }

    ObjectNode message(String type) {
        return server.message(type).put("gameType", gameType).put("tableId", id);
    }
}
