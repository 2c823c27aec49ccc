package a2g.sidecar.api.web;

import static a2g.sidecar.api.web.reply.Requests.query;
import static a2g.sidecar.api.web.reply.Responses.reading;

import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.api.web.reply.Responses;
import a2g.sidecar.play.runtime.Sidecar;
import a2g.sidecar.record.events.EventSink;
import a2g.sidecar.record.history.HistoryFilter;
import a2g.sidecar.record.history.HistoryReader;
import a2g.sidecar.support.net.Threads;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerResponse;
import tools.jackson.databind.JsonNode;

/** What has happened: as a stream, by polling, and from the history. */
@Configuration(proxyBeanMethods = false)
class EventRoutes {
    private static final int USUAL_HISTORY_ENTRIES = 100;

    private final Sidecar sidecar;

    EventRoutes(Sidecar sidecar) {
        this.sidecar = sidecar;
    }

    @Bean
    RouteGroup eventRouter(LargeReplies large, HistoryReader history, Threads threads) {
        return routes -> routes.GET("/v1/events", this::stream)
                .GET(
                        "/v1/events/poll",
                        reading(request -> sidecar.pollEvents(
                                query(request, "tableId"), query(request, "after"), Requests.waitTime(request))))
                .GET(
                        "/v1/history",
                        large.reading(request ->
                                CompletableFuture.supplyAsync(() -> newest(history, request), threads.workers())));
    }

    private Mono<ServerResponse> stream(ServerRequest request) {
        String header = request.headers().firstHeader("Last-Event-ID");
        String lastEventId = header == null || header.isEmpty() ? null : header;
        HttpServerResponse response =
                ServerHttpResponseDecorator.getNativeResponse(request.exchange().getResponse());
        Flux<ByteBuffer> events = Flux.create(sink -> {
            sink.onRequest(more -> sidecar.streamChanged()).onCancel(sidecar::streamChanged);
            sidecar.openStream(new DemandSink(sink, response), query(request, "tableId"), lastEventId);
        });
        return Mono.fromFuture(sidecar.admitStream())
                .then(Responses.stream(
                        ServerResponse.ok()
                                .contentType(MediaType.TEXT_EVENT_STREAM)
                                .header("X-Accel-Buffering", "no"),
                        events));
    }

    private static JsonNode newest(HistoryReader history, ServerRequest request) {
        Requests.allowOnly(request, "tableId", "type", "roundId", "from", "to", "limit", "before", "after");
        HistoryFilter filter = new HistoryFilter(
                query(request, "tableId"),
                query(request, "type"),
                query(request, "roundId"),
                Requests.time("from", query(request, "from")),
                Requests.time("to", query(request, "to")));
        try {
            return history.newest(
                    filter,
                    Requests.limit(request, USUAL_HISTORY_ENTRIES, HistoryReader.MAX_ENTRIES),
                    position(request, "after", "last", 0),
                    position(request, "before", "next", Long.MAX_VALUE));
        } catch (IOException e) {
            throw new Problem(
                    Code.STORAGE_UNAVAILABLE, "The history in A2G_STATE_DIR cannot be read: " + e.getMessage());
        }
    }

    private static long position(ServerRequest request, String name, String replyField, long otherwise) {
        String given = query(request, name);
        if (given != null && !given.matches("\\d{1,18}")) {
            throw Requests.malformed(
                    "%s must be the %s of an earlier page, as it was given.".formatted(name, replyField));
        }
        return given == null ? otherwise : Long.parseLong(given);
    }

    /** Ready while the connection asks for more. */
    private record DemandSink(FluxSink<ByteBuffer> sink, HttpServerResponse response) implements EventSink {
        @Override
        public boolean isReady() {
            return sink.requestedFromDownstream() > 0;
        }

        @Override
        public boolean isClosed() {
            return sink.isCancelled();
        }

        @Override
        public void write(byte[] chunk) {
            Responses.slices(chunk).forEach(sink::next);
        }

        @Override
        public void end() {
            sink.complete();
        }

        /** An error signal would wait behind what the reader has not taken. */
        @Override
        @SuppressWarnings("FutureReturnValueIgnored")
        public void cutOff() {
            response.withConnection(connection -> connection.channel().close());
        }
    }
}
