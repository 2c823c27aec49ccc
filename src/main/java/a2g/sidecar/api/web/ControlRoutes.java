package a2g.sidecar.api.web;

import static a2g.sidecar.api.web.reply.Responses.changing;
import static a2g.sidecar.api.web.reply.Responses.reading;

import a2g.sidecar.api.web.reply.Responses;
import a2g.sidecar.play.runtime.Sidecar;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The status, and stopping and resuming play. */
@Configuration(proxyBeanMethods = false)
class ControlRoutes {
    @Bean
    RouteGroup controlRouter(Sidecar sidecar, AccessFilter access) {
        return routes -> routes.GET("/v1/status", reading(request -> sidecar.status()))
                .GET("/v1/access", request -> Responses.json(200, access.describe(request)))
                .POST("/v1/pause", changing(200, (request, body) -> sidecar.pause(access.caller(request))))
                .POST("/v1/resume", changing(200, (request, body) -> sidecar.resume(access.caller(request))))
                .POST("/v1/drain", changing(200, (request, body) -> sidecar.drain(access.caller(request))))
                .DELETE("/v1/drain", changing(200, (request, body) -> sidecar.undrain(access.caller(request))));
    }
}
