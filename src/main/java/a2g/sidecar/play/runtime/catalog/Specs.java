package a2g.sidecar.play.runtime.catalog;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.document.SpecVersion;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.play.runtime.connection.ServerCalls;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReplies;
import a2g.sidecar.protocol.wire.RestReplies.ListedGame;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.memory.Recent;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Futures;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** The games' specs: each fetched once, and again when the server lists a newer version. */
public final class Specs {
    private static final Logger LOG = LoggerFactory.getLogger(Specs.class);
    /** Room for a hundred ordinary games. The heaviest spec has it to itself. */
    private static final int CACHE_BYTES = 32 << 20;

    private static final long BETWEEN_LOOKS = 10 * Time.SECOND;
    private static final long LONGEST_LOOK = 5 * Time.SECOND;

    private final ServerCalls calls;
    private final SpecParser specParser;
    private final Executor owner;
    private final Executor workers;
    private final Time time;
    private final Recent<Known> known = new Recent<>(CACHE_BYTES, game -> Math.min(CACHE_BYTES, game.spec.weight()));
    private final Map<String, CompletableFuture<GameSpec>> loading = new HashMap<>();

    /** Joins that come together share one listing. */
    private CompletableFuture<?> listing = CompletableFuture.completedFuture(true);

    private static final class Known {

        GameSpec spec;
        long lastLook = Time.LONG_AGO;
        long lastFetch = Time.LONG_AGO;
        CompletableFuture<?> look = CompletableFuture.completedFuture(true);

        Known(GameSpec spec) {
            this.spec = spec;
        }
    }

    public Specs(ServerCalls calls, SpecParser specParser, Executor owner, Executor workers, Time time) {
        this.calls = calls;
        this.specParser = specParser;
        this.owner = owner;
        this.workers = workers;
        this.time = time;
    }

    public CompletableFuture<GameSpec> get(String gameType) {
        Known game = known.get(gameType);
        return game != null ? CompletableFuture.completedFuture(game.spec) : load(gameType);
    }

    /** For a join: the newest that the server lists, or the one that we have if that cannot be learned quickly. */
    public CompletableFuture<GameSpec> current(String gameType) {
        if (known.get(gameType) == null) {
            return load(gameType);
        }
        refresh();
        return calls.atMost(LONGEST_LOOK, listing).thenCompose(inTime -> get(gameType));
    }

    /** Looks for newer versions of the specs that we have. */
    public void refresh() {
        if (listing.isDone() && known.values().findAny().isPresent()) {
            listing = list();
        }
    }

    public GameSpec newest(GameSpec own) {
        return known(own).spec;
    }

    /** The server's list. Specs that it shows to be out of date are fetched before the reply, if that is quick. */
    public CompletableFuture<JsonNode> list() {
        return calls.fetch(RestCall.games()).thenCompose(body -> {
            List<ListedGame> listed = RestReplies.games(body);
            CompletableFuture<?>[] updates = listed.stream()
                    .map(game -> update(known.get(game.gameType()), game, false))
                    .toArray(CompletableFuture<?>[]::new);
            return calls.atMost(LONGEST_LOOK, CompletableFuture.allOf(updates))
                    .thenApply(inTime -> Json.object().set("games", body.path("games")));
        });
    }

    /** After a payload has failed. Complete at once if the last look was under 10 s ago; it never fails. */
    public CompletableFuture<Boolean> lookForNewer(GameSpec own) {
        Known game = known(own);
        if (game.look.isDone() && time.now() >= game.lastLook + BETWEEN_LOOKS) {
            game.lastLook = time.now();
            game.look = calls.fetch(RestCall.games())
                    .thenCompose(body -> CompletableFuture.allOf(RestReplies.games(body).stream()
                            .filter(listed -> listed.gameType().equals(own.gameType()))
                            .map(listed -> update(game, listed, true))
                            .toArray(CompletableFuture<?>[]::new)));
        }
        return calls.atMost(LONGEST_LOOK, game.look);
    }

