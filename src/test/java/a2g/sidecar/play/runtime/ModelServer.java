package a2g.sidecar.play.runtime;

import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReplies.Grant;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.support.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An A2G server with a skewed clock that refuses, repeats itself, replays too much and forgets sessions. */
final class ModelServer {
    final List<ModelTable> tables = new ArrayList<>();

    private final World world;
    private final long skewMillis;
    private final boolean replaysEverything;
    private final List<Sent> log = new ArrayList<>();
    private final Set<String> received = new HashSet<>();
    private ModelNetwork.Socket socket;
    private int session;
    private int made;
    boolean listsTransactions = true;

    private final ModelWallet wallet;

    /** {@code table} is null for a message that is not replayed. */
    private record Sent(ObjectNode message, ModelTable table, Watch watch) {}

    /** What is to be noted when a message reaches the sidecar's socket, and when the sidecar applies it. */
    record Watch(Runnable onArrival, Runnable onApplying) {
        static final Watch NONE = new Watch(() -> {}, () -> {});

        void arrived() {
            onArrival.run();
        }

        void applied() {
            onApplying.run();
        }
    }

    /** With a wallet, its tables are costly ones. */
    ModelServer(World world, ModelWallet wallet) {
        this.wallet = wallet;
        this.world = world;
        this.skewMillis = world.random.nextLong(-3_600_000, 3_600_000);
        this.replaysEverything = world.chance(20);
        open("d", ModelGames.TURNS);
        for (String id : world.chance(25) ? List.of("w", "x") : List.of("w")) {
            open(id, world.chance(75) ? ModelGames.WINDOWS : ModelGames.TURNS);
        }
    }

    private void open(String id, String gameType) {
        tables.add(
                wallet == null
                        ? new PlainTable(id, gameType, world, this)
                        : new CostlyTable(id, gameType, world, this, wallet));
    }

    long millis() {
        return world.millis() + skewMillis;
    }

    ModelTable table(String id) {
        return tables.get("dwx".indexOf(id));
    }

    ObjectNode message(String type) {
        return Json.object().put("type", type).put("messageId", "m" + made++).put("timestamp", millis());
    }

    void tell(ModelTable table, ObjectNode message) {
        tell(table, message, Watch.NONE);
    }

    void tell(ModelTable table, ObjectNode message, Watch watch) {
        log.add(new Sent(message, table, watch));
        if (socket != null) {
            socket.toClient(message, watch);
            if (world.fault(3)) {
                socket.toClient(message, Watch.NONE);
            }
        }
    }

    int worstLoss() {
        return tables.stream().mapToInt(ModelTable::worstLoss).sum();
    }

    Grant signIn() {
        forgetSession();
        return new Grant("token-" + session, "session-" + session, null);
    }

    void forgetSession() {
        session++;
        log.clear();
        received.clear();
        tables.forEach(ModelTable::unseat);
        if (socket != null) {
            socket.cut(true);
            socket = null;
        }
    }

    RestReply call(RestCall call, String token) {
        if (!token.equals("token-" + session)) {
            return reply(401, Json.object());
        }
        String[] path = call.target().split("/");
        ObjectNode body = Json.object();
        switch (call.name()) {
            case "spec" -> {
                return new RestReply(200, null, ModelGames.markdown(path[3]), null, 0);
            }
            case "transactions" -> {
                return reply(listsTransactions ? 200 : 500, wallet.page(call.target()));
            }
            case "games" -> body.putArray("games");
            case "lobby" -> {
                ArrayNode rooms = body.putArray("rooms");
                tables.forEach(table -> rooms.addObject().put("id", table.id).put("gameType", table.gameType));
            }
            case "join" -> {
                if (table(path[3]).seated) {
                    return reply(400, body.put("code", "ALREADY_SEATED"));
                }
                table(path[3]).seat(call.body().path("buyIn").asInt());
            }
            case "leave" -> {
                table(path[3]).unseat();
                log.replaceAll(sent -> sent.table == table(path[3]) ? new Sent(sent.message, null, sent.watch) : sent);
            }

            default -> throw new AssertionError("An unexpected call: " + call);
        }
        return reply(200, body);
    }

    /** {@code turn} is what an action answers, as judged when it left the sidecar. */
    void receive(ModelNetwork.Socket from, JsonNode message, ModelTable.Asked turn) {
        switch (message.path("type").asString()) {
            case "authenticate" -> {
                if (admit(from, message.path("token").asString().equals("token-" + session))) {
                    tell(null, message("authenticated").put("balance", 1));
                }
            }
            case "reconnect" -> {
                if (admit(from, message.path("sessionId").asString().equals("session-" + session))) {
                    resume(message.path("lastSeenMessageId").asString(""));
                }
            }
            case "submit_action" -> act(table(message.path("tableId").asString()), message, turn);
            case "balance_query" -> {
                if (from == socket) {
                    tell(null, message("balance_response").put("balance", 1));
                }
            }
            default -> {}
        }
    }

    private boolean admit(ModelNetwork.Socket from, boolean known) {
        if (known) {
            socket = from;
        } else {
            from.toClient(message("error").put("code", "AUTH_EXPIRED"), Watch.NONE);
        }
        return known;
    }

    private void resume(String lastSeen) {
        int from = 0;
        for (int i = 0; i < log.size() && !replaysEverything; i++) {
            from = log.get(i).message.path("messageId").asString().equals(lastSeen) ? i + 1 : from;
        }
        List<Sent> unseen = List.copyOf(log.subList(from, log.size()));
        for (ModelTable table : tables) {
            List<Sent> missed =
                    unseen.stream().filter(sent -> sent.table == table).toList();
            if (table.seated) {
                ObjectNode report = table.message("reconnect_state");
                report.putArray("missedMessages")
                        .addAll(missed.stream().map(Sent::message).toList());
                tell(
                        null,
                        report,
                        new Watch(
                                () -> missed.forEach(sent -> sent.watch.arrived()),
                                () -> missed.forEach(sent -> sent.watch.applied())));
            }
        }
    }

    private void act(ModelTable table, JsonNode message, ModelTable.Asked turn) {
        String id = message.path("messageId").asString();
        if (world.fault(8)) {
            refuse(table, "RATE_LIMITED", id);
        } else if (received.contains(id)) {
            world.tally.count("repeats that the server recognised");
            if (world.chance(70)) {
                refuse(table, "DUPLICATE_MESSAGE", id);
            }
        } else if (world.fault(4)) {
            refuse(table, "INTERNAL_ERROR", id);
        } else {
            received.add(id);
            if (!table.stands(turn)) {
                refuse(table, "NOT_YOUR_TURN", id);
            } else if (world.fault(10)) {
                refuse(table, "INVALID_AMOUNT", id);
            } else {
                if (world.fault(4)) {
                    refuse(table, "INTERNAL_ERROR", id);
                }
                table.apply(message.path("payload"));
            }
        }
    }

    private void refuse(ModelTable table, String code, String related) {
        ObjectNode error = world.chance(50) ? table.message("game_error") : message("error");
        tell(world.chance(50) ? table : null, error.put("code", code).put("relatedMessageId", related));
    }

    private static RestReply reply(int status, JsonNode body) {
        return new RestReply(status, body, "", null, 0);
    }
}
