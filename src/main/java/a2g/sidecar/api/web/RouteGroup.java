package a2g.sidecar.api.web;

import org.springframework.web.reactive.function.server.RouterFunctions;

/**
 * The routes of one subject. All groups go into one router, since WebFlux nests each router bean inside the next, and a
 * request would pass through every level.
 */
public interface RouteGroup {
    void addTo(RouterFunctions.Builder routes);
}
