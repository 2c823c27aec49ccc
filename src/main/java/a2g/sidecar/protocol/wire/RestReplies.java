package a2g.sidecar.protocol.wire;

import a2g.sidecar.protocol.wire.money.Transaction;
import a2g.sidecar.support.json.Fingerprint;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;

/** The bodies of the server's REST replies. One that lacks what we need is an {@code UPSTREAM_ERROR}. */
public final class RestReplies {
    private static final int MAX_CREDENTIAL_LENGTH = 16_384;

    private RestReplies() {}

    public record Challenge(String message, String nonce) {}

    /** The result of a sign-in. */
    public record Grant(
            String token,
            @Nullable String sessionId,
            @Nullable Long expiresAtMillis) {
        @Override
        public String toString() {
            return "Grant";
        }
    }

    /** Assumed: a room's {@code id} is the {@code tableId} on the socket. */
    public record Room(
            String tableId,
            @Nullable String gameType,
            @Nullable BigDecimal minBuyin) {}

    /** A room of the lobby. What agents see of it is kept as text, which takes a tenth of a tree's memory. */
    public static final class ListedRoom {
        private final Room room;
        private final byte[] table;

        private ListedRoom(Room room, byte[] table) {
            this.room = room;
            this.table = table;
        }

        public Room room() {
            return room;
        }

        public JsonNode table() {
            return Json.encoded(table);
        }

        /** As {@link #table}, in a form that can be navigated. */
        public JsonNode parsed() {
            try {
                return Json.parseStored(table);
            } catch (MalformedJsonException e) {
                throw new IllegalStateException(e);
            }
        }

        int textBytes() {
            String gameType = Objects.requireNonNullElse(room.gameType(), "");
            return table.length + Character.BYTES * (room.tableId().length() + gameType.length());
        }
    }

    public record ListedGame(String gameType, @Nullable String specVersion) {}

    public record TransactionPage(
            List<Transaction> transactions, @Nullable Long total) {}

    public static Challenge challenge(JsonNode body) {
        String message = Json.string(body.get("message"));
        String nonce = Fields.id(body.get("nonce"));
        if (message == null || nonce == null) {
            throw lacks("challenge", "message and nonce");
        }
        return new Challenge(message, nonce);
    }

    public static Grant grant(JsonNode body) {
        String token = credential(body.get("token"));
        if (token == null || !token.chars().allMatch(letter -> letter > ' ' && letter < 127)) {
            throw lacks("verify", "token that fits in a header");
        }
        return new Grant(token, credential(body.get("sessionId")), Fields.epochMillis(body.get("expiresAt")));
    }

    private static JsonNode list(JsonNode body, String call, String field) {
        if (!body.path(field).isArray()) {
            throw lacks(call, "array in " + field);
        }
        return body.path(field);
    }

    public static List<ListedGame> games(JsonNode body) {
        List<ListedGame> games = new ArrayList<>();
        for (JsonNode game : list(body, "games", "games")) {
            String gameType = Fields.id(game.get("gameType"));
            JsonNode version = game.path("specVersion");
            if (gameType != null) {
                games.add(new ListedGame(gameType, version.isValueNode() ? version.asString("") : null));
            }
        }
        return games;
    }

    /** The rooms that have an id. {@link ReplyReader} has converted them already; plain JSON is converted here. */
    public static List<ListedRoom> lobby(JsonNode body) {
        return list(body, "lobby", "rooms")
                .valueStream()
                .map(entry -> entry instanceof POJONode read ? (ListedRoom) read.getPojo() : listed(entry))
                .filter(Objects::nonNull)
                .toList();
    }

    static @Nullable ListedRoom listed(JsonNode entry) {
        Room room = room(entry);
        return room == null ? null : new ListedRoom(room, Json.bytes(asTable(room.tableId(), entry)));
    }

    public static @Nullable Room room(JsonNode room) {
        String id = Fields.id(room.get("id"));
        return id == null ? null : new Room(id, Fields.id(room.get("gameType")), Json.decimal(room.get("minBuyin")));
    }

    /** A room as agents see it: {@code tableId} in place of {@code id}, then its other fields. */
    public static ObjectNode asTable(String tableId, JsonNode room) {
        ObjectNode table = Json.object().put("tableId", tableId);
        room.forEachEntry(table::putIfAbsent);
        return table.without("id");
    }

    public static TransactionPage transactions(JsonNode body) {
        List<Transaction> transactions = new ArrayList<>();
        Map<String, Integer> alike = new HashMap<>();
        for (JsonNode entry : list(body, "transactions", "transactions")) {
            String name = Objects.requireNonNullElse(Fields.id(entry.get("type")), "");
            Transaction.Type type = Transaction.Type.of(name);
            BigDecimal amount = Json.decimal(entry.get("amount"));
            if (amount == null && type != Transaction.Type.TRANSFER && type != Transaction.Type.UNKNOWN) {
                throw lacks("transactions", "number in a transaction's amount");
            }
            // One with no id is known by its content. A win and its rake may share an id.
            String id = Objects.requireNonNullElseGet(Fields.id(entry.get("txId")), () -> {
                String print = Long.toHexString(Fingerprint.of(entry));
                return print + "." + alike.merge(print, 1, Integer::sum);
            });
            transactions.add(new Transaction(
                    id + " " + (type == Transaction.Type.TRANSFER ? "" : name),
                    Fields.epochMillis(entry.get("timestamp")),
                    Fields.id(entry.get("tableId")),
                    Fields.id(entry.get("gameType")),
                    name,
                    amount == null ? BigDecimal.ZERO : amount.abs(),
                    Json.decimal(entry.get("balance"))));
        }
        return new TransactionPage(transactions, Fields.whole(body.get("total")));
    }

    static @Nullable String credential(@Nullable JsonNode value) {
        String text = Json.string(value);
        return text == null || text.isEmpty() || text.length() > MAX_CREDENTIAL_LENGTH ? null : text;
    }

    private static Problem lacks(String call, String what) {
        return new Problem(Code.UPSTREAM_ERROR, "The server's reply to the %s call has no %s.".formatted(call, what));
    }
}
