package a2g.sidecar.api.web.reply;

import a2g.sidecar.play.table.Receipt;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Problem;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerResponse;
import tools.jackson.databind.JsonNode;

/** Makes responses. A long one is encoded and sent only as fast as it is read. */
public final class Responses {
    /** Reactor Netty asks for 128 buffers ahead, whatever their size, so this bounds what one slow reader holds. */
    private static final int SLICE_BYTES = 2 << 10;

    private static final byte[] SENT = Json.bytes(receipt(Receipt.SENT));
    private static final byte[] QUEUED = Json.bytes(receipt(Receipt.QUEUED));

    private Responses() {}

    /** A route that only reads. A caller who hangs up cancels the future. */
    public static HandlerFunction<ServerResponse> reading(Function<ServerRequest, CompletableFuture<JsonNode>> call) {
        return request -> Mono.fromFuture(() -> call.apply(request)).flatMap(reply -> json(200, reply));
    }

    /** A route that changes something. Even one that needs no body waits for it, since a broken request must not act. */
    public static HandlerFunction<ServerResponse> changing(
            int status, BiFunction<ServerRequest, byte[], CompletableFuture<JsonNode>> call) {
        return request -> Requests.body(request)
                .flatMap(body -> Mono.fromFuture(call.apply(request, body)))
                .flatMap(reply -> json(status, reply));
    }

    public static Mono<ServerResponse> json(int status, JsonNode body) {
        ServerResponse.BodyBuilder response = ServerResponse.status(status).contentType(MediaType.APPLICATION_JSON);
        JsonChunks rest = new JsonChunks(body);
        byte[] first = rest.next();
        return rest.hasNext()
                ? stream(
                        response,
                        Flux.fromIterable(() -> rest).startWith(first).concatMapIterable(Responses::slices, 1))
                : bytes(response, first);
    }

    public static JsonNode receipt(Receipt receipt) {
        return Json.object().put("status", receipt.isQueued() ? "queued" : "sent");
    }

    public static Mono<ServerResponse> accepted(Receipt receipt) {
        ServerResponse.BodyBuilder response = ServerResponse.accepted().contentType(MediaType.APPLICATION_JSON);
        if (receipt.isReplayed()) {
            response.header("Idempotent-Replayed", "true");
        }
        return bytes(response, receipt.isQueued() ? QUEUED : SENT);
    }

    public static Mono<ServerResponse> bytes(ServerResponse.BodyBuilder response, byte[] body) {
        response.contentLength(body.length);
        return body.length > JsonChunks.CHUNK_BYTES
                ? stream(response, Flux.fromIterable(slices(body)))
                : response.body((out, context) ->
                        out.writeWith(Mono.just(out.bufferFactory().wrap(body))));
    }

    public static Mono<ServerResponse> stream(ServerResponse.BodyBuilder response, Flux<ByteBuffer> slices) {
        return response.body((out, context) -> out.writeWith(slices.map(out.bufferFactory()::wrap)));
    }

    public static List<ByteBuffer> slices(byte[] bytes) {
        List<ByteBuffer> slices = new ArrayList<>();
        for (int start = 0; start < bytes.length; start += SLICE_BYTES) {
            slices.add(ByteBuffer.wrap(bytes, start, Math.min(SLICE_BYTES, bytes.length - start)));
        }
        return slices;
    }

    /** For a request that is refused before WebFlux sees it. */
    public static Mono<Void> send(HttpServerResponse response, Problem problem) {
        return response.status(problem.code().status())
                .header(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_PROBLEM_JSON_VALUE)
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .header("X-Content-Type-Options", "nosniff")
                .sendByteArray(Mono.just(Json.bytes(problem.toJson())))
                .then();
    }
}
