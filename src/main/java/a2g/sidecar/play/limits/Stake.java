package a2g.sidecar.play.limits;

import a2g.sidecar.support.json.Json;
import java.math.BigDecimal;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The prices of our actions in one round. Only {@link Exposure} changes it. */
public final class Stake {
    final String tableId;
    final String roundId;
    BigDecimal amount = BigDecimal.ZERO;

    /** How many of its standing actions were priced at all that the seat may hold. */
    int wholeSeatActions;

    /** Its round's net is counted, so it is no longer in play. */
    boolean settled;

    public Stake(String tableId, String roundId) {
        this.tableId = tableId;
        this.roundId = roundId;
    }

    /** From a record that {@link #save} wrote to. It counts once it is given to {@link Exposure#resume}. */
    public static Stake restore(String tableId, String roundId, JsonNode saved) {
        Stake stake = new Stake(tableId, roundId);
        stake.amount = saved.required("staked").decimalValue();
        stake.wholeSeatActions = saved.path("wholeSeat").asInt(0);
        return stake;
    }

    public String roundId() {
        return roundId;
    }

    public BigDecimal amount() {
        return amount;
    }

    public ObjectNode save() {
        ObjectNode saved = Json.object().put("staked", amount);
        return wholeSeatActions == 0 ? saved : saved.put("wholeSeat", wholeSeatActions);
    }
}
