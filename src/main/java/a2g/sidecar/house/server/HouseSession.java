package a2g.sidecar.house.server;

import a2g.sidecar.games.Game;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import a2g.sidecar.house.account.BoundedMap;
import a2g.sidecar.house.account.HouseAccount;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A signed-in wallet: its seats, its one socket, and what it has sent and been sent. */
public final class HouseSession {
    private static final long LIFE_MILLIS = 24 * 3_600_000L;
    private static final long WARNING_MILLIS = 10 * 60_000L;
    private static final long IDLE_MILLIS = 30 * 60_000L;
    private static final long HOLD_MILLIS = 120_000;
    private static final int REMEMBERED_RECEIVED = 20_000;
    private static final int REMEMBERED_SENT = 50_000;

    /** Shared among the seats, so that a resume of thousands of them fits the socket's buffer. */
    private static final int RESUME_BYTES = 16 << 20;

    private final House house;
    private final String id;
    private final String token;
    private final HouseAccount account;
    private final Map<String, Sitting> sittings = new LinkedHashMap<>();
    private final BoundedMap<String, Boolean> received = new BoundedMap<>(REMEMBERED_RECEIVED);

    /** For each message's id, the position up to which a client that saw it has seen everything. */
    private final BoundedMap<String, Long> positions = new BoundedMap<>(REMEMBERED_SENT);

    private @Nullable Connection connection;
    private long position;
    private long expiresAt;
    private long heardAt;
    private long heldUntil = Long.MAX_VALUE;
    private boolean warned;

    HouseSession(House house, String id, String token, HouseAccount account) {
        this.house = house;
        this.id = id;
        this.token = token;
        this.account = account;
        heardAt = house.now();
        expiresAt = heardAt + LIFE_MILLIS;
    }

    public HouseAccount account() {
        return account;
    }

    /** Joining a table again buys nothing. */
    public ObjectNode join(String tableId, JsonNode request) {
        Room room = house.lobby().room(tableId);
        Sitting sitting = sittings.get(tableId);
        if (sitting == null) {
            Game game = room.table().game();
            long buyIn = request.hasNonNull("buyIn")
                    ? Chips.read(
                            request,
                            "buyIn",
                            game.stakes().minBuyIn(),
                            game.stakes().maxBuyIn(),
                            1)
                    : game.stakes().minBuyIn();
            sitting = Sitting.join(this, room, buyIn);
            sittings.put(tableId, sitting);
            house.lobby().keepOpen(game);
        }
        return receipt(room).put("chips", Chips.amount(sitting.seat().chips()));
    }

    /** Leaving a table again does nothing. */
    public ObjectNode leave(String tableId) {
        Room room = house.lobby().room(tableId);
        Sitting sitting = sittings.remove(tableId);
        if (sitting != null) {
            room.table().leave(sitting.seat());
        }
        return receipt(room);
    }

    void unseated(String tableId) {
        sittings.remove(tableId);
    }

    String id() {
        return id;
    }

    String token() {
        return token;
    }

    long now() {
        return house.now();
    }

    boolean connected() {
        return connection != null;
    }

    @Nullable
    Sitting sitting(String tableId) {
        return sittings.get(tableId);
    }

    ObjectNode describe() {
        return expiry().put("walletAddress", account.address()).put("sessionId", id);
    }

    void heard() {
        heardAt = now();
    }

    /** Returns whether this is the first message with this id. */
    boolean firstReceipt(String messageId) {
        return received.putIfAbsent(messageId, true) == null;
    }

    SealedMessage seal(String type, ObjectNode fields) {
        return house.seal(type, fields);
    }

    /** Sends the message if there is a socket, and returns its position. */
    long send(SealedMessage message) {
        send(message, ++position);
        return position;
    }

    void authenticate(Connection fresh) {
        attach(fresh, position);
        ObjectNode fields = describe().put("balance", account.balance()).put("linkedUserId", "practice");
        fields.putObject("permissions");
        send(seal("authenticated", fields));
        for (Sitting sitting : List.copyOf(sittings.values())) {
            sitting.tell(
                    "game_state_update",
                    Wire.object().set("payload", sitting.table().stateFor(sitting.seat())));
        }
    }

    void resume(Connection fresh, String lastSeenMessageId) {
        if (sittings.isEmpty()) {
            throw new Refusal("AUTH_REQUIRED", "This session holds no seat. Send authenticate instead.");
        }
        long lastSeen = Objects.requireNonNullElse(positions.get(lastSeenMessageId), 0L);
        attach(fresh, lastSeen);
        int budget = Math.min(Backlog.MAX_BYTES, RESUME_BYTES / sittings.size());
        int unreported = sittings.size();
        for (Sitting sitting : List.copyOf(sittings.values())) {
            // Only the last report shows that the client has caught up on every table.
            send(seal("reconnect_state", sitting.report(lastSeen, budget)), --unreported == 0 ? position : lastSeen);
        }
    }

    void dropped(Connection closed) {
        if (closed.equals(connection)) {
            connection = null;
            heldUntil = now() + HOLD_MILLIS;
        }
    }

    void extend() {
        expiresAt = now() + LIFE_MILLIS;
        warned = false;
        send(seal("session_extended", expiry()));
    }

    void warnIfExpiring() {
        if (!warned && connected() && now() >= expiresAt - WARNING_MILLIS) {
            warned = true;
            send(seal("session_expiring", expiry()));
        }
    }

    boolean lapsed() {
        return now() >= Math.min(expiresAt, Math.min(heldUntil, heardAt + IDLE_MILLIS));
    }

    void end(String why) {
        if (connection != null) {
            connection.refuseAndClose(new Refusal("AUTH_EXPIRED", why));
        }
        // Leaving one seat may close a table, and so free another.
        while (!sittings.isEmpty()) {
            leave(sittings.keySet().iterator().next());
        }
    }

    private void attach(Connection fresh, long seenUpTo) {
        if (connection != null) {
            connection.close();
        }
        connection = fresh;
        heldUntil = Long.MAX_VALUE;
        // A warning may have been lost with the last socket.
        warned = false;
        heard();
        positions.putIfAbsent(fresh.helloId(), seenUpTo);
        sittings.values().forEach(sitting -> sitting.table().wake());
    }

    private void send(SealedMessage message, long seenUpTo) {
        positions.putIfAbsent(message.id(), seenUpTo);
        if (connection != null) {
            connection.write(message);
        }
    }

    private ObjectNode expiry() {
        return Wire.object().put("expiresAt", expiresAt / 1000);
    }

    private ObjectNode receipt(Room room) {
        return Wire.object()
                .put("id", room.id())
                .put("gameType", room.table().game().type())
                .put("balance", account.balance());
    }
}
