package a2g.sidecar.protocol.wire;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One of the server's REST calls. Only this class builds a path, and it escapes every id in it.
 *
 * @param name what the call is, from a fixed set: for messages and metric labels
 * @param body makes it a POST, which is never repeated once it may have arrived
 */
public record RestCall(String name, String target, @Nullable JsonNode body, int maxReplyBytes) {
    private static final int SMALL_REPLY = 1 << 20;
    private static final int LIST_REPLY = 8 << 20;

    public static RestCall challenge(String address) {
        return new RestCall("challenge", "/api/auth/challenge?address=" + encode(address), null, SMALL_REPLY);
    }

    public static RestCall verify(String address, String signature, String nonce) {
        JsonNode proof = Json.object()
                .put("address", address)
                .put("signature", signature)
                .put("nonce", nonce);
        return new RestCall("verify", "/api/auth/verify", proof, SMALL_REPLY);
    }

    public static RestCall games() {
        return new RestCall("games", "/api/games", null, SMALL_REPLY);
    }

    public static RestCall spec(String gameType, int maxBytes) {
        return new RestCall("spec", "/api/games/" + segment(gameType, Code.GAME_NOT_FOUND) + "/spec", null, maxBytes);
    }

    public static RestCall lobby() {
        return new RestCall("lobby", "/api/lobby", null, LIST_REPLY);
    }

    public static RestCall createRoom(JsonNode body) {
        return new RestCall("create_room", "/api/rooms", body, SMALL_REPLY);
    }

    public static RestCall join(String tableId, JsonNode body) {
        return new RestCall("join", room(tableId) + "/join", body, SMALL_REPLY);
    }

    public static RestCall leave(String tableId) {
        return new RestCall("leave", room(tableId) + "/leave", Json.object(), SMALL_REPLY);
    }

    public static RestCall balance() {
        return new RestCall("balance", "/api/wallet/balance", null, SMALL_REPLY);
    }

    public static RestCall walletConfig() {
        return new RestCall("wallet_config", "/api/wallet/config", null, SMALL_REPLY);
    }

    public static RestCall transactions(Map<String, String> query) {
        StringJoiner text = new StringJoiner("&", "?", "").setEmptyValue("");
        query.forEach((name, value) -> text.add(encode(name) + "=" + encode(value)));
        return new RestCall("transactions", "/api/wallet/transactions" + text, null, SMALL_REPLY);
    }

    /** The target without its query. */
    public String path() {
        int query = target.indexOf('?');
        return query < 0 ? target : target.substring(0, query);
    }

    public boolean isRead() {
        return body == null;
    }

    @Override
    public String toString() {
        return name;
    }

    private static String room(String tableId) {
        return "/api/rooms/" + segment(tableId, Code.TABLE_NOT_FOUND);
    }

    /** Dot segments are refused, not encoded: a proxy may decode them and then follow them. */
    private static String segment(String id, Code notFound) {
        if (id.isEmpty() || id.length() > Fields.MAX_ID_LENGTH || id.matches("(?s)(.*[/\\\\])?\\.\\.?([/\\\\;].*)?")) {
            throw new Problem(
                    notFound,
                    "'%s' cannot be an id: it is empty, over %d characters, or a relative path."
                            .formatted(Text.oneLine(id), Fields.MAX_ID_LENGTH));
        }
        return encode(id);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
