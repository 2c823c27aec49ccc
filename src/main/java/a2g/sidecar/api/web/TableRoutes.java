package a2g.sidecar.api.web;

import static a2g.sidecar.api.web.reply.Requests.query;
import static a2g.sidecar.api.web.reply.Responses.changing;
import static a2g.sidecar.api.web.reply.Responses.reading;

import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.api.web.reply.Responses;
import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.play.runtime.Sidecar;
import java.nio.charset.StandardCharsets;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.MediaType;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Games, the lobby, and the tables at which we sit. */
@Configuration(proxyBeanMethods = false)
class TableRoutes {
    private static final MediaType MARKDOWN = new MediaType(MediaType.TEXT_MARKDOWN, StandardCharsets.UTF_8);

    @Bean
    RouteGroup gameRouter(LargeReplies large, Sidecar sidecar) {
        return routes -> routes.GET("/v1/games", large.reading(request -> sidecar.games()))
                .GET(
                        "/v1/games/{gameType}",
                        reading(request -> sidecar.game(request.pathVariable("gameType"))
                                .thenApply(spec -> sidecar.prices().describe(spec))))
                .GET(
                        "/v1/games/{gameType}/spec",
                        request -> Mono.fromFuture(sidecar.game(request.pathVariable("gameType")))
                                .flatMap(TableRoutes::markdown))
                .POST(
                        "/v1/games/{gameType}/tools",
                        changing(
                                200,
                                (request, body) -> sidecar.offerTools(
                                        request.pathVariable("gameType"),
                                        Requests.object(body).path("availableActions"),
                                        query(request, "for"))));
    }

    @Bean
    RouteGroup tableRouter(LargeReplies large, Sidecar sidecar) {
        return routes -> routes.GET("/v1/lobby", large.reading(request -> sidecar.lobby(query(request, "gameType"))))
                .POST("/v1/lobby", changing(201, (request, body) -> sidecar.createTable(Requests.object(body))))
                .GET("/v1/tables", reading(request -> sidecar.tables()))
                .GET("/v1/tables/{tableId}", reading(request -> sidecar.table(id(request))))
                .POST(
                        "/v1/tables/{tableId}/join",
                        changing(200, (request, body) -> sidecar.join(id(request), Requests.object(body))))
                .POST(
                        "/v1/tables/{tableId}/leave",
                        changing(200, (request, body) -> sidecar.leave(id(request), afterRound(body))));
    }

    private static Mono<ServerResponse> markdown(GameSpec spec) {
        return Responses.bytes(
                ServerResponse.ok().contentType(MARKDOWN), spec.markdown().getBytes(StandardCharsets.UTF_8));
    }

    /** A misspelt option must not leave in the middle of a round. */
    private static boolean afterRound(byte[] body) {
        JsonNode options = Requests.object(body);
        JsonNode afterRound = options.path("afterRound");
        boolean misspelt = options.propertyNames().stream()
                .anyMatch(name -> !name.equals("afterRound") && name.matches("(?i)after.?round"));
        if (misspelt || !(afterRound.isBoolean() || afterRound.isMissingNode() || afterRound.isNull())) {
            throw Requests.malformed(
                    "Send {\"afterRound\": true} to leave when the round ends, or no body to leave now.");
        }
        return afterRound.asBoolean(false);
    }

    private static String id(ServerRequest request) {
        return request.pathVariable("tableId");
    }
}
