package a2g.sidecar.api.web;

import a2g.sidecar.api.web.connection.ConnectionLimits;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.net.InetAddress;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextConfiguration;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextType;
import org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory;
import org.springframework.boot.web.server.Shutdown;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

/** Actuator's port. Its context is a child of the API's, and would otherwise inherit the API's routes and filter. */
@ManagementContextConfiguration(value = ManagementContextType.CHILD, proxyBeanMethods = false)
class ManagementPortConfiguration {
    private static final int MAX_CONNECTIONS = 256;
    private static final int MAX_BYTES = 4 << 20;

    /** Takes every request that is not Actuator's, ahead of the API's routes. */
    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE)
    RouterFunction<ServerResponse> noOtherRoutes() {
        return request -> Mono.error(notFound());
    }

    /** Replaces the API's filter: a probe has no token, and its Host is the pod's address. */
    @Bean(AccessFilter.BEAN_NAME)
    WebFilter openAccess() {
        return (exchange, chain) -> {
            AccessFilter.setSafetyHeaders(exchange.getResponse().getHeaders());
            // Every caller gets plain JSON or Prometheus's text. The jar has no protobuf writer.
            return chain.filter(exchange.mutate()
                            .request(request -> request.header(HttpHeaders.ACCEPT, "application/json, text/plain"))
                            .build())
                    .onErrorMap(ResponseStatusException.class, refusal -> notFound());
        };
    }

    /** This port has limits of its own, so that a probe is answered while the API is full. */
    @Bean
    WebServerFactoryCustomizer<NettyReactiveWebServerFactory> managementServer(ReactorResourceFactory eventLoop) {
        return server -> {
            server.setResourceFactory(eventLoop);
            server.addServerCustomizers(new ConnectionLimits(MAX_CONNECTIONS, MAX_BYTES));
            server.setShutdown(Shutdown.IMMEDIATE);
            // An empty address would mean every interface.
            if (server.getAddress() == null) {
                server.setAddress(InetAddress.getLoopbackAddress());
            }
        };
    }

    private static Problem notFound() {
        return new Problem(
                Code.NOT_FOUND,
                "This port has only GET /actuator/health, with /liveness and /readiness, /actuator/info and /actuator/prometheus.");
    }
}
