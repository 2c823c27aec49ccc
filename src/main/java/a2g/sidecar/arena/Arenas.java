package a2g.sidecar.arena;

import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.games.GameException;
import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.memory.Recent;
import a2g.sidecar.support.net.Threads;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.math.BigDecimal;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The open arenas, their bounds and their threads. Any thread may call it, and none is made to wait. */
public final class Arenas implements AutoCloseable {
    /** What the id of an arena, and so of each of its rounds, starts with. */
    public static final String ID_PREFIX = "arena-";

    public static final int MAX_STEP_BYTES = 1 << 20;

    static final int MAX_ARENAS = 256;
    static final long LONGEST_IDLE = 60 * Time.MINUTE;

    private static final Logger LOG = LoggerFactory.getLogger(Arenas.class);
    private static final int MAX_WAITING_BYTES = 8 * MAX_STEP_BYTES;
    private static final int MAX_WAITING = 1024;
    private static final int MAX_KEPT_BYTES = 4 << 20;

    private final GameCatalog games;
    private final BooleanSupplier isAtPracticeHouse;
    private final long maxBytes;
    private final Time time;
    private final ExecutorService threads =
            Threads.pool("a2g-arena-", Math.min(8, Runtime.getRuntime().availableProcessors()), MAX_WAITING);
    private final Semaphore waitingBytes = new Semaphore(MAX_WAITING_BYTES);
    private final Map<String, Entry> open = new ConcurrentHashMap<>();
    private final Map<Game, Rules> rulesOf = new ConcurrentHashMap<>();
    private final Recent<byte[]> kept = new Recent<>(MAX_KEPT_BYTES, round -> round.length);
    private final SecureRandom random = new SecureRandom();

    private static final class Entry {
        final ArenaOptions options;
        final Arena arena;
        volatile long lastUsed;

        Entry(ArenaOptions options, Arena arena, long now) {
            this.options = options;
            this.arena = arena;
            this.lastUsed = now;
        }
    }

    /** {@code maxBytes} is the heap that all lanes together may take. */
    public Arenas(GameCatalog games, BooleanSupplier isAtPracticeHouse, long maxBytes, Time time) {
        this.games = games;
        this.isAtPracticeHouse = isAtPracticeHouse;
        this.maxBytes = maxBytes;
        this.time = time;
    }

    public CompletableFuture<byte[]> create(JsonNode request) {
        requirePracticeHouse();
        return onOwnThread(0, () -> {
            ArenaOptions options = ArenaOptions.read(request, games, randomHex(16));
            String id = ID_PREFIX + randomHex(6);
            Rules rules = rulesOf.computeIfAbsent(options.game(), this::parse);
            Entry entry = new Entry(options, new Arena(id, options, rules, this::keep, time), time.now());
            admit(id, entry);
            return play(id, entry, Arena::start);
        });
    }

    public CompletableFuture<byte[]> step(String id, byte[] body) {
        Entry entry = require(id);
        return onOwnThread(body.length, () -> play(id, entry, arena -> arena.step(body)));
    }

    public JsonNode delete(String id) {
        open.remove(id, require(id));
        return Json.object().put("arenaId", id).put("status", "deleted");
    }

    public JsonNode list() {
        requirePracticeHouse();
        open.values().removeIf(this::hasExpired);
        ObjectNode reply = Json.object();
        ArrayNode arenas = reply.putArray("arenas");
        open.forEach((id, entry) -> arenas.addObject()
                .put("arenaId", id)
                .put("gameType", entry.options.game().type())
                .put("lanes", entry.options.lanes())
                .put("idleSeconds", (time.now() - entry.lastUsed) / Time.SECOND));
        return reply;
    }

