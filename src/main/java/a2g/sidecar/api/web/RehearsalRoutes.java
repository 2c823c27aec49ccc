package a2g.sidecar.api.web;

import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.play.rehearsal.Rehearsal;
import a2g.sidecar.play.rehearsal.Rehearsals;
import a2g.sidecar.play.runtime.Sidecar;
import a2g.sidecar.support.net.Threads;
import java.util.function.BiFunction;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Rehearsing a game from its spec. These routes keep nothing that a later call needs, and change nothing. */
@Configuration(proxyBeanMethods = false)
class RehearsalRoutes {
    /** More than the steps of the requests that may be in flight. */
    private static final int MAX_QUEUED = 16;

    private final LargeReplies large;
    private final Rehearsals rehearsals;

    RehearsalRoutes(Sidecar sidecar, LargeReplies large) {
        this.large = large;
        this.rehearsals = new Rehearsals(
                sidecar::game,
                sidecar::prices,
                Threads.pool("a2g-rehearsal-", 1, MAX_QUEUED),
                Runtime.getRuntime().maxMemory() / 8);
    }

    @Bean
    RouteGroup rehearsalRouter() {
        return routes -> routes.POST("/v1/rehearsal", request -> serve(request, (game, body) -> game.describe()))
                .POST("/v1/rehearsal/check", request -> serve(request, (game, body) -> game.check(body.path("cases"))))
                .POST("/v1/rehearsal/tools", request -> {
                    String provider = Requests.query(request, "for");
                    return serve(request, (game, body) -> game.tools(body.path("availableActions"), provider));
                });
    }

    private Mono<ServerResponse> serve(ServerRequest request, BiFunction<Rehearsal, JsonNode, JsonNode> work) {
        return Requests.body(request, Rehearsals.MAX_BODY_BYTES)
                .flatMap(body -> Mono.fromFuture(rehearsals.serve(body, Requests::object, work)))
                .flatMap(large::respond);
    }
}
