package a2g.sidecar.protocol.wire;

import a2g.sidecar.protocol.wire.ServerMessage.Broken;
import a2g.sidecar.protocol.wire.ServerMessage.Meant;
import a2g.sidecar.support.json.Fingerprint;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.time.Time;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a frame. Whatever the bytes, the result is a message: at worst a {@link Broken} one that names the fault. */
public final class MessageReader {
    public static final int MAX_BYTES = 65_536;
    public static final int MAX_RESUME_BYTES = 1 << 20;
    private static final BigDecimal LONGEST_TIMEOUT_SECONDS = BigDecimal.valueOf(Time.DAY / Time.SECOND);
    private static final List<String> ENVELOPE_FIELDS = List.of("timeoutSeconds", "tableId", "gameType");

    private final JsonNode root;
    private final String type;

    /** Set only where the frame may hold a secret. */
    private final @Nullable Secrets secrets;

    private MessageReader(JsonNode root, @Nullable Secrets secrets) {
        this.root = root;
        this.type = Objects.requireNonNullElse(Json.string(root.get("type")), "");
        this.secrets = secrets;
    }

    public static Envelope read(byte[] frame, Secrets known) {
        Secrets secrets = known.mayAppearIn(frame) ? known : null;
        MessageReader reader;
        String fault = null;
        try {
            reader = new MessageReader(Json.parse(frame), secrets);
        } catch (MalformedJsonException e) {
            reader = new MessageReader(BrokenFrames.envelope(frame), secrets);
            fault = e.getMessage();
        }
        int limit = reader.type.equals("reconnect_state") ? MAX_RESUME_BYTES : MAX_BYTES;
        if (frame.length > limit) {
            String message = "A message of %d bytes was dropped: the limit is %d.".formatted(frame.length, limit);
            return reader.envelope(reader.broken(Violation.MESSAGE_TOO_LARGE, message));
        }
        return reader.envelope(fault == null ? reader.message() : reader.malformed("A message was dropped: " + fault));
    }

    private Envelope envelope(ServerMessage message) {
        String messageId = Fields.id(root.get("messageId"));
        return new Envelope(
                messageId,
                messageId != null ? messageId : fingerprint(),
                Fields.whole(root.get("sequence")),
                Fields.whole(root.get("timestamp")),
                Fields.id(field("tableId")),
                Fields.id(root.get("gameType")),
                message);
    }

    /** Null without a timestamp, since two equal messages could then both be new. */
    private @Nullable String fingerprint() {
        Long timestamp = Fields.whole(root.get("timestamp"));
        return timestamp == null
                ? null
                : Long.toHexString(
                        Fingerprint.of(Json.array().add(type).add(timestamp).add(root.path("payload"))));
    }

    private ServerMessage message() {
        return switch (type) {
            case "" -> malformed("A message was dropped: it is not an object with a string in type");
            case "game_action_request" -> request(false);
            case "betting_window_open" -> request(true);
            case "betting_window_closed" -> new ServerMessage.WindowClosed();
            case "round_result" -> new ServerMessage.Result(result());
            case "game_state_update" -> new ServerMessage.Update(payload());
            case "player_action_broadcast" -> new ServerMessage.Broadcast(payload());
            case "seed_commitment", "seed_reveal" -> seed();
            case "error", "game_error" ->
                new ServerMessage.Failure(
                        text("code", "UNKNOWN"), text("message", ""), Fields.id(field("relatedMessageId")));
            case "hello" -> hello();
            case "authenticated" -> authenticated();
            case "session_expiring" -> new ServerMessage.SessionExpiring();
            case "session_extended" -> new ServerMessage.SessionExtended(Fields.epochMillis(field("expiresAt")));
            case "heartbeat" ->
                text("direction", "").equals("ping") ? new ServerMessage.Ping() : new ServerMessage.Ignored();
            case "balance_response" -> balance();
            case "reconnect_state" -> resumed();
            default -> new ServerMessage.Ignored();
        };
    }

