package a2g.sidecar.api;

import a2g.sidecar.runtime.Sidecar;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/** {@code POST /mcp}. The SDK is loaded at the first call, so an agent that speaks REST never pays for it. */
final class McpRoute {
    private final Supplier<McpEndpoint> endpoint;
    private final Executor workers;

    McpRoute(Sidecar sidecar, Executor workers, String version) {
        this.endpoint = SingletonSupplier.of(() -> new McpEndpoint(new McpTools(sidecar), version));
        this.workers = workers;
    }

    CompletableFuture<Reply> handle(Call call) {
        return CompletableFuture.completedFuture(call)
                .thenComposeAsync(given -> endpoint.get().handle(given).toFuture(), workers);
    }
}
