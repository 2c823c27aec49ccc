package a2g.sidecar.api;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.history.HistoryReader;
import a2g.sidecar.identity.Identity;
import a2g.sidecar.identity.PendingChallenge;
import a2g.sidecar.identity.SigningException;
import a2g.sidecar.json.Json;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.runtime.Sidecar;
import a2g.sidecar.table.Answer;
import a2g.sidecar.table.Receipt;
import a2g.sidecar.wire.RestCall;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Every route of the agent API but the event stream, which is {@link EventRoute}. */
public final class Routes {
    private static final int USUAL_HISTORY_ENTRIES = 100;

    private final Sidecar sidecar;
    private final Door door;
    private final Identity identity;
    private final HistoryReader history;
    private final Executor workers;
    private final BundledFiles files = new BundledFiles();
    private final McpRoute mcp;

    public Routes(
            Sidecar sidecar, Door door, Identity identity, HistoryReader history, Executor workers, String version) {
        this.sidecar = sidecar;
        this.door = door;
        this.identity = identity;
        this.history = history;
        this.workers = workers;
        this.mcp = new McpRoute(sidecar, workers, version);
    }

    /** The first that matches answers. */
    List<Route> table() {
        return List.of(
                new Route("POST", "/v1/decisions/{decisionId}/action", this::act),
                new Route("GET", "/v1/decisions/next", this::nextDecision),
                new Route("POST", "/v1/decisions/{decisionId}/pass", json(202, call -> sidecar.pass(call.id()))),
                get("/v1/decisions/{decisionId}/tools", call -> sidecar.tools(call.id())),
                get("/v1/decisions/{decisionId}", call -> sidecar.decision(call.id())),
                get("/v1/decisions", call -> sidecar.decisions(call.query("tableId"))),
                get(
                        "/v1/events/poll",
                        call -> sidecar.pollEvents(call.query("tableId"), call.query("after"), call.waitTime())),
                get("/v1/status", call -> sidecar.status()),
                get("/v1/games", call -> sidecar.games()),
                get("/v1/games/{gameType}", call -> sidecar.game(call.id()).thenApply(GameSpec::describe)),
                new Route("GET", "/v1/games/{gameType}/spec", this::spec),
                get("/v1/lobby", call -> sidecar.lobby(call.query("gameType"))),
                new Route("POST", "/v1/lobby", json(201, call -> sidecar.createTable(call.object()))),
                get("/v1/tables", call -> sidecar.tables()),
                get("/v1/tables/{tableId}", call -> sidecar.table(call.id())),
                post("/v1/tables/{tableId}/join", call -> sidecar.join(call.id(), call.object())),
                post("/v1/tables/{tableId}/leave", call -> sidecar.leave(call.id())),
                get("/v1/wallet/balance", call -> sidecar.wallet(RestCall.balance())),
                get("/v1/wallet/config", call -> sidecar.wallet(RestCall.walletConfig())),
                get("/v1/wallet/transactions", this::transactions),
                post("/v1/pause", call -> sidecar.pause(true)),
                post("/v1/resume", this::resume),
                post("/v1/drain", call -> sidecar.drain()),
                new Route("DELETE", "/v1/drain", json(200, call -> sidecar.undrain())),
                get("/v1/history", call -> blocking(() -> history(call))),
                get("/v1/auth/challenge", call -> CompletableFuture.completedFuture(challenge())),
                new Route("POST", "/v1/auth/signature", json(202, call -> blocking(() -> signature(call)))),
                new Route("GET", "/v1/openapi.json", call -> blocking(files::openApi)),
                new Route("POST", "/mcp", mcp::handle),
                new Route("GET", "/", call -> blocking(() -> files.console("index.html"))),
                new Route("GET", "/console/{name}", call -> blocking(() -> files.console(call.id()))));
    }

