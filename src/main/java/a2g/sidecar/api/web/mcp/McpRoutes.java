package a2g.sidecar.api.web.mcp;

import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.gamespec.tools.Provider;
import a2g.sidecar.play.decision.Tools;
import a2g.sidecar.play.runtime.Sidecar;
import a2g.sidecar.record.books.Books;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.scheduler.Schedulers;

/** {@code POST /mcp}. The SDK is loaded at the first call, so an agent that speaks REST never pays for it. */
public final class McpRoutes {
    private McpRoutes() {}

    public static RouterFunction<ServerResponse> router(
            Sidecar sidecar, Books books, LargeReplies large, Executor workers, String version) {
        McpTools tools = new McpTools(sidecar, books, large);
        Supplier<McpEndpoint> plain = SingletonSupplier.of(() -> new McpEndpoint(tools, large, version, false));
        Supplier<McpEndpoint> strict = SingletonSupplier.of(() -> new McpEndpoint(tools, large, version, true));
        HandlerFunction<ServerResponse> handler = request -> Requests.body(request)
                .publishOn(Schedulers.fromExecutor(workers))
                .flatMap(body -> (isStrict(request) ? strict : plain)
                        .get()
                        .handle(Requests.json(body), request.headers().asHttpHeaders()));
        return RouterFunctions.route().POST("/mcp", handler).build();
    }

    /** OpenAI's strict mode needs {@code additionalProperties: false}, on which google-genai fails, so a host must ask for it. */
    private static boolean isStrict(ServerRequest request) {
        return Tools.provider(Requests.query(request, "for")) == Provider.OPENAI;
    }
}
