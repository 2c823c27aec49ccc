package a2g.sidecar.runtime.seating;

import a2g.sidecar.json.Json;
import a2g.sidecar.runtime.connection.Changes;
import a2g.sidecar.table.Table;
import a2g.sidecar.time.Time;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What we had staked in rounds that we left. Coming back to such a round does not start its count anew. */
public final class LeftStakes {

    /** We may not hear that the round has ended, so it is taken to last this long, or as long as its last turn. */
    private static final long SAME_ROUND = Time.MINUTE;

    private final Changes changes;
    private final Time time;
    private final Map<String, Stake> byTable = new HashMap<>();

    private record Stake(BigDecimal amount, long until) {}

    public LeftStakes(Changes changes, Time time) {
        this.changes = changes;
        this.time = time;
    }

    void left(Table table) {
        byTable.values().removeIf(stake -> stake.until <= time.now());
        if (table.staked().signum() > 0) {
            byTable.put(table.id(), new Stake(table.staked(), time.now() + Math.max(SAME_ROUND, table.lastTimeout())));
            changes.accountChanged();
        } else {
            forget(table.id());
        }
    }

    void forget(String tableId) {
        if (byTable.remove(tableId) != null) {
            changes.accountChanged();
        }
    }

    BigDecimal at(String tableId) {
        Stake stake = byTable.get(tableId);
        return stake == null || stake.until <= time.now() ? BigDecimal.ZERO : stake.amount;
    }

    public ObjectNode save() {
        ObjectNode saved = Json.object();
        byTable.forEach(
                (tableId, stake) -> saved.putArray(tableId).add(stake.amount).add(time.toWallMillis(stake.until)));
        return saved;
    }

    public void restore(JsonNode saved) {
        saved.forEachEntry((tableId, stake) -> byTable.put(
                tableId,
                new Stake(
                        stake.required(0).decimalValue(),
                        time.now()
                                + Time.span(time.wallMillis(), stake.required(1).longValue()))));
    }
}
