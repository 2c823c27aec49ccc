package a2g.sidecar.api.web.reply;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.util.UriComponentsBuilder;
import reactor.core.publisher.Sinks;

/** One list at a time. */
class ListQueueTest {
    private final ListQueue queue = new ListQueue(1);
    private final Map<String, Sinks.Empty<Void>> begun = new LinkedHashMap<>();

    @Test
    void aListWaitsUntilTheOneBeforeItEndsFailsOrIsAbandoned() {
        CompletableFuture<Void> ends = get("/v1/tables?a");
        CompletableFuture<Void> fails = get("/v1/decisions?tableId=");
        CompletableFuture<Void> abandoned = get("/v1/tables?b");
        get("/v1/tables?givenUpWhileWaiting").cancel(false);
        get("/v1/decisions");
        assertThat(begun).containsOnlyKeys("/v1/tables?a");

        begun.remove("/v1/tables?a").tryEmitEmpty();
        assertThat(ends).isCompleted();
        assertThat(begun).containsOnlyKeys("/v1/decisions?tableId=");

        begun.remove("/v1/decisions?tableId=").tryEmitError(new IOException());
        assertThat(fails).isCompletedExceptionally();
        assertThat(begun).containsOnlyKeys("/v1/tables?b");

        abandoned.cancel(false);
        assertThat(begun.remove("/v1/tables?b").currentSubscriberCount()).isZero();
        assertThat(begun).containsOnlyKeys("/v1/decisions");
    }

    @Test
    void playDoesNotWaitForAList() {
        List<String> targets = List.of("/v1/tables", "/v1/decisions?tableId=a", "/v1/decisions/next", "/v1/tables/a");

        targets.forEach(this::get);

        assertThat(begun).containsOnlyKeys(targets);
    }

    private CompletableFuture<Void> get(String target) {
        ServerHttpRequest request = answering(
                ServerHttpRequest.class,
                Map.of(
                        "getURI", URI.create(target),
                        "getQueryParams",
                                UriComponentsBuilder.fromUriString(target)
                                        .build()
                                        .getQueryParams()));
        return queue.filter(
                        answering(ServerWebExchange.class, Map.of("getRequest", request)),
                        exchange -> begun.computeIfAbsent(target, key -> Sinks.empty())
                                .asMono())
                .toFuture();
    }

    private static <T> T answering(Class<T> type, Map<String, Object> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) -> answers.get(method.getName())));
    }
}
