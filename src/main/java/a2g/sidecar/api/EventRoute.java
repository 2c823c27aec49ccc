package a2g.sidecar.api;

import a2g.sidecar.events.EventSink;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.runtime.Sidecar;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** {@code GET /v1/events}. It writes to the channel itself, to know how much of the stream is still unread. */
public final class EventRoute {
    public static final String PATH = "/v1/events";

    private final Sidecar sidecar;
    private final Door door;

    public EventRoute(Sidecar sidecar, Door door) {
        this.sidecar = sidecar;
        this.door = door;
    }

    public Mono<Void> handle(HttpServerRequest request, HttpServerResponse response) {
        return Mono.defer(() -> {
                    door.admit(request.requestHeaders());
                    String tableId =
                            new Call("", request.uri(), request.requestHeaders(), new byte[0]).query("tableId");
                    String header = request.requestHeaders().get("Last-Event-ID", "");
                    String lastEventId = header.isEmpty() ? null : header;
                    return Mono.fromFuture(sidecar.admitStream()).then(Mono.defer(() -> {
                        Sink sink = new Sink(response);
                        // Its first chunk is written by a later task of this event loop, so after the headers.
                        sidecar.openStream(sink, tableId, lastEventId);
                        return response.header(HttpHeaderNames.CONTENT_TYPE, "text/event-stream")
                                .header(HttpHeaderNames.CACHE_CONTROL, "no-store")
                                .header("X-Accel-Buffering", "no")
                                .sendHeaders()
                                .then(Mono.fromFuture(sink.ended))
                                .then();
                    }));
                })
                .onErrorResume(Problem.class, refusal -> Reply.refusal(refusal).send(response));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, and the stream with it.
    private final class Sink implements EventSink {
        private static final int MAX_UNWRITTEN_BYTES = 64 << 10;

        final CompletableFuture<Void> ended = new CompletableFuture<>();
        private final AtomicInteger unwritten = new AtomicInteger();
        private final Channel channel;

        Sink(HttpServerResponse response) {
            Channel[] found = new Channel[1];
            response.withConnection(connection -> found[0] = connection.channel());
            channel = found[0];
            channel.closeFuture().addListener(closed -> sidecar.streamChanged());
        }

        @Override
        public boolean isReady() {
            return unwritten.get() < MAX_UNWRITTEN_BYTES;
        }

        @Override
        public boolean isClosed() {
            return !channel.isActive();
        }

        @Override
        public void write(byte[] chunk) {
            unwritten.addAndGet(chunk.length);
            channel.eventLoop()
                    .execute(() -> channel.writeAndFlush(new DefaultHttpContent(Unpooled.wrappedBuffer(chunk)))
                            .addListener(written -> {
                                if (unwritten.getAndAdd(-chunk.length) >= MAX_UNWRITTEN_BYTES) {
                                    sidecar.streamChanged();
                                }
                            }));
        }

        @Override
        public void end() {
            channel.eventLoop().execute(() -> ended.complete(null));
        }

        @Override
        public void cutOff() {
            channel.close();
        }
    }
}
