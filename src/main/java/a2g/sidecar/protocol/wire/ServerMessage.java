package a2g.sidecar.protocol.wire;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a server's message says, apart from its {@link Envelope}. */
public sealed interface ServerMessage {
    record Hello(
            @Nullable String serverId,
            @Nullable String protocolVersion,
            List<String> supportedGames,
            boolean multiTable)
            implements ServerMessage {
        public boolean speaksOurVersion() {
            return protocolVersion == null || protocolVersion.strip().matches("v?1(\\..*)?");
        }
    }

    record Authenticated(
            @Nullable String sessionId,
            @Nullable Long expiresAtMillis,
            @Nullable BigDecimal balance,
            JsonNode permissions)
            implements ServerMessage {
        @Override
        public String toString() {
            return "Authenticated";
        }
    }

    record SessionExpiring() implements ServerMessage {}

    record SessionExtended(@Nullable Long expiresAtMillis) implements ServerMessage {}

    record Ping() implements ServerMessage {}

    record Balance(BigDecimal balance) implements ServerMessage {}

    /** An {@code error} or a {@code game_error}. */
    record Failure(String code, String message, @Nullable String relatedMessageId) implements ServerMessage {
        public boolean isTransient() {
            return code.equals("RATE_LIMITED") || code.equals("INTERNAL_ERROR");
        }

        public boolean endsSession() {
            return code.equals("AUTH_EXPIRED") || code.equals("AUTH_INVALID") || code.equals("AUTH_REQUIRED");
        }

        public boolean isFatal() {
            return code.equals("ACCOUNT_NOT_LINKED") || code.equals("VERSION_UNSUPPORTED");
        }
    }

    /** A {@code reconnect_state}. */
    record Resumed(@Nullable JsonNode currentState, List<Envelope> missed) implements ServerMessage {}

    /** A message that has a meaning only at a table. */
    sealed interface Gameplay extends ServerMessage {}

    /** A turn, or a betting window. {@code borrowed} names the envelope's fields that the server put in the payload. */
    record Request(boolean window, long timeoutNanos, ObjectNode payload, List<String> borrowed) implements Gameplay {}

    record Result(JsonNode payload) implements Gameplay {}

    record WindowClosed() implements Gameplay {}

    record Update(JsonNode payload) implements Gameplay {}

    record Broadcast(JsonNode payload) implements Gameplay {}

    record Commitment(JsonNode handId, String seedHash) implements Gameplay {}

    record Reveal(JsonNode handId, String seed, String algorithm) implements Gameplay {}

    /** A message that breaks the protocol. Its type still counts: a broken request ends the turn before it. */
    record Broken(Violation violation, String message, Meant meant) implements ServerMessage {}

    enum Meant {
        REQUEST,
        RESULT,
        WINDOW_CLOSE,
        OTHER
    }

    record Ignored() implements ServerMessage {}
}
