package a2g.sidecar.api.web.mcp;

import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.play.runtime.Sidecar;
import a2g.sidecar.record.books.Books;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.scheduler.Schedulers;

/** {@code POST /mcp}. The SDK is loaded at the first call, so an agent that speaks REST never pays for it. */
public final class McpRoutes {
    private McpRoutes() {}

    public static RouterFunction<ServerResponse> router(
            Sidecar sidecar, Books books, LargeReplies large, Executor workers, String version) {
        Supplier<McpEndpoint> endpoint =
                SingletonSupplier.of(() -> new McpEndpoint(new McpTools(sidecar, books, large), large, version));
        HandlerFunction<ServerResponse> handler = request -> Requests.body(request)
                .publishOn(Schedulers.fromExecutor(workers))
                .flatMap(body -> endpoint.get()
                        .handle(Requests.json(body), request.headers().asHttpHeaders()));
        return RouterFunctions.route().POST("/mcp", handler).build();
    }
}
