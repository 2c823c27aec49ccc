package a2g.sidecar.play.runtime;

import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.play.table.Receipt;
import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReplies.Grant;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.config.Control;
import a2g.sidecar.support.config.LimitSettings;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.testing.Limits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import tools.jackson.databind.JsonNode;

/** The engine with a server that a test speaks for, one message and one batch at a time. JSON is written with '. */
final class ScriptedEngine implements Upstream, Time {
    static final String RESULT = "{'type':'round_result','tableId':'t','payload':{}}";

    final World world = new World(1, new Tally());
    final ModelDisk disk = new ModelDisk(world, entries -> {});
    final List<Event> events = new ArrayList<>();
    final List<JsonNode> sent = new ArrayList<>();
    Consumer<Event> reader = events::add;
    Engine engine;
    int signIns;

    /** A reply of null never comes. */
    Function<RestCall, RestReply> rest = ScriptedEngine::usualReply;

    private final LimitSettings limits;
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private SocketListener socket;

    /** Signed in, and seated at the turn-based table "t". */
    ScriptedEngine() throws IOException {
        this("max-stake-per-round=" + ModelGames.STAKE_LIMIT);
    }

    ScriptedEngine(String... limitSettings) throws IOException {
        limits = Limits.of(limitSettings);
        restart();
        say("{'type':'authenticated'}");
        join();
    }

    /** As after a crash, up to the hello. */
    void restart() throws IOException {

        engine = new Engine(
                new Setup(
                        "server",
                        "wallet",
                        false,
                        limits,
                        false,
                        Control.NONE,
                        Duration.ofHours(1),
                        Duration.ofSeconds(20)),
                new Wiring(
                        this,
                        world.random,
                        this,
                        new Secrets(),
                        disk,
                        disk::flushHistory,
                        List.of(event -> reader.accept(event), disk::addToHistory),
                        ModelGames::parsed,
                        tasks::add,
                        tasks::add));
        engine.start();
        settle();
        say("{'type':'hello'}");
    }

    void join() {
        engine.joins.join("t", Json.object().put("buyIn", ModelGames.BUY_IN));
        settle();
    }

    void drop() {
        socket.closed("cut", false);
        settle();
        say("{'type':'hello'}");
    }

    /** All in one batch. */
    void say(String... messages) {
        for (String message : messages) {
            socket.frame(message.replace('\'', '"').getBytes(StandardCharsets.UTF_8), now());
        }
        settle();
    }

    CompletableFuture<Receipt> bet(int amount) {
        CompletableFuture<Receipt> reply = engine.answers.answer(
                engine.decisions.next("t").id(),
                Answer.of(Json.object().put("action", "bet").put("amount", amount), null));
        settle();
        return reply;
    }

    void pass(long millis) {
        world.now += millis * MILLISECOND;
        settle();
    }

    void settle() {
        engine.finishBatch();
        while (!tasks.isEmpty()) {
            tasks.remove().run();
            engine.finishBatch();
        }
    }

    List<JsonNode> sent(String type) {
        return sent.stream()
                .filter(message -> message.path("type").asString().equals(type))
                .toList();
    }

    List<String> fields(Kind kind, String field) {
        return events.stream()
                .filter(event -> event.kind() == kind)
                .map(event -> event.field(field))
                .toList();
    }

    static String turn(String messageId) {
        return "{'type':'game_action_request','messageId':'" + messageId + "','tableId':'t','timeoutSeconds':10,"
                + "'payload':{'turn':1,'availableActions':[{'type':'fold'},{'type':'bet'}]}}";
    }

    static RestReply usualReply(RestCall call) {
        return call.name().equals("spec")
                ? new RestReply(200, null, ModelGames.markdown(ModelGames.TURNS), null, 0)
                : new RestReply(
                        200,
                        parse("{\"games\":[{\"gameType\":\"duel\"}],\"rooms\":[{\"id\":\"t\",\"gameType\":\"duel\"}]}"),
                        "",
                        null,
                        0);
    }

    @Override
    public long now() {
        return world.now;
    }

    @Override
    public long wallMillis() {
        return world.millis();
    }

    @Override
    public void openSocket(SocketListener listener) {
        socket = listener;
    }

    @Override
    public void closeSocket() {}

    @Override
    public void ping() {}

    @Override
    public void send(List<byte[]> frames) {
        frames.forEach(frame -> sent.add(parse(new String(frame, StandardCharsets.UTF_8))));
    }

    @Override
    public void catchUp(LongConsumer done) {
        long readAt = now();
        tasks.add(() -> done.accept(readAt));
    }

    @Override
    public void call(RestCall call, String token, Consumer<RestReply> done) {
        RestReply reply = rest.apply(call);
        if (reply != null) {
            tasks.add(() -> done.accept(reply));
        }
    }

    @Override
    public void signIn(SignInListener listener) {
        signIns++;
        tasks.add(() -> listener.granted(new Grant("token-" + signIns, "session", null)));
    }

    private static JsonNode parse(String json) {
        try {
            return Json.parse(json);
        } catch (MalformedJsonException e) {
            throw new AssertionError(e);
        }
    }
}
