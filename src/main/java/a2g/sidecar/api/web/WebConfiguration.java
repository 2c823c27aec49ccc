package a2g.sidecar.api.web;

import a2g.sidecar.api.web.connection.ConnectionLimits;
import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.api.web.reply.ListQueue;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.api.web.reply.Responses;
import a2g.sidecar.support.config.SidecarProperties;
import a2g.sidecar.support.net.Threads;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import org.springframework.boot.reactor.netty.NettyRouteProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.annotation.Order;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.web.filter.reactive.UrlHandlerFilter;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.resources.ConnectionProvider;

/** The agent API: one access filter, the routes by subject, and one handler for what goes wrong. */
@Configuration(proxyBeanMethods = false)
@Import({
    DecisionRoutes.class,
    ArenaRoutes.class,
    RehearsalRoutes.class,
    BooksRoutes.class,
    EventRoutes.class,
    TableRoutes.class,
    ControlRoutes.class,
    WalletRoutes.class,
    FileRoutes.class,
    ProblemHandler.class
})
public class WebConfiguration {
    private static final long HEAP = Runtime.getRuntime().maxMemory();
    private static final int HEAP_PER_CONNECTION = 32 << 10;

    /** Leaves file descriptors for the state directory and the server. */
    private static final int MOST_CONNECTIONS = 10_000;

    @Bean
    RouterFunction<ServerResponse> router(List<RouteGroup> groups) {
        RouterFunctions.Builder routes = RouterFunctions.route();
        groups.forEach(group -> group.addTo(routes));
        return routes.build();
    }

    @Bean(AccessFilter.BEAN_NAME)
    AccessFilter accessFilter(SidecarProperties properties, OwnerToken owner) {
        return new AccessFilter(properties, owner);
    }

    /** Comes after the access filter, and before any other that looks at the path. */
    @Bean
    @Order(1)
    UrlHandlerFilter trailingSlash() {
        return UrlHandlerFilter.trailingSlashHandler("/v1/**", "/mcp/", "/console/**", "/actuator/**")
                .mutateRequest()
                .build();
    }

    @Bean
    ReactorResourceFactory oneEventLoop(Threads threads) {
        ReactorResourceFactory resources = new ReactorResourceFactory();
        resources.setUseGlobalResources(false);
        resources.setLoopResources(threads.loops());
        resources.setConnectionProvider(ConnectionProvider.newConnection());
        return resources;
    }

    /** The JVM's limit on direct memory is by default the heap's size, so one share of it fits both. */
    @Bean
    ConnectionLimits connectionLimits() {
        return new ConnectionLimits(Math.min(HEAP / HEAP_PER_CONNECTION, MOST_CONNECTIONS), HEAP / 8);
    }

    @Bean
    LargeReplies largeReplies() {
        return new LargeReplies(HEAP / 8);
    }

    @Bean
    ListQueue listQueue() {
        return new ListQueue((int) Math.max(1, HEAP / ListQueue.HEAP_PER_LIST));
    }

    /** WebFlux would refuse such a request before any filter or handler, with no problem document. */
    @Bean
    NettyRouteProvider brokenUris() {
        return routes -> routes.route(
                WebConfiguration::hasBrokenUri,
                (request, response) -> Responses.send(
                        response,
                        Requests.malformed("The URL has a character that must be escaped. Percent-encode each id.")));
    }

    private static boolean hasBrokenUri(HttpServerRequest request) {
        try {
            return new URI("http://host" + request.uri()).getHost() == null;
        } catch (URISyntaxException e) {
            return true;
        }
    }
}
