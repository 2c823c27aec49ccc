package a2g.sidecar.api.web;

import static a2g.sidecar.api.web.reply.Requests.query;

import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.api.web.reply.Responses;
import a2g.sidecar.record.books.Books;
import a2g.sidecar.record.books.report.RoundFilter;
import a2g.sidecar.record.books.report.RoundOrder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Rounds, and reports of them. */
@Configuration(proxyBeanMethods = false)
class BooksRoutes {
    private static final int USUAL_PAGE = 100;
    private static final MediaType CSV = new MediaType("text", "csv", StandardCharsets.UTF_8);

    private final Books books;

    BooksRoutes(Books books) {
        this.books = books;
    }

    @Bean
    RouteGroup booksRouter(LargeReplies large) {
        return routes -> routes.GET("/v1/rounds", request -> {
                    Requests.allowOnly(
                            request, "tableId", "gameType", "agent", "from", "to", "sort", "limit", "before");
                    return wantsCsv(request)
                            ? csv(request)
                            : large.reading(this::page).handle(request);
                })
                .GET("/v1/rounds/{roundId}", large.reading(request -> books.round(request.pathVariable("roundId"))))
                .GET("/v1/report", large.reading(request -> {
                    Requests.allowOnly(request, "tableId", "gameType", "agent", "from", "to", "by", "include");
                    return books.report(filter(request), query(request, "by"), wantsCurves(request));
                }));
    }

    private CompletableFuture<JsonNode> page(ServerRequest request) {
        return books.rounds(
                filter(request),
                order(request),
                Requests.limit(request, USUAL_PAGE, Books.MAX_PAGE),
                query(request, "before"));
    }

    /** With no limit this is every round, a page at a time. The first is read before the status line is sent. */
    private Mono<ServerResponse> csv(ServerRequest request) {
        Function<@Nullable String, Mono<JsonNode>> pageBefore =
                before -> Mono.fromFuture(() -> books.rounds(filter(request), order(request), Books.MAX_PAGE, before));
        int limit = Requests.limit(request, Integer.MAX_VALUE, Integer.MAX_VALUE);
        return pageBefore.apply(query(request, "before")).flatMap(first -> {
            Flux<byte[]> rows = Mono.just(first)
                    .expand(page -> page.hasNonNull("next")
                            ? pageBefore.apply(page.path("next").stringValue())
                            : Mono.empty())
                    .concatMapIterable(page -> page.path("rounds"), 1)
                    .take(limit)
                    .buffer(USUAL_PAGE)
                    .map(RoundsCsv::rows);
            return Responses.stream(
                    ServerResponse.ok().contentType(CSV),
                    rows.startWith(RoundsCsv.header()).concatMapIterable(Responses::slices, 1));
        });
    }

    private static boolean wantsCsv(ServerRequest request) {
        try {
            return request.headers().accept().stream()
                    .filter(type ->
                            type.equalsTypeAndSubtype(CSV) || type.equalsTypeAndSubtype(MediaType.APPLICATION_JSON))
                    .max(Comparator.comparingDouble(MediaType::getQualityValue))
                    .filter(CSV::equalsTypeAndSubtype)
                    .isPresent();
        } catch (InvalidMediaTypeException e) {
            throw Requests.malformed("The Accept header cannot be read. Send application/json or text/csv.");
        }
    }

    private static boolean wantsCurves(ServerRequest request) {
        String include = query(request, "include");
        if (include != null && !include.equals("curve")) {
            throw Requests.malformed("include must be curve, or be left out.");
        }
        return include != null;
    }

    private static RoundOrder order(ServerRequest request) {
        return RoundOrder.named(query(request, "sort"));
    }

    private static RoundFilter filter(ServerRequest request) {
        return new RoundFilter(
                query(request, "tableId"),
                query(request, "gameType"),
                query(request, "agent"),
                Requests.time("from", query(request, "from")),
                Requests.time("to", query(request, "to")));
    }
}
