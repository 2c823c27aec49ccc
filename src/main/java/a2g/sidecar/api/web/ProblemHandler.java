package a2g.sidecar.api.web;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.util.List;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.filter.reactive.UrlHandlerFilter;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Answers every failure with a problem document. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class ProblemHandler implements WebExceptionHandler {
    private final RouterFunction<?> router;
    private final UrlHandlerFilter trailingSlash;

    ProblemHandler(RouterFunction<?> router, UrlHandlerFilter trailingSlash) {
        this.router = router;
        this.trailingSlash = trailingSlash;
    }

    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable failure) {
        ServerHttpResponse response = exchange.getResponse();
        if (response.isCommitted()) {
            return Mono.error(failure);
        }
        if (failure instanceof ResponseStatusException refusal
                && refusal.getStatusCode().isSameCodeAs(HttpStatus.NOT_FOUND)) {
            // This handler is given the request as it came, before any filter.
            return trailingSlash.filter(
                    exchange,
                    trimmed -> allowedMethods(trimmed).flatMap(methods -> write(response, noRoute(response, methods))));
        }
        return write(response, Problem.of(failure));
    }

    /** Router functions do not tell a wrong method from a wrong path, so the path is tried with each method. */
    private Mono<List<String>> allowedMethods(ServerWebExchange exchange) {
        return Flux.fromArray(HttpMethod.values())
                .filterWhen(method -> {
                    ServerWebExchange tried = exchange.mutate()
                            .request(request -> request.method(method))
                            .build();
                    return router.route(ServerRequest.create(tried, List.of())).hasElement();
                })
                .map(HttpMethod::name)
                .collectList();
    }

    private static Problem noRoute(ServerHttpResponse response, List<String> methods) {
        if (methods.isEmpty()) {
            return new Problem(Code.NOT_FOUND, "There is no such route. /v1/openapi.json lists them.");
        }
        String allowed = String.join(", ", methods);
        response.getHeaders().set(HttpHeaders.ALLOW, allowed);
        return new Problem(Code.METHOD_NOT_ALLOWED, "This route takes %s.".formatted(allowed));
    }

    private static Mono<Void> write(ServerHttpResponse response, Problem problem) {
        JsonNode document = problem.toJson();
        byte[] body = Json.bytes(document);
        if (document.has(Problem.RETRY_AFTER)) {
            response.getHeaders()
                    .set(
                            HttpHeaders.RETRY_AFTER,
                            document.path(Problem.RETRY_AFTER).asString());
        }
        response.setRawStatusCode(problem.code().status());
        response.getHeaders().setContentType(MediaType.APPLICATION_PROBLEM_JSON);
        response.getHeaders().setContentLength(body.length);
        if (problem.code() == Code.UNAUTHORIZED) {
            response.getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
        return response.writeWith(Mono.just(response.bufferFactory().wrap(body)));
    }
}
