package a2g.sidecar.play.runtime.recovery;

import a2g.sidecar.support.json.Json;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Makes {@code money} records for formats 1 and 2 of the resume state, which kept those figures in other records. */
final class EarlierPositions {
    private EarlierPositions() {}

    /** By table, the stakes in rounds that we had left. */
    static Map<String, JsonNode> left(JsonNode account) {
        Map<String, JsonNode> positions = new HashMap<>();
        account.path("leftStakes")
                .forEachEntry((tableId, stake) -> positions.put(
                        tableId,
                        Json.object().set("carried", stake.required(0)).set("carriedUntil", stake.required(1))));
        return positions;
    }

    static JsonNode seated(JsonNode seat) {
        BigDecimal buyIn = Json.decimal(seat.get("buyIn"));
        BigDecimal net = seat.path("net").asDecimal(BigDecimal.ZERO);
        return Json.object()
                .put("buyIn", buyIn)
                .put("chips", buyIn == null ? net : buyIn.add(net))
                .put("carried", seat.path("carried").asDecimal(BigDecimal.ZERO));
    }
}