    private ServerMessage request(boolean window) {
        BigDecimal seconds = Json.decimal(field("timeoutSeconds"));
        if (seconds == null || seconds.signum() <= 0) {
            return broken(Violation.INVALID_PAYLOAD, type + ": timeoutSeconds must be a number above 0.");
        }
        if (!(payload() instanceof ObjectNode payload)) {
            return broken(Violation.INVALID_PAYLOAD, type + ": payload must be an object.");
        }
        List<String> borrowed = new ArrayList<>();
        for (String name : ENVELOPE_FIELDS) {
            if (!root.hasNonNull(name) && payload.has(name)) {
                borrowed.add(name);
            }
        }
        long nanos = seconds.min(LONGEST_TIMEOUT_SECONDS).movePointRight(9).longValue();
        return new ServerMessage.Request(window, nanos, payload, borrowed);
    }

    private ServerMessage seed() {
        boolean reveal = type.equals("seed_reveal");
        String name = reveal ? "seed" : "seedHash";
        String value = Json.string(field(name));
        JsonNode handId = field("handId");
        if (value == null || Fields.id(handId) == null) {
            return malformed("%s needs handId and a string in %s".formatted(type, name));
        }
        return reveal
                ? new ServerMessage.Reveal(redacted(handId), value, text("algorithm", "sha256"))
                : new ServerMessage.Commitment(redacted(handId), value);
    }

    private ServerMessage hello() {
        JsonNode version = redacted(field("protocolVersion"));
        return new ServerMessage.Hello(
                Fields.id(redacted(field("serverId"))),
                version.isString() || version.isNumber() ? Text.oneLine(version.asString()) : null,
                Fields.ids(redacted(field("supportedGames"))),
                field("capabilities").path("multiTable").asBoolean(true));
    }

    private ServerMessage authenticated() {
        JsonNode permissions = field("permissions");
        return new ServerMessage.Authenticated(
                RestReplies.credential(field("sessionId")),
                Fields.epochMillis(field("expiresAt")),
                available(),
                permissions.isObject() ? redacted(permissions) : Json.object());
    }

    private ServerMessage balance() {
        BigDecimal balance = available();
        return balance == null
                ? malformed("balance_response needs a number in balance or available")
                : new ServerMessage.Balance(balance);
    }

    /** A server may tell the credits that are available from those that are locked. */
    private @Nullable BigDecimal available() {
        JsonNode balance = field("balance");
        return Json.decimal(
                balance.isMissingNode() ? field("available") : balance.isObject() ? balance.get("available") : balance);
    }

    private JsonNode result() {
        JsonNode payload = payload();
        for (String name : List.of("winners", "totalRake")) {
            if (payload instanceof ObjectNode fields && !fields.hasNonNull(name) && root.hasNonNull(name)) {
                fields.set(name, redacted(root.path(name)));
            }
        }
        return payload;
    }

    private ServerMessage resumed() {
        List<Envelope> missed = new ArrayList<>();
        for (JsonNode item : field("missedMessages")) {
            MessageReader reader = new MessageReader(item, secrets);
            if (!reader.type.equals("reconnect_state")) {
                missed.add(reader.envelope(reader.message()));
            }
        }
        JsonNode state = field("currentState");
        return new ServerMessage.Resumed(state.isMissingNode() ? null : redacted(state), missed);
    }

    private Broken malformed(String message) {
        return broken(Violation.MALFORMED_MESSAGE, message + ".");
    }

    private Broken broken(Violation violation, String message) {
        Meant meant = switch (type) {
            case "game_action_request", "betting_window_open" -> Meant.REQUEST;
            case "round_result" -> Meant.RESULT;
            case "betting_window_closed" -> Meant.WINDOW_CLOSE;
            default -> Meant.OTHER;
        };
        return new Broken(violation, message, meant);
    }

    /** From the top level, else from the payload. */
    private JsonNode field(String name) {
        JsonNode value =
                root.hasNonNull(name) ? root.path(name) : root.path("payload").path(name);
        return value.isNull() ? MissingNode.getInstance() : value;
    }

    private String text(String name, String fallback) {
        JsonNode value = redacted(field(name));
        return value.isString() || value.isNumber() ? Text.oneLine(value.asString()) : fallback;
    }

    private JsonNode payload() {
        return root.hasNonNull("payload") ? redacted(root.path("payload")) : Json.object();
    }

    private JsonNode redacted(JsonNode value) {
        return secrets == null ? value : secrets.hide(value);
    }
}
