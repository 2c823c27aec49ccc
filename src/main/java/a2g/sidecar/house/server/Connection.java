package a2g.sidecar.house.server;

import a2g.sidecar.games.Game;
import a2g.sidecar.games.Scheduler;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The A2G conversation on one socket: {@code hello}, then {@code authenticate} or {@code reconnect}, then play. */
public final class Connection {
    private static final long GREETING_MILLIS = 10_000;
    private static final long PING_MILLIS = 30_000;
    private static final int MAX_ID_LENGTH = 128;

    private final House house;
    private final Socket socket;
    private final SealedMessage hello;
    private Scheduler.Timer timer;
    private @Nullable HouseSession session;
    private long sequence;
    private boolean closed;

    public Connection(House house, Socket socket) {
        this.house = house;
        this.socket = socket;
        ObjectNode fields = Wire.object().put("serverId", House.SERVER_ID).put("protocolVersion", "1.0");
        house.catalog().games().games().stream().map(Game::type).forEach(fields.putArray("supportedGames")::add);
        fields.putObject("capabilities").put("provablyFair", true).put("multiTable", true);
        hello = house.seal("hello", fields);
        timer = house.timers()
                .after(
                        GREETING_MILLIS,
                        () -> refuseAndClose(
                                new Refusal("AUTH_REQUIRED", "Send authenticate or reconnect within 10 s of hello.")));
        write(hello);
    }

    public void receive(String text) {
        if (closed) {
            return;
        }
        String messageId = "";
        try {
            ObjectNode message = Wire.read(text);
            String given = Wire.text(message, "messageId");
            messageId = given.length() <= MAX_ID_LENGTH ? given : "";
            if (Wire.text(message, "type").equals("submit_action")) {
                submit(message, messageId);
            } else if (session == null) {
                greet(message);
            } else {
                keepHouse(admit(messageId), message);
            }
        } catch (Refusal refusal) {
            send("error", refusal.about(messageId));
        }
    }

    /** The socket is gone, by whichever side's doing. */
    public void dropped() {
        closed = true;
        timer.cancel();
        if (session != null) {
            session.dropped(this);
        }
    }

    String helloId() {
        return hello.id();
    }

    void write(SealedMessage message) {
        socket.send(message.numbered(++sequence));
    }

    void refuseAndClose(Refusal refusal) {
        send("error", refusal.toJson());
        close();
    }

    void close() {
        dropped();
        socket.close();
    }

    private void greet(JsonNode message) {
        HouseSession found;
        switch (Wire.text(message, "type")) {
            case "authenticate" -> {
                if (!Wire.text(message, "protocolVersion").matches("1(\\.\\d+){1,2}")) {
                    throw new Refusal("VERSION_UNSUPPORTED", "protocolVersion must be \"1.0\".");
                }
                found = house.sessionByToken(Wire.text(message, "token"));
                found.authenticate(this);
            }
            case "reconnect" -> {
                found = house.sessionById(Wire.text(message, "sessionId"));
                found.resume(this, Wire.text(message, "lastSeenMessageId"));
            }
            default -> throw unauthenticated();
        }
        session = found;
        timer.cancel();
        timer = house.timers().after(PING_MILLIS, this::ping);
    }

    private void keepHouse(HouseSession current, JsonNode message) {
        switch (Wire.text(message, "type")) {
            case "heartbeat" -> {
                if (!Wire.text(message, "direction").equals("pong")) {
                    send("heartbeat", Wire.object().put("direction", "pong"));
                }
            }
            case "balance_query" ->
                send(
                        "balance_response",
                        Wire.object().put("balance", current.account().balance()));
            case "session_extend" -> current.extend();
            default -> {
                // A2G has unknown types ignored, and ack and a client's game_error need no answer.
            }
        }
    }

    private void submit(JsonNode message, String messageId) {
        String outcome = "INTERNAL_ERROR";
        try {
            outcome = play(admit(messageId), message, messageId);
        } catch (Refusal refusal) {
            outcome = refusal.code().equals("DUPLICATE_MESSAGE") ? "duplicate" : refusal.code();
            throw refusal;
        } finally {
            house.ledger()
                    .add(house.now(), session == null ? null : session.account().address(), message, outcome);
        }
    }

    private static String play(HouseSession current, JsonNode message, String messageId) {
        if (messageId.isEmpty()) {
            throw new Refusal(
                    "INVALID_REQUEST", "submit_action needs a messageId of at most " + MAX_ID_LENGTH + " characters.");
        }
        Sitting sitting = current.sitting(Wire.text(message, "tableId"));
        if (sitting == null) {
            throw new Refusal("TABLE_NOT_FOUND", "This session has no seat at that table. Join it first.");
        }
        String gameType = sitting.table().game().type();
        if (!Wire.text(message, "gameType").equals(gameType)) {
            throw new Refusal("GAME_NOT_FOUND", "This table's gameType is " + gameType + ".");
        }
        try {
            sitting.table().act(sitting.seat(), message.path("payload"));
            return "applied";
        } catch (Refusal refusal) {
            sitting.tell("game_error", refusal.about(messageId));
            return refusal.code();
        }
    }

    private HouseSession admit(String messageId) {
        if (session == null) {
            throw unauthenticated();
        }
        session.heard();
        if (!messageId.isEmpty() && !session.firstReceipt(messageId)) {
            throw new Refusal(
                    "DUPLICATE_MESSAGE", "A message with this id has already arrived, so this one was ignored.");
        }
        return session;
    }

    private void ping() {
        timer = house.timers().after(PING_MILLIS, this::ping);
        socket.ping();
        send("heartbeat", Wire.object().put("direction", "ping"));
    }

    private void send(String type, ObjectNode fields) {
        SealedMessage message = house.seal(type, fields);
        if (session == null) {
            write(message);
        } else {
            session.send(message);
        }
    }

    private static Refusal unauthenticated() {
        return new Refusal("AUTH_REQUIRED", "Send authenticate or reconnect first.");
    }
}
