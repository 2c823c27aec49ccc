package a2g.sidecar.api.web.reply;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Timestamps;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.web.reactive.function.server.ServerRequest;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Reads a request's query and body. */
public final class Requests {
    public static final int MAX_BODY_BYTES = 64 << 10;
    private static final int PARTS_AHEAD = 32;
    private static final BigDecimal LONGEST_WAIT = BigDecimal.valueOf(60);
    private static final Duration USUAL_WAIT = Duration.ofSeconds(4);

    private Requests() {}

    /** An empty parameter counts as left out. */
    public static @Nullable String query(ServerRequest request, String name) {
        return request.queryParam(name).filter(value -> !value.isEmpty()).orElse(null);
    }

    /** A filter that is not known would otherwise seem to have been applied. */
    public static void allowOnly(ServerRequest request, String... names) {
        for (String name : request.queryParams().keySet()) {
            if (!name.isEmpty() && !List.of(names).contains(name)) {
                throw malformed("'%s' is not a parameter of this route. It takes %s."
                        .formatted(Text.oneLine(name), String.join(", ", names)));
            }
        }
    }

    /** More than {@code most} counts as that. */
    public static int limit(ServerRequest request, int usual, int most) {
        String limit = query(request, "limit");
        if (limit != null && !limit.matches("\\d{1,18}")) {
            throw malformed("limit must be a whole number, at most %d.".formatted(most));
        }
        return limit == null ? usual : (int) Math.min(Long.parseLong(limit), most);
    }

    /** Unix milliseconds. */
    public static @Nullable Long time(String name, @Nullable String given) {
        Long millis = given == null ? null : Timestamps.given(given);
        if (given != null && millis == null) {
            throw malformed(
                    "%s must be an ISO 8601 date or time, such as 2030-01-31 or 2030-01-31T12:00:00Z.".formatted(name));
        }
        return millis;
    }

    public static Duration waitTime(ServerRequest request) {
        String seconds = query(request, "wait");
        return waitTime(seconds == null ? null : StringNode.valueOf(seconds));
    }

    public static Duration waitTime(@Nullable JsonNode given) {
        if (given == null || given.isNull()) {
            return USUAL_WAIT;
        }
        BigDecimal seconds = Json.decimal(given);
        if (seconds == null || seconds.signum() < 0) {
            throw malformed("wait must be a number of seconds from 0 to 60.");
        }
        return Duration.ofMillis(seconds.min(LONGEST_WAIT).movePointRight(3).longValue());
    }

    /** The whole body, whatever its {@code Content-Type}, or a {@link Problem}. */
    public static Mono<byte[]> body(ServerRequest request) {
        return body(request, MAX_BODY_BYTES);
    }

    public static Mono<byte[]> body(ServerRequest request, int maxBytes) {
        // Under unbounded demand Reactor Netty signals a failure twice, and the second is logged as an error.
        Flux<DataBuffer> parts = request.exchange().getRequest().getBody().limitRate(PARTS_AHEAD);
        return DataBufferUtils.join(parts, maxBytes)
                .map(joined -> {
                    byte[] bytes = new byte[joined.readableByteCount()];
                    DataBufferUtils.release(joined.read(bytes));
                    return bytes;
                })
                .defaultIfEmpty(new byte[0])
                .onErrorMap(failure -> failure instanceof DataBufferLimitException
                        ? new Problem(
                                Code.REQUEST_TOO_LARGE, "The body is over %d KiB. Send less.".formatted(maxBytes >> 10))
                        : brokenOff(request));
    }

    /** Nothing that follows on this connection can be read. */
    private static Problem brokenOff(ServerRequest request) {
        request.exchange().getResponse().getHeaders().set(HttpHeaders.CONNECTION, "close");
        return malformed("The body broke off, or a chunk of it is malformed. Send the request again.");
    }

    public static JsonNode json(byte[] body) {
        try {
            return Json.parse(body);
        } catch (MalformedJsonException e) {
            throw malformed("The body cannot be read: %s. Send one JSON value in UTF-8.".formatted(e.getMessage()));
        }
    }

    /** No body is the empty object. */
    public static JsonNode object(byte[] body) {
        JsonNode json = body.length == 0 ? Json.object() : json(body);
        if (!json.isObject()) {
            throw malformed("The body must be a JSON object.");
        }
        return json;
    }

    public static Problem malformed(String detail) {
        return new Problem(Code.MALFORMED_REQUEST, detail);
    }
}
