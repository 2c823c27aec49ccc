package a2g.sidecar.play.runtime;

import a2g.sidecar.support.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A table that takes just what each action states, and whose seat never runs out. */
final class PlainTable extends ModelTable {
    private int loss;
    private int roundStake;
    private boolean allIn;

    PlainTable(String id, String gameType, World world, ModelServer server) {
        super(id, gameType, world, server);
    }

    @Override
    int worstLoss() {
        return loss + roundStake;
    }

    @Override
    boolean beforeTurn() {
        return true;
    }

    @Override
    void unseat() {
        super.unseat();
        endRound(0);
    }

    @Override
    void take(JsonNode action, Asked turn) {
        // A seat that is all in has nothing left for a bet that was held up on its way.
        String name = action == null || allIn ? "" : action.path("action").asString();
        roundStake += switch (name) {
            case "bet" ->
                Math.max(
                        turn.cost,
                        action.path("amount").asInt()
                                + action.at("/side/0/wager").asInt(0));
            case "all_in" -> Math.max(0, ModelGames.BUY_IN - roundStake);
            default -> 0;
        };
        allIn |= name.equals("all_in");
        world.require(roundStake <= ModelGames.STAKE_LIMIT, "a round's stakes passed the limit");
    }

    @Override
    ObjectNode result() {
        int won = world.chance(30) ? 2 * roundStake : 0;
        endRound(won);
        ObjectNode result = Json.object();
        result.putArray("winners")
                .addObject()
                .put("playerId", ModelGames.WALLET)
                .put("netAmount", won);
        return result;
    }

    private void endRound(int won) {
        loss += roundStake - won;
        allIn = false;
        roundStake = 0;
    }
}
