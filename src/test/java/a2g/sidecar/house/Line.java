package a2g.sidecar.house;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import a2g.sidecar.games.wire.Wire;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A WebSocket to the house. Reading from it also checks that the sequence has no gap. */
final class Line implements WebSocket.Listener {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    final List<ObjectNode> read = new ArrayList<>();
    final AtomicInteger pings = new AtomicInteger();

    private final BlockingQueue<String> arrived = new LinkedBlockingQueue<>();
    private final StringBuilder partial = new StringBuilder();
    private final WebSocket socket;
    private volatile boolean closed;

    Line(HttpClient http, URI uri) {
        socket = http.newWebSocketBuilder().buildAsync(uri, this).join();
    }

    /** Single quotes stand for double ones. Returns the whole message. */
    ObjectNode send(String type, String fields) {
        ObjectNode message = Wire.read(fields.replace('\'', '"'))
                .put("type", type)
                .put("messageId", UUID.randomUUID().toString());
        sendRaw(Wire.write(message));
        return message;
    }

    ObjectNode answer(JsonNode request, String payload) {
        return send(
                "submit_action",
                "{'gameType':%s,'tableId':%s,'payload':%s}"
                        .formatted(request.get("gameType"), request.get("tableId"), payload));
    }

    void sendRaw(String text) {
        socket.sendText(text, true).join();
    }

    ObjectNode next() {
        try {
            String text = arrived.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertThat(text).as("a message from the house").isNotNull();
            ObjectNode message = Wire.read(text);
            read.add(message);
            assertThat(message.path("sequence").intValue()).isEqualTo(read.size());
            return message;
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    ObjectNode next(String type) {
        return Stream.generate(this::next)
                .filter(message -> Wire.text(message, "type").equals(type))
                .findFirst()
                .orElseThrow();
    }

    String nextError() {
        return Wire.text(next("error"), "code");
    }

    /** Returns once the house has handled all that was sent, and all that it said before has been read. */
    ObjectNode sync() {
        send("balance_query", "{}");
        return next("balance_response");
    }

    /** Returns once the house has closed its side too. */
    void hangUp() {
        socket.sendClose(WebSocket.NORMAL_CLOSURE, "").join();
        awaitClosed();
    }

    void awaitClosed() {
        await().pollDelay(Duration.ZERO).atMost(PATIENCE).until(() -> closed);
    }

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
        partial.append(text);
        if (last) {
            arrived.add(partial.toString());
            partial.setLength(0);
        }
        from.request(1);
        return null;
    }

    @Override
    public CompletionStage<?> onPing(WebSocket from, ByteBuffer data) {
        pings.incrementAndGet();
        from.request(1);
        return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
        closed = true;
        return null;
    }

    @Override
    public void onError(WebSocket from, Throwable error) {
        closed = true;
    }
}
