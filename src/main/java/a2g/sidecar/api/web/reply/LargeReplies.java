package a2g.sidecar.api.web.reply;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Bounds the memory of large replies, each of which is held whole until its caller has read it. */
public final class LargeReplies {
    /** Smaller replies are never refused. */
    private static final int SMALL_BYTES = 32 << 10;

    private static final int BYTES_PER_VALUE = 100;

    private final long maxBytes;
    private long held;

    public LargeReplies(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** A route that only reads, and so may be refused and asked again. */
    public HandlerFunction<ServerResponse> reading(Function<ServerRequest, CompletableFuture<JsonNode>> call) {
        return request -> Mono.fromFuture(() -> call.apply(request)).flatMap(this::respond);
    }

    public Mono<ServerResponse> respond(JsonNode reply) {
        return ServerResponse.ok()
                .build((exchange, context) -> Mono.using(
                        () -> reserve(size(reply)),
                        bytes -> Responses.json(200, reply).flatMap(json -> json.writeTo(exchange, context)),
                        this::release));
    }

    /** For a reply that will be copied whole, several times, as MCP's text is. */
    public JsonNode requireRoomToCopy(JsonNode reply) {
        if (size(reply) > maxBytes / 8) {
            throw new Problem(
                    Code.TOO_MANY,
                    "The reply is too large for this heap to give as one text. Ask for less, as by gameType, or use REST.");
        }
        return reply;
    }

    /** One reply alone always fits, since it is in memory already. */
    synchronized long reserve(long bytes) {
        if (bytes < SMALL_BYTES) {
            return 0;
        }
        if (held > 0 && held + bytes > maxBytes) {
            throw new Problem(Code.TOO_MANY, "Other large replies are still being read. Try again shortly.");
        }
        held += bytes;
        return bytes;
    }

    synchronized void release(long bytes) {
        held -= bytes;
    }

    private static long size(JsonNode value) {
        long bytes = BYTES_PER_VALUE;
        for (Map.Entry<String, JsonNode> field : value.properties()) {
            bytes += BYTES_PER_VALUE + field.getKey().length();
        }
        for (JsonNode item : value) {
            bytes += size(item);
        }
        return value.isValueNode() ? bytes + Json.bytes(value).length : bytes;
    }
}
