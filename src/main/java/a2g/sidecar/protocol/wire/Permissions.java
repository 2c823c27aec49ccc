package a2g.sidecar.protocol.wire;

import a2g.sidecar.support.json.Json;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The limits in a server's {@code permissions}. Null means that it sets none. */
public record Permissions(
        @Nullable BigDecimal maxStakePerRound,
        @Nullable BigDecimal dailyLossLimit,
        @Nullable List<String> allowedGames) {

    public static Permissions of(JsonNode permissions) {
        JsonNode games = permissions.path("allowedGames");
        return new Permissions(
                Json.decimal(permissions.get("maxStakePerRound")),
                Json.decimal(permissions.get("dailyLossLimit")),
                games.isArray() ? Fields.ids(games) : null);
    }
}
