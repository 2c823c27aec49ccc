package a2g.sidecar.testing;

import static a2g.sidecar.testing.Jsons.json;
import static a2g.sidecar.testing.Jsons.text;

import a2g.sidecar.support.json.Json;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.http.websocket.WebsocketInbound;
import reactor.netty.http.websocket.WebsocketOutbound;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The WebSocket of a {@link ScriptedServer}. It answers the handshake and the housekeeping, unless told otherwise. */
public final class ScriptedSocket {
    /** Every message of the client's, over all sockets. A pong frame shows as one of the type {@code (pong)}. */
    public final Inbox<JsonNode> received = new Inbox<>();

    public volatile String hello = "{'protocolVersion':'1.0','supportedGames':['kite-duel']}";
    public volatile String authenticated = "{'balance':1000}";
    public volatile int balance = 1000;
    private final Map<String, Consumer<JsonNode>> reactions = new ConcurrentHashMap<>();
    private Sinks.Many<WebSocketFrame> outgoing;
    private Channel channel;

    ScriptedSocket() {
        on("authenticate", message -> send("authenticated", authenticated));
        on("balance_query", message -> send("balance_response", "{'balance':%d}", balance));
        on("session_extend", message -> send("session_extended", "{}"));
    }

    /** Replaces what is done when the client sends this type. */
    public void on(String type, Consumer<JsonNode> reaction) {
        reactions.put(type, reaction);
    }

    /** A message with a new id and the present time, unless its fields give others. */
    public static ObjectNode message(String type, String fields, Object... values) {
        return Json.object()
                .put("type", type)
                .put("messageId", UUID.randomUUID().toString())
                .put("timestamp", System.currentTimeMillis())
                .setAll((ObjectNode) json(fields, values));
    }

    public JsonNode send(String type, String fields, Object... values) {
        return send(message(type, fields, values));
    }

    public JsonNode send(JsonNode message) {
        sendText(Json.text(message));
        return message;
    }

    public void sendText(String text) {
        emit(new TextWebSocketFrame(text));
    }

    public void ping() {
        emit(new PingWebSocketFrame());
    }

    public synchronized void cut() {
        if (channel != null) {
            channel.close();
        }
    }

    public JsonNode take(String type) {
        return received.take(
                "the client's " + type, message -> text(message, "/type").equals(type));
    }

    public List<JsonNode> all(String type) {
        return received.all(message -> text(message, "/type").equals(type));
    }

    synchronized Mono<Void> serve(WebsocketInbound in, WebsocketOutbound out) {
        outgoing = Sinks.many().unicast().onBackpressureBuffer();
        in.withConnection(connection -> channel = connection.channel());
        send("hello", hello);
        return Mono.firstWithSignal(
                        in.aggregateFrames()
                                .receiveFrames()
                                .doOnNext(this::receive)
                                .then(),
                        out.sendObject(outgoing.asFlux()).then())
                .onErrorComplete();
    }

    private synchronized void emit(WebSocketFrame frame) {
        // As on a real network, what is sent into a closed socket is lost.
        if (outgoing.tryEmitNext(frame).isFailure()) {
            frame.release();
        }
    }

    private void receive(WebSocketFrame frame) {
        if (frame instanceof PongWebSocketFrame) {
            received.add(json("{'type':'(pong)'}"));
        } else if (frame instanceof TextWebSocketFrame sent) {
            JsonNode message = Jsons.parse(sent.text());
            reactions.getOrDefault(text(message, "/type"), ignored -> {}).accept(message);
            received.add(message);
        }
    }
}
