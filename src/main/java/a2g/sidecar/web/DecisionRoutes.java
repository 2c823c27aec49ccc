package a2g.sidecar.web;

import static a2g.sidecar.web.Requests.query;
import static a2g.sidecar.web.Responses.changing;
import static a2g.sidecar.web.Responses.reading;

import a2g.sidecar.problem.Problem;
import a2g.sidecar.runtime.Sidecar;
import a2g.sidecar.table.Answer;
import java.util.function.Supplier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** Finding decisions, and answering them. */
@Configuration(proxyBeanMethods = false)
class DecisionRoutes {
    private final Sidecar sidecar;

    DecisionRoutes(Sidecar sidecar) {
        this.sidecar = sidecar;
    }

    @Bean
    RouterFunction<ServerResponse> decisionRouter() {
        return RouterFunctions.route()
                .POST("/v1/decisions/{decisionId}/action", this::act)
                .POST("/v1/decisions/{decisionId}/pass", changing(202, (request, body) -> sidecar.pass(id(request))))
                .GET("/v1/decisions/next", this::next)
                .GET("/v1/decisions/{decisionId}/tools", reading(request -> sidecar.tools(id(request))))
                .GET("/v1/decisions/{decisionId}", reading(request -> sidecar.decision(id(request))))
                .GET("/v1/decisions", reading(request -> sidecar.decisions(query(request, "tableId"))))
                .build();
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
                .flatMap(answer ->
                        Mono.fromFuture(sidecar.act(id(request), answer).thenApply(Responses::receipt)))
                .flatMap(receipt -> Responses.json(202, receipt));
    }

    private Mono<ServerResponse> next(ServerRequest request) {
        return Mono.fromFuture(sidecar.nextDecision(query(request, "tableId"), Requests.waitTime(request)))
                .flatMap(decision ->
                        decision.isNull() ? ServerResponse.noContent().build() : Responses.json(200, decision));
    }

    private static String id(ServerRequest request) {
        return request.pathVariable("decisionId");
    }
}