    public void adopt(GameSpec spec) {
        Known game = known(spec);
        SpecVersion ours = game.spec.version();
        SpecVersion theirs = spec.version();
        boolean older = ours != null && theirs != null && theirs.compareTo(ours) < 0;
        if (!older && !spec.markdown().equals(game.spec.markdown())) {
            LOG.info("Loaded version {} of the spec of {}", Text.oneLine("" + theirs), Text.oneLine(spec.gameType()));
            known.remove(spec.gameType());
            game.spec = spec;
            known.put(spec.gameType(), game);
        }
    }

    private Known known(GameSpec spec) {
        Known game = known.get(spec.gameType());
        if (game == null) {
            game = new Known(spec);
            known.put(spec.gameType(), game);
        }
        return game;
    }

    /** Where a version is missing, only a failed payload is reason enough to fetch the spec. */
    private CompletableFuture<?> update(@Nullable Known game, ListedGame listed, boolean payloadFailed) {
        if (game == null) {
            return CompletableFuture.completedFuture(true);
        }
        SpecVersion ours = game.spec.version();
        SpecVersion theirs = SpecVersion.parse(listed.specVersion());
        boolean newer = (ours == null || theirs == null) ? payloadFailed : theirs.compareTo(ours) > 0;
        boolean rested = payloadFailed || time.now() >= game.lastFetch + BETWEEN_LOOKS;
        if (!newer || !rested) {
            return CompletableFuture.completedFuture(true);
        }
        return load(listed.gameType()).whenComplete((spec, failure) -> {
            if (failure != null || !game.spec.equals(spec) || (theirs != null && !theirs.equals(spec.version()))) {
                // The list promised more than the spec gave; do not ask again at every listing.
                game.lastFetch = time.now();
            }
            if (failure != null) {
                LOG.warn(
                        "Keeping the spec that we have: {}",
                        Text.oneLine(Problem.of(failure).detail()));
            }
        });
    }

    private CompletableFuture<GameSpec> load(String gameType) {
        CompletableFuture<GameSpec> running = loading.get(gameType);
        if (running != null) {
            return running;
        }
        RestCall call = RestCall.spec(gameType, GameSpec.MAX_BYTES);
        CompletableFuture<GameSpec> loaded = calls.call(call)
                .thenCompose(reply -> parse(gameType, markdown(call, reply, gameType)))
                .thenApply(spec -> {
                    adopt(spec);
                    return newest(spec);
                });
        loading.put(gameType, loaded);
        Futures.whenDone(loaded, (spec, failure) -> loading.remove(gameType));
        return loaded;
    }

    private static String markdown(RestCall call, RestReply reply, String gameType) {
        if (!reply.isOk()) {
            throw reply.problem(call);
        }
        if (reply.fault() != null) {
            throw unusable(gameType, reply.fault());
        }
        return reply.text();
    }

    private CompletableFuture<GameSpec> parse(String gameType, String markdown) {
        CompletableFuture<GameSpec> parsed = new CompletableFuture<>();
        workers.execute(() -> {
            try {
                GameSpec spec = specParser.parse(markdown);
                if (!spec.gameType().equals(gameType)) {
                    throw unusable(
                            gameType, "its front matter's gameType is '%s'.".formatted(Text.oneLine(spec.gameType())));
                }
                owner.execute(() -> parsed.complete(spec));
            } catch (InvalidSpecException | RuntimeException e) {
                Exception failure =
                        e instanceof InvalidSpecException ? unusable(gameType, String.valueOf(e.getMessage())) : e;
                owner.execute(() -> parsed.completeExceptionally(failure));
            }
        });
        return parsed;
    }

    private static Problem unusable(String gameType, String why) {
        return new Problem(
                Code.INVALID_SPEC,
                "The server's spec of '%s' is unusable, so only its operator can make this game playable: %s"
                        .formatted(Text.oneLine(gameType), why));
    }
}
