package a2g.sidecar.protocol.wire.money;

import a2g.sidecar.support.json.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a round brought us, as far as its result shows.
 *
 * @param net after rake
 * @param exact the result gave our net; else it is what we won less the prices of our actions
 */
public record Outcome(BigDecimal net, BigDecimal rake, boolean exact) {
    /** For a round that surely brought us nothing. */
    public static final Outcome NONE = new Outcome(BigDecimal.ZERO, BigDecimal.ZERO, true);

    public static Outcome of(JsonNode result, String wallet, BigDecimal staked) {
        BigDecimal won = BigDecimal.ZERO;
        BigDecimal rake = BigDecimal.ZERO;
        for (JsonNode winner : ours(result.path("winners"), wallet)) {
            BigDecimal taken = amount(winner, "rake", BigDecimal.ZERO);
            rake = rake.add(taken);
            won = won.add(amount(
                    winner, "netAmount", amount(winner, "grossAmount", taken).subtract(taken)));
        }
        return ours(result.path("players"), wallet).stream()
                .map(player -> Json.decimal(player.get("net")))
                .filter(Objects::nonNull)
                .reduce(BigDecimal::add)
                .map(withRake(rake))
                .orElse(new Outcome(won.subtract(staked), rake, false));
    }

    /** For a round whose result we never saw. */
    public static Outcome lost(BigDecimal staked) {
        return new Outcome(staked.negate(), BigDecimal.ZERO, false);
    }

    /** From what {@link #toJson} gave, or null if the entry has none. */
    public static @Nullable Outcome fromJson(JsonNode entry) {
        BigDecimal net = Json.decimal(entry.get("net"));
        return net == null
                ? null
                : new Outcome(
                        net,
                        amount(entry, "rake", BigDecimal.ZERO),
                        entry.path("netSource").asString("").equals("result"));
    }

    public ObjectNode toJson() {
        return Json.object().put("net", net).put("rake", rake).put("netSource", exact ? "result" : "estimate");
    }

    private static Function<BigDecimal, Outcome> withRake(BigDecimal rake) {
        return net -> new Outcome(net, rake, true);
    }

    private static List<JsonNode> ours(JsonNode entries, String wallet) {
        return entries.valueStream()
                .filter(entry -> wallet.equalsIgnoreCase(Json.string(entry.get("playerId"))))
                .toList();
    }

    private static BigDecimal amount(JsonNode entry, String field, BigDecimal otherwise) {
        return Objects.requireNonNullElse(Json.decimal(entry.get(field)), otherwise);
    }
}
