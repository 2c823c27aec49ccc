package a2g.sidecar.api.web.reply;

import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.StringUtils;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Lets only a few lists of every table or decision be under way at once, since each holds a view of all of them until
 * it is read. The others wait their turn; the bound on connections is the queue's too.
 */
public final class ListQueue implements WebFilter {
    /** One list of the most tables that we may sit at takes half of this. */
    public static final long HEAP_PER_LIST = 8 << 20;

    /** Filled on the one event loop only. */
    private final Sinks.Many<Mono<Void>> waiting = Sinks.many().unicast().onBackpressureBuffer();

    public ListQueue(int atOnce) {
        waiting.asFlux().flatMap(list -> list, atOnce).subscribe();
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        if (!listsEverything(exchange.getRequest())) {
            return chain.filter(exchange);
        }
        return Mono.create(caller -> {
            Sinks.Empty<Void> hungUp = Sinks.empty();
            caller.onCancel(hungUp::tryEmitEmpty);
            Mono<Void> list = Mono.firstWithSignal(hungUp.asMono(), Mono.defer(() -> chain.filter(exchange)))
                    .doOnSuccess(nothing -> caller.success())
                    .doOnError(caller::error)
                    .onErrorComplete()
                    .contextWrite(caller.contextView());
            waiting.tryEmitNext(list).orThrow();
        });
    }

    private static boolean listsEverything(ServerHttpRequest request) {
        String path = request.getURI().getPath();
        return "/v1/tables".equals(path)
                || ("/v1/decisions".equals(path)
                        && !StringUtils.hasLength(request.getQueryParams().getFirst("tableId")));
    }
}
