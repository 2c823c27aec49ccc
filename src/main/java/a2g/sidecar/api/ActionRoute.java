package a2g.sidecar.api;

import a2g.sidecar.net.Bodies;
import a2g.sidecar.problem.Problem;
import io.netty.handler.codec.http.HttpMethod;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** Serves the plain spelling of the action route without WebFlux. */
public final class ActionRoute {
    private static final String PREFIX = "/v1/decisions/";
    private static final String SUFFIX = "/action";

    private final Routes routes;
    private final Door door;

    public ActionRoute(Routes routes, Door door) {
        this.routes = routes;
        this.door = door;
    }

    public boolean matches(HttpServerRequest request) {
        String uri = request.uri();
        return request.method().equals(HttpMethod.POST)
                && uri.startsWith(PREFIX)
                && uri.endsWith(SUFFIX)
                && uri.length() > PREFIX.length() + SUFFIX.length();
    }

    public Mono<Void> handle(HttpServerRequest request, HttpServerResponse response) {
        String uri = request.uri();
        String id = uri.substring(PREFIX.length(), uri.length() - SUFFIX.length());
        return Mono.defer(() -> {
                    door.admit(request.requestHeaders());
                    return Bodies.read(request.receive(), Call.MAX_BODY_BYTES);
                })
                .flatMap(body -> Mono.fromFuture(routes.act(new Call(id, uri, request.requestHeaders(), body))))
                .onErrorResume(Problem.class, refusal -> Mono.just(Reply.refusal(refusal)))
                .flatMap(reply -> reply.send(response));
    }
}
