package a2g.sidecar.play.runtime;

import a2g.sidecar.support.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A table that takes blinds, makes its default cost money, and has stakes under names of its own. It takes only the seat's chips. */
final class CostlyTable extends ModelTable {
    private final ModelWallet wallet;
    private final boolean statesNets;
    private int loss;
    private int chips;
    private int stake;
    private boolean inRound;

    CostlyTable(String id, String gameType, World world, ModelServer server, ModelWallet wallet) {
        super(id, gameType, world, server);
        this.wallet = wallet;
        this.statesNets = world.chance(25);
    }

    @Override
    int worstLoss() {
        return loss + chips + stake;
    }

    @Override
    void seat(int buyIn) {
        chips = buyIn;
        super.seat(buyIn);
    }

    /** The round goes on without us, and may still be won. */
    @Override
    void unseat() {
        super.unseat();
        int left = stake;
        loss += left;
        chips = 0;
        stake = 0;
        inRound = false;
        world.within(40_000, () -> {
            int won = world.chance(15) ? 2 * left : 0;
            loss -= won;
            wallet.book(this, won - left, 0);
        });
    }

    @Override
    boolean beforeTurn() {
        if (inRound) {
            return true;
        }
        if (chips == 0 || world.chance(50)) {
            return false;
        }
        inRound = true;
        stake(world.chance(50) ? world.random.nextInt(1, 12) : 0, "blinds");
        server.tell(this, message("game_state_update").set("payload", Json.object()));
        if (world.chance(15)) {
            server.tell(this, message("round_result").set("payload", result()));
        }
        return inRound;
    }

    @Override
    void take(JsonNode action, Asked turn) {
        switch (action == null ? "fold" : action.path("action").asString()) {
            case "bet" -> stake(action.path("amount").asInt(), "stated bets");
            case "play" ->
                stake(action.path("chips").asInt() * action.path("lines").asInt(1), "bets under other names");
            case "all_in" -> stake(chips, "all-ins");
            default -> stake(world.chance(40) ? 7 : 0, "costly defaults");
        }
    }

    @Override
    ObjectNode result() {
        int gross = world.chance(45) ? 0 : world.chance(15) ? stake : 2 * stake;
        int rake = gross > stake + 4 && world.chance(50) ? 2 : 0;
        int net = gross - rake - stake;
        wallet.book(this, net + rake, rake);
        loss -= net;
        chips += gross - rake;
        stake = 0;
        inRound = false;
        ObjectNode result = Json.object();
        ArrayNode winners = result.putArray("winners");
        if (gross > 0) {
            winners.addObject()
                    .put("playerId", ModelGames.WALLET)
                    .put("grossAmount", gross)
                    .put("rake", rake)
                    .put("netAmount", gross - rake);
        }
        if (statesNets) {
            result.putArray("players")
                    .addObject()
                    .put("playerId", ModelGames.WALLET)
                    .put("net", net);
        }
        return result;
    }

    private void stake(int amount, String what) {
        int taken = Math.min(chips, amount);
        chips -= taken;
        stake += taken;
        if (taken > 0) {
            world.tally.count(what);
        }
    }
}