    /** A round of an arena that was asked to keep its rounds. */
    public byte[] keptRound(String roundId) {
        synchronized (kept) {
            byte[] round = kept.get(roundId);
            if (round == null) {
                throw new Problem(
                        Code.ROUND_NOT_FOUND,
                        "This round of the arena was not kept, or newer ones or a restart have taken its place. Play its deal again with keep.");
            }
            return round;
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private byte[] play(String id, Entry entry, Function<Arena, byte[]> work) {
        try {
            synchronized (entry) {
                entry.lastUsed = time.now();
                return work.apply(entry.arena);
            }
        } catch (Problem refusal) {
            throw refusal;
        } catch (Arena.EndedByOpening e) {
            open.remove(id);
            throw new Problem(
                    Code.MALFORMED_REQUEST,
                    "The opening action ends round after round with no decision to show, so this arena is closed. Leave out opening.");
        } catch (RuntimeException | VirtualMachineError | LinkageError | AssertionError e) {
            open.remove(id);
            String game = entry.options.game().type();
            LOG.error("The game {} failed in an arena", game, e);
            throw new Problem(
                    Code.INTERNAL_ERROR,
                    "The rules of %s failed, so this arena is closed: %s"
                            .formatted(
                                    game, Text.oneLine(String.valueOf(e instanceof GameException ? e.getCause() : e))));
        }
    }

    private synchronized void admit(String id, Entry entry) {
        open.values().removeIf(this::hasExpired);
        long used = open.values().stream()
                .mapToLong(other -> other.options.lanes() * other.options.bytesALane())
                .sum();
        long room = open.size() < MAX_ARENAS ? (maxBytes - used) / entry.options.bytesALane() : 0;
        if (entry.options.lanes() > room) {
            throw new Problem(
                            Code.TOO_MANY,
                            ("With %d arenas open (of %d at most), there is room for %d such lanes. Ask for fewer, delete an arena"
                                            + " that GET /v1/arena lists, or give the sidecar more heap.")
                                    .formatted(open.size(), MAX_ARENAS, room))
                    .with("remaining", BigDecimal.valueOf(room));
        }
        open.put(id, entry);
    }

    private Entry require(String id) {
        requirePracticeHouse();
        Entry entry = open.get(id);
        if (entry == null || hasExpired(entry)) {
            open.remove(id);
            throw new Problem(
                    Code.ARENA_NOT_FOUND,
                    "No arena has this id. It was deleted, was not stepped for an hour, or went in a restart. POST /v1/arena opens another.");
        }
        return entry;
    }

    private boolean hasExpired(Entry entry) {
        return time.now() - entry.lastUsed >= LONGEST_IDLE;
    }

    private void requirePracticeHouse() {
        if (!isAtPracticeHouse.getAsBoolean()) {
            throw new Problem(
                    Code.NOT_FOUND,
                    "Only a sidecar that plays at a practice house has the arena. Start one with no A2G_SERVER_URL.");
        }
    }

    private CompletableFuture<byte[]> onOwnThread(int bytes, Supplier<byte[]> work) {
        if (waitingBytes.tryAcquire(bytes)) {
            try {
                // A copy, since a caller who hangs up cancels what it is given.
                return CompletableFuture.supplyAsync(work, threads)
                        .whenComplete((reply, failure) -> waitingBytes.release(bytes))
                        .copy();
            } catch (RejectedExecutionException e) {
                waitingBytes.release(bytes);
            }
        }
        throw new Problem(
                Code.TOO_MANY, "Too many steps are waiting, and this one was not played. Send it again shortly.");
    }

    private void keep(ObjectNode round) {
        synchronized (kept) {
            kept.put(round.path("roundId").stringValue(), Json.bytes(round));
        }
    }

    private String randomHex(int bytes) {
        byte[] bits = new byte[bytes];
        random.nextBytes(bits);
        return HexFormat.of().formatHex(bits);
    }

    private Rules parse(Game game) {
        try {
            return new Rules(GameSpec.parse(games.find(game.type()).spec()));
        } catch (InvalidSpecException e) {
            throw new Problem(
                    Code.INVALID_SPEC, "The spec of %s is unusable: %s".formatted(game.type(), e.getMessage()));
        }
    }
}
