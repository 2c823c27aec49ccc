package a2g.sidecar.api;

import a2g.sidecar.json.Json;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.Map;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerResponse;
import tools.jackson.databind.JsonNode;

/** A response, whichever way it goes out. */
record Reply(int status, String contentType, byte[] body, Map<String, String> moreHeaders) {
    static final String JSON = "application/json";

    static Reply json(int status, JsonNode body) {
        return new Reply(status, JSON, Json.bytes(body), Map.of());
    }

    static Reply ok(JsonNode body) {
        return json(200, body);
    }

    static Reply empty(int status) {
        return new Reply(status, "", new byte[0], Map.of());
    }

    static Reply refusal(Throwable failure) {
        Problem problem = Problem.of(failure);
        return new Reply(
                problem.code().status(),
                "application/problem+json",
                Json.bytes(problem.toJson()),
                problem.code() == Code.UNAUTHORIZED ? Map.of("WWW-Authenticate", "Bearer") : Map.of());
    }

    Reply with(Map<String, String> headers) {
        return new Reply(status, contentType, body, headers);
    }

    Mono<Void> send(HttpServerResponse response) {
        writeHeaders(response.status(status).responseHeaders());
        return response.sendByteArray(Mono.just(body)).then();
    }

    void writeHeaders(HttpHeaders headers) {
        if (status != 204) {
            headers.setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
        }
        if (!contentType.isEmpty()) {
            headers.set(HttpHeaderNames.CONTENT_TYPE, contentType);
        }
        if (status != 202) {
            // What a server wrote must never be taken for a page, nor an agent's cards be cached.
            headers.set("x-content-type-options", "nosniff")
                    .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE);
        }
        moreHeaders.forEach(headers::set);
    }
}
