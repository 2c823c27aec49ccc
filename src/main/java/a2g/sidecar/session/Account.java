package a2g.sidecar.session;

import a2g.sidecar.json.Json;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the server has told us about ourselves. A resume does not repeat it, so it is saved. */
public final class Account {
    @Nullable
    String token;

    @Nullable
    String sessionId;

    /** On the server's clock. */
    @Nullable
    Long expiresAtMillis;

    @Nullable
    BigDecimal balance;

    JsonNode permissions = Json.object();
    List<String> supportedGames = List.of();
    boolean multiTable = true;

    /** The server's clock less ours. */
    long skewMillis;

    public @Nullable String token() {
        return token;
    }

    public @Nullable String sessionId() {
        return sessionId;
    }

    public @Nullable BigDecimal balance() {
        return balance;
    }

    public JsonNode permissions() {
        return permissions;
    }

    public List<String> supportedGames() {
        return supportedGames;
    }

    public boolean multiTable() {
        return multiTable;
    }

    public long skewMillis() {
        return skewMillis;
    }

    public ObjectNode save() {
        return Json.object()
                .put("token", token)
                .put("sessionId", sessionId)
                .put("expiresAt", expiresAtMillis)
                .put("balance", balance)
                .set("permissions", permissions);
    }

    public void restore(JsonNode saved) {
        token = Json.string(saved.get("token"));
        sessionId = Json.string(saved.get("sessionId"));
        expiresAtMillis =
                saved.hasNonNull("expiresAt") ? saved.path("expiresAt").longValue() : null;
        balance = Json.decimal(saved.get("balance"));
        permissions = saved.required("permissions");
    }
}
