package a2g.sidecar.api;

import a2g.sidecar.net.Bodies;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.reactive.function.server.HandlerStrategies;
import org.springframework.web.reactive.function.server.RequestPredicates;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** Serves the {@link Routes} as WebFlux functional routes. Bodies are bytes both ways, so no codec is loaded. */
public final class WebRoutes {
    private final Door door;
    private final List<Route> table;

    public WebRoutes(Routes routes, Door door) {
        this.door = door;
        this.table = routes.table();
    }

    public HttpHandler handler() {
        RouterFunctions.Builder router = RouterFunctions.route();
        for (Route route : table) {
            router.route(
                    RequestPredicates.method(HttpMethod.valueOf(route.method()))
                            .and(RequestPredicates.path(route.path())),
                    request -> respond(serve(route, request)));
        }
        table.stream()
                .collect(
                        Collectors.groupingBy(Route::path, Collectors.mapping(Route::method, Collectors.joining(", "))))
                .forEach((path, methods) ->
                        router.route(RequestPredicates.path(path), request -> respond(wrongMethod(request, methods))));
        router.route(RequestPredicates.all(), request -> respond(unknown(request)));
        return RouterFunctions.toHttpHandler(
                router.build(), HandlerStrategies.empty().build());
    }

    /** WebFlux would answer such a request itself, with no problem document. */
    public static boolean hasBrokenUri(HttpServerRequest request) {
        try {
            return new URI("http://host" + request.uri()).getHost() == null;
        } catch (URISyntaxException e) {
            return true;
        }
    }

    public static Mono<Void> refuseBrokenUri(HttpServerRequest request, HttpServerResponse response) {
        return Reply.refusal(Call.malformed("The URL has a character that must be escaped. Percent-encode each id."))
                .send(response);
    }

    private Mono<Reply> serve(Route route, ServerRequest request) {
        HttpServerRequest raw = raw(request);
        String id = request.pathVariables().values().stream().findAny().orElse("");
        return Mono.defer(() -> {
            if (route.needsToken()) {
                door.admit(raw.requestHeaders());
            } else {
                door.admitWithoutToken(raw.requestHeaders());
            }
            return Bodies.read(raw.receive(), Call.MAX_BODY_BYTES)
                    .flatMap(body -> Mono.fromFuture(
                            route.handler().apply(new Call(id, raw.uri(), raw.requestHeaders(), body))));
        });
    }

    private Mono<Reply> wrongMethod(ServerRequest request, String methods) {
        Problem problem = new Problem(Code.METHOD_NOT_ALLOWED, "This route takes %s.".formatted(methods));
        return admitted(request, Reply.refusal(problem).with(Map.of("Allow", methods)));
    }

    private Mono<Reply> unknown(ServerRequest request) {
        return admitted(
                request,
                Reply.refusal(new Problem(Code.NOT_FOUND, "There is no such route. /v1/openapi.json lists them.")));
    }

    private Mono<Reply> admitted(ServerRequest request, Reply reply) {
        return Mono.fromSupplier(() -> {
            door.admit(raw(request).requestHeaders());
            return reply;
        });
    }

    private static HttpServerRequest raw(ServerRequest request) {
        return ServerHttpRequestDecorator.getNativeRequest(request.exchange().getRequest());
    }

    private static Mono<ServerResponse> respond(Mono<Reply> pending) {
        return pending.onErrorResume(Problem.class, refusal -> Mono.just(Reply.refusal(refusal)))
                .flatMap(reply -> ServerResponse.status(reply.status()).build((exchange, context) -> {
                    ServerHttpResponse response = exchange.getResponse();
                    HttpServerResponse raw = ServerHttpResponseDecorator.getNativeResponse(response);
                    reply.writeHeaders(raw.responseHeaders());
                    return response.writeWith(Mono.just(response.bufferFactory().wrap(reply.body())));
                }));
    }
}
