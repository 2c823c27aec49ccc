package a2g.sidecar.api.web;

import static a2g.sidecar.api.web.reply.Requests.query;
import static a2g.sidecar.api.web.reply.Responses.changing;
import static a2g.sidecar.api.web.reply.Responses.reading;

import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.api.web.reply.Responses;
import a2g.sidecar.api.web.reply.RoundSoFar;
import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.play.runtime.Sidecar;
import a2g.sidecar.protocol.wire.Annotations;
import a2g.sidecar.record.books.Books;
import a2g.sidecar.support.problem.Problem;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finding decisions, and answering them. */
@Configuration(proxyBeanMethods = false)
class DecisionRoutes {
    private final Sidecar sidecar;
    private final Books books;

    DecisionRoutes(Sidecar sidecar, Books books) {
        this.sidecar = sidecar;
        this.books = books;
    }

    /** Comes first, since most requests are for these. */
    @Bean
    @Order(0)
    RouteGroup decisionRouter() {
        return routes -> routes.POST("/v1/decisions/{decisionId}/action", this::act)
                .POST(
                        "/v1/decisions/{decisionId}/pass",
                        changing(202, (request, body) -> sidecar.pass(id(request), note(body))))
                .GET("/v1/decisions/next", this::next)
                .GET(
                        "/v1/decisions/{decisionId}/tools",
                        reading(request -> sidecar.tools(id(request), query(request, "for"))))
                .GET("/v1/decisions/{decisionId}", request -> show(request, () -> sidecar.decision(id(request))))
                .GET("/v1/decisions", reading(request -> sidecar.decisions(query(request, "tableId"))));
    }

    private Mono<ServerResponse> act(ServerRequest request) {
        String key = request.headers().firstHeader("Idempotency-Key");
        return Requests.body(request)
                .<Supplier<Answer>>map(body -> () -> Answer.of(Requests.json(body), key))
                // The service counts a body that cannot be read among the rejected actions.
                .onErrorResume(
                        Problem.class,
                        unreadable -> Mono.just(() -> {
                            throw unreadable;
                        }))
                .flatMap(answer -> Mono.fromFuture(sidecar.act(id(request), answer)))
                .flatMap(Responses::accepted);
    }

    private Mono<ServerResponse> next(ServerRequest request) {
        return show(request, () -> sidecar.nextDecision(query(request, "tableId"), Requests.waitTime(request)));
    }

    private Mono<ServerResponse> show(ServerRequest request, Supplier<CompletableFuture<JsonNode>> source) {
        String include = query(request, "include");
        if (include != null && !include.equals("round")) {
            throw Requests.malformed("include must be round, or left out.");
        }
        return Mono.fromFuture(source)
                .flatMap(decision -> include != null && decision instanceof ObjectNode open
                        ? RoundSoFar.add(open, books)
                        : Mono.just(decision))
                .flatMap(decision ->
                        decision.isNull() ? ServerResponse.noContent().build() : Responses.json(200, decision));
    }

    /** A pass needs no body, so one that is not JSON is ignored unless it seems to hold a note. */
    private static @Nullable JsonNode note(byte[] body) {
        boolean hasNote = new String(body, StandardCharsets.ISO_8859_1).contains(Annotations.NOTE);
        return hasNote ? Annotations.of(Requests.json(body)).note() : null;
    }

    private static String id(ServerRequest request) {
        return request.pathVariable("decisionId");
    }
}
