package a2g.sidecar.play.session;

import a2g.sidecar.protocol.wire.ServerMessage;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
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

    private @Nullable Long serverOriginMillis;
    private @Nullable String serverId;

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

    public @Nullable String serverId() {
        return serverId;
    }

    public boolean multiTable() {
        return multiTable;
    }

    /** The server's clock less our monotonic one, so that no step of our wall clock moves it. Null before a hello. */
    public @Nullable Long serverOriginMillis() {
        return serverOriginMillis;
    }

    /** The time on the server's clock, as far as we know it. */
    public long serverMillis(Time time) {
        return serverOriginMillis == null ? time.wallMillis() : serverOriginMillis + time.now() / Time.MILLISECOND;
    }

    public long skewMillis() {
        return skewMillis;
    }

    void greeted(ServerMessage.Hello hello, @Nullable Long serverMillis, Time time) {
        serverId = hello.serverId();
        supportedGames = hello.supportedGames();
        multiTable = hello.multiTable();
        // Below 1e11 it is no time in milliseconds, and says nothing about the server's clock.
        long theirs =
                serverMillis == null || serverMillis < 1e11 || serverMillis > 1e15 ? serverMillis(time) : serverMillis;
        skewMillis = theirs - time.wallMillis();
        serverOriginMillis = theirs - time.now() / Time.MILLISECOND;
    }

    /** What it leaves out of the session stays as the sign-in gave it. */
    void authenticated(ServerMessage.Authenticated accepted) {
        sessionId = accepted.sessionId() == null ? sessionId : accepted.sessionId();
        expiresAtMillis = accepted.expiresAtMillis() == null ? expiresAtMillis : accepted.expiresAtMillis();
        balance = accepted.balance();
        permissions = accepted.permissions();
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
