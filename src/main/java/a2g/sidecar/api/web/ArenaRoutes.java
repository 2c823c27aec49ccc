package a2g.sidecar.api.web;

import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.api.web.reply.Responses;
import a2g.sidecar.arena.Arenas;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.MediaType;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** The arena. */
@Configuration(proxyBeanMethods = false)
class ArenaRoutes {
    /** Comes before the books' routes, which have every other round. */
    @Bean
    @Order(1)
    RouteGroup arenaRouter(Arenas arenas) {
        return routes -> routes.POST(
                        "/v1/arena/{arenaId}/step",
                        request -> Requests.body(request, Arenas.MAX_STEP_BYTES)
                                .flatMap(body -> Mono.fromFuture(arenas.step(request.pathVariable("arenaId"), body)))
                                .flatMap(reply -> encoded(200, reply)))
                .POST(
                        "/v1/arena",
                        request -> Requests.body(request)
                                .flatMap(body -> Mono.fromFuture(arenas.create(Requests.object(body))))
                                .flatMap(reply -> encoded(201, reply)))
                .GET("/v1/arena", request -> Responses.json(200, arenas.list()))
                .DELETE(
                        "/v1/arena/{arenaId}",
                        request -> Responses.json(200, arenas.delete(request.pathVariable("arenaId"))))
                .GET(
                        "/v1/rounds/{roundId}",
                        request -> request.path().startsWith("/v1/rounds/" + Arenas.ID_PREFIX),
                        request -> encoded(200, arenas.keptRound(request.pathVariable("roundId"))));
    }

    private static Mono<ServerResponse> encoded(int status, byte[] json) {
        return Responses.bytes(ServerResponse.status(status).contentType(MediaType.APPLICATION_JSON), json);
    }
}