    CompletableFuture<Reply> act(Call call) {
        return sidecar.act(
                        call.id(), () -> Answer.of(call.json(), call.headers().get("Idempotency-Key")))
                .thenApply(receipt -> Reply.json(202, receipt(receipt)));
    }

    static JsonNode receipt(Receipt receipt) {
        return Json.object().put("status", receipt.name().toLowerCase(Locale.ROOT));
    }

    private CompletableFuture<Reply> nextDecision(Call call) {
        return map(
                sidecar.nextDecision(call.query("tableId"), call.waitTime()),
                decision -> decision.isNull() ? Reply.empty(204) : Reply.ok(decision));
    }

    private CompletableFuture<Reply> spec(Call call) {
        return sidecar.game(call.id())
                .thenApply(spec -> new Reply(
                        200,
                        "text/markdown;charset=UTF-8",
                        spec.markdown().getBytes(StandardCharsets.UTF_8),
                        Map.of()));
    }

    private CompletableFuture<JsonNode> transactions(Call call) {
        Map<String, String> query = new LinkedHashMap<>();
        for (String name : List.of("startDate", "endDate", "limit", "offset")) {
            String value = call.query(name);
            if (value != null) {
                query.put(name, value);
            }
        }
        return sidecar.wallet(RestCall.transactions(query));
    }

    private CompletableFuture<JsonNode> resume(Call call) {
        door.requireOwner(call.headers());
        return sidecar.pause(false);
    }

    private JsonNode history(Call call) {
        String limit = call.query("limit");
        if (limit != null && !limit.matches("\\d{1,18}")) {
            throw Call.malformed("limit must be a whole number, at most %d.".formatted(HistoryReader.MAX_ENTRIES));
        }
        long count = limit == null ? USUAL_HISTORY_ENTRIES : Math.min(Long.parseLong(limit), HistoryReader.MAX_ENTRIES);
        try {
            return history.newest(call.query("tableId"), call.query("type"), (int) count);
        } catch (IOException e) {
            throw new Problem(
                    Code.STORAGE_UNAVAILABLE, "The history in A2G_STATE_DIR cannot be read: " + e.getMessage());
        }
    }

    private JsonNode challenge() {
        PendingChallenge pending = identity.pending();
        if (pending == null) {
            throw new Problem(
                    Code.NO_CHALLENGE, "Nothing awaits a signature. Ask when /v1/status is AWAITING_SIGNATURE.");
        }
        return Json.object()
                .put("message", pending.message())
                .put("address", pending.address())
                .put("expiresAt", pending.expiresAt().toString());
    }

    private JsonNode signature(Call call) {
        String signature = Json.string(call.object().get("signature"));
        if (signature == null) {
            throw Call.malformed("The body needs the signature as a string: {\"signature\": \"0x...\"}.");
        }
        try {
            identity.submit(signature);
            return Json.object().put("status", "accepted");
        } catch (SigningException e) {
            Code code =
                    e.code() == SigningException.Code.INVALID_SIGNATURE ? Code.INVALID_SIGNATURE : Code.NO_CHALLENGE;
            throw new Problem(code, String.valueOf(e.getMessage()));
        }
    }

    private <T> CompletableFuture<T> blocking(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, workers);
    }

    private static Route get(String path, Function<Call, CompletableFuture<JsonNode>> handler) {
        return new Route("GET", path, json(200, handler));
    }

    private static Route post(String path, Function<Call, CompletableFuture<JsonNode>> handler) {
        return new Route("POST", path, json(200, handler));
    }

    private static Function<Call, CompletableFuture<Reply>> json(
            int status, Function<Call, CompletableFuture<JsonNode>> handler) {
        return call -> map(handler.apply(call), body -> Reply.json(status, body));
    }

    /** As {@code thenApply}, but a caller who hangs up cancels the source too. */
    private static CompletableFuture<Reply> map(CompletableFuture<JsonNode> source, Function<JsonNode, Reply> reply) {
        return Mono.fromFuture(source).map(reply).toFuture();
    }
}
