package a2g.sidecar.protocol.wire;

import a2g.sidecar.support.json.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A message for the server, still without its id, sequence number and time. It is written once. */
public final class ClientMessage {
    /** The envelope's fixed text and fields, with room to spare. */
    private static final int ENVELOPE_BYTES = 224;

    private final ObjectNode fields;

    private ClientMessage(String type) {
        fields = Json.object().put("type", type);
    }

    public static ClientMessage authenticate(String token) {
        return new ClientMessage("authenticate").with("token", token);
    }

    public static ClientMessage reconnect(String sessionId, @Nullable String lastSeenMessageId) {
        return new ClientMessage("reconnect").with("sessionId", sessionId).with("lastSeenMessageId", lastSeenMessageId);
    }

    public static ClientMessage extendSession() {
        return new ClientMessage("session_extend");
    }

    public static ClientMessage balanceQuery() {
        return new ClientMessage("balance_query");
    }

    public static ClientMessage ping() {
        return new ClientMessage("heartbeat").with("direction", "ping");
    }

    public static ClientMessage pong() {
        return new ClientMessage("heartbeat").with("direction", "pong");
    }

    public static ClientMessage submitAction(String gameType, String tableId, JsonNode payload) {
        ClientMessage message =
                new ClientMessage("submit_action").with("gameType", gameType).with("tableId", tableId);
        message.fields.set("payload", payload);
        return message;
    }

    public static ClientMessage invalidPayload(
            String gameType, String tableId, String message, @Nullable String relatedMessageId) {
        return new ClientMessage("game_error")
                .with("gameType", gameType)
                .with("tableId", tableId)
                .with("code", Violation.INVALID_PAYLOAD.name())
                .with("message", message)
                .with("relatedMessageId", relatedMessageId);
    }

    /** The most bytes that an action's payload may have at this table. An escaped character takes six. */
    public static int roomForPayload(String gameType, String tableId) {
        return MessageReader.MAX_BYTES - ENVELOPE_BYTES - 6 * (gameType.length() + tableId.length());
    }

    public byte[] write(String messageId, long sequence, long timestamp) {
        return Json.bytes(fields.put("messageId", messageId)
                .put("sequence", sequence)
                .put("protocolVersion", "1.0")
                .put("timestamp", timestamp));
    }

    private ClientMessage with(String name, @Nullable String value) {
        if (value != null) {
            fields.put(name, value);
        }
        return this;
    }
}
