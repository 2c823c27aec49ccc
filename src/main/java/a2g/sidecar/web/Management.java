package a2g.sidecar.web;

import a2g.sidecar.json.Json;
import a2g.sidecar.metrics.Meters;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.runtime.Sidecar;
import io.netty.handler.codec.http.HttpMethod;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Executor;
import org.springframework.http.MediaType;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** The management port: health and metrics at Actuator's paths, and nothing that acts or shows a card. */
public final class Management {
    private final Sidecar sidecar;
    private final Meters meters;
    private final Executor workers;

    public Management(Sidecar sidecar, Meters meters, Executor workers) {
        this.sidecar = sidecar;
        this.meters = meters;
        this.workers = workers;
    }

    public Mono<Void> handle(HttpServerRequest request, HttpServerResponse response) {
        boolean reads =
                request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
        return switch (reads ? request.uri().replaceFirst("\\?.*", "") : "") {
            case "/actuator/health/liveness" -> health(response, sidecar.isLive());
            case "/actuator/health/readiness", "/actuator/health" -> health(response, sidecar.isReady());
            case "/actuator/prometheus" ->
                Mono.fromFuture(sidecar.vitals().thenApplyAsync(meters::scrape, workers))
                        .flatMap(text -> Replies.send(
                                response,
                                200,
                                "text/plain;version=0.0.4;charset=utf-8",
                                text.getBytes(StandardCharsets.UTF_8)));
            default ->
                Replies.send(
                        response,
                        new Problem(
                                Code.NOT_FOUND,
                                "This port has only /actuator/health/liveness, /actuator/health/readiness and"
                                        + " /actuator/prometheus."));
        };
    }

    private static Mono<Void> health(HttpServerResponse response, boolean up) {
        byte[] body = Json.bytes(Json.object().put("status", up ? "UP" : "DOWN"));
        return Replies.send(response, up ? 200 : 503, MediaType.APPLICATION_JSON_VALUE, body);
    }
}
