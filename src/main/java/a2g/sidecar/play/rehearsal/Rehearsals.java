package a2g.sidecar.play.rehearsal;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.play.limits.price.Prices;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.memory.Recent;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * Finds the spec that a request names or holds, and bounds what a caller can make the sidecar keep. Any thread may call
 * it. One worker does all the work, so one stranger's spec is parsed at a time, and no table waits for it.
 */
public final class Rehearsals {
    /** A spec of the largest size, with each character escaped, and its cases. */
    public static final int MAX_BODY_BYTES = 4 * GameSpec.MAX_BYTES;

    static final int MAX_IN_FLIGHT = 3;

    /** A body of empty objects would otherwise grow thirtyfold as a tree. */
    static final int MAX_TOKENS = 50_000;

    private final Function<String, CompletableFuture<GameSpec>> serverSpecs;
    private final Supplier<Prices> prices;
    private final Executor worker;
    private final long cacheBytes;
    private final Recent<GameSpec> posted;
    private final Semaphore room = new Semaphore(MAX_IN_FLIGHT);

    /** @param worker a single thread, which alone touches the cache */
    public Rehearsals(
            Function<String, CompletableFuture<GameSpec>> serverSpecs,
            Supplier<Prices> prices,
            Executor worker,
            long cacheBytes) {
        this.serverSpecs = serverSpecs;
        this.prices = prices;
        this.worker = worker;
        this.cacheBytes = cacheBytes;
        this.posted = new Recent<>(cacheBytes, GameSpec::weight);
    }

    /** {@code work} is given the spec's rehearsal and the parsed body. */
    public CompletableFuture<JsonNode> serve(
            byte[] body, Function<byte[], JsonNode> parse, BiFunction<Rehearsal, JsonNode, JsonNode> work) {
        if (!room.tryAcquire()) {
            throw new Problem(
                    Code.TOO_MANY,
                    "%d rehearsal requests are in flight. Try again when one has its reply.".formatted(MAX_IN_FLIGHT));
        }
        // A copy, since a caller who hangs up would cancel the step that makes room again.
        return CompletableFuture.supplyAsync(() -> parse.apply(withFewTokens(body)), worker)
                .thenComposeAsync(
                        request -> spec(request)
                                .thenApplyAsync(spec -> work.apply(new Rehearsal(spec, prices.get()), request), worker),
                        worker)
                .whenComplete((reply, failure) -> room.release())
                .copy();
    }

    private static byte[] withFewTokens(byte[] body) {
        if (Json.hasMoreTokens(body, MAX_TOKENS)) {
            throw new Problem(
                    Code.REQUEST_TOO_LARGE,
                    "The body has over %d names, values and brackets. Send fewer cases.".formatted(MAX_TOKENS));
        }
        return body;
    }

    private CompletableFuture<GameSpec> spec(JsonNode request) {
        String markdown = Json.string(request.get("spec"));
        String gameType = Json.string(request.get("gameType"));
        if (markdown != null && !request.hasNonNull("gameType")) {
            return CompletableFuture.completedFuture(parsed(markdown));
        }
        if (gameType != null && !gameType.isEmpty() && !request.hasNonNull("spec")) {
            return serverSpecs.apply(gameType);
        }
        throw new Problem(
                Code.MALFORMED_REQUEST,
                "Give either spec, the text of a game's spec, or gameType, a game at the server.");
    }

    private GameSpec parsed(String markdown) {
        GameSpec spec = posted.get(markdown);
        if (spec != null) {
            return spec;
        }
        try {
            spec = GameSpec.parse(markdown);
        } catch (InvalidSpecException e) {
            throw new Problem(Code.MALFORMED_REQUEST, "The spec is unusable: " + e.getMessage());
        }
        if (spec.weight() > cacheBytes) {
            throw new Problem(
                    Code.REQUEST_TOO_LARGE,
                    "The spec would take over %d MiB of the sidecar's heap. Shorten its schemas, or raise -Xmx."
                            .formatted(cacheBytes >> 20));
        }
        posted.put(markdown, spec);
        return spec;
    }
}
