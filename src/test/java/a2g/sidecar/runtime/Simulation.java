package a2g.sidecar.runtime;

import a2g.sidecar.config.Control;
import a2g.sidecar.config.LimitSettings;
import a2g.sidecar.events.Event;
import a2g.sidecar.events.Kind;
import a2g.sidecar.json.Json;
import a2g.sidecar.limits.BookedLosses;
import a2g.sidecar.problem.Futures;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.runtime.control.Caller;
import a2g.sidecar.testing.Limits;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.Secrets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * One seed: the real engine between a model server and a model agent, through a storm of faults and then a calm in
 * which everything must end. The promises are checked after every step.
 */
final class Simulation {
    private static final long STORM = 9 * Time.SECOND;
    private static final long CALM = 14 * Time.SECOND;

    final World world;

    private final int lossLimit;
    private final Setup setup;
    private final ModelServer server;
    private final ModelDisk disk;
    private final ModelAgent agent;

    /** What the batch in hand has to tell. The agent hears it only if the process outlives the batch. */
    private final List<Event> events = new ArrayList<>();

    private final List<Runnable> replies = new ArrayList<>();
    private final Map<String, Long> deadlines = new HashMap<>();
    private Engine engine;
    private ModelProcess process;
    private ModelNetwork network;
    private boolean inBatch;

    Simulation(long seed, Tally tally) {
        world = new World(seed, tally);
        server = new ModelServer(world);
        disk = new ModelDisk(world);
        agent = new ModelAgent(world, this);
        lossLimit = world.chance(50) ? world.random.nextInt(40, 200) : Integer.MAX_VALUE;
        LimitSettings limits = Limits.of(
                "max-stake-per-round=" + ModelGames.STAKE_LIMIT,
                (world.chance(50) ? "daily-loss=" : "total-loss=") + (lossLimit == Integer.MAX_VALUE ? "" : lossLimit));
        setup = new Setup(
                "model", ModelGames.WALLET, false, limits, Control.NONE, Duration.ofSeconds(3), Duration.ofSeconds(2));
    }

    void run() {
        start();
        planFaults();
        for (int steps = 0; ; steps++) {
            world.require(steps < 20_000, "the engine keeps waking with nothing to do");
            long next = Math.max(world.now, Math.min(world.nextStep(), nextBatch()));
            if (next > STORM + CALM || (world.now > STORM + CALM / 4 && engine != null && agent.isDone())) {
                break;
            }
            world.now = next;
            world.stormy = next < STORM;
            world.pass(0);
            world.require(server.worstLoss() <= lossLimit, "the stakes in play could take the loss past its limit");
            if (nextBatch() <= world.now) {
                runBatch();
            }
        }
        agent.checkAllEnded();
    }

    /** A call that finds the process down is lost, as a refused connection is. {@code reply} gets a value or a refusal. */
    <T> void ask(Function<Engine, CompletableFuture<T>> call, BiConsumer<T, Problem> reply) {
        if (engine == null) {
            return;
        }
        process.execute(() -> Futures.whenDone(Futures.attempt(() -> call.apply(engine)), (value, failure) -> {
            Problem refusal = failure == null ? null : Problem.of(failure);
            replies.add(() -> {
                world.observe(refusal == null ? "ok" : refusal.toJson().toString());
                world.tally.count(refusal == null ? "replies" : "refusals " + refusal.code());
                reply.accept(value, refusal);
            });
        }));
    }

    /** On the world's clock. */
    long deadline(Event decision) {
        return deadlines.get(decision.field("decisionId"));
    }

    private void tell(Consumer<Engine> call) {
        start(running -> {
            call.accept(running);
            return CompletableFuture.completedFuture(true);
        });
    }

    private <T> void start(Function<Engine, CompletableFuture<T>> call) {
        ask(call, (value, refusal) -> {});
    }

    private long nextBatch() {
        if (engine == null) {
            return Time.NEVER;
        }
        long wake = process.hasWork()
                ? world.now
                : engine.nextWake() == Time.NEVER ? Time.NEVER : process.born + engine.nextWake();
        return Math.max(wake, process.thaw());
    }

    private void planFaults() {
        sometimes(50, this::crashSoon);
        sometimes(50, this::crashSoon);
        sometimes(40, () -> process.freeze(world.standstill()));
        sometimes(20, () -> {
            boolean allowed = engine != null && !disk.killAtNextWrite;
            disk.full = allowed && world.chance(50);
            disk.historyFull = allowed;
            world.within(1500, () -> disk.full = disk.historyFull = false);
        });
        sometimes(20, () -> {
            tell(running -> running.controls.pause(Caller.AGENT));
            world.within(1500, () -> tell(running -> running.controls.resume(Caller.OWNER)));
        });
        sometimes(25, () -> start(running -> running.departures.leave(world.chance(50) ? "d" : "w")));
        sometimes(15, () -> {
            start(running -> running.controls.drain(Caller.AGENT));
            world.within(3000, () -> tell(running -> running.controls.undrain(Caller.AGENT)));
        });
        sometimes(10, server::forgetSession);
        sometimes(25, () -> process.stepClock());
        for (long at = 0; at < STORM; at += world.random.nextLong(2 * Time.SECOND)) {
            world.at(at, this::tellBooks);
        }
        for (long at = 300 * Time.MILLISECOND; at < STORM; at = at * 3 / 2) {
            world.at(
                    at,
                    () -> server.tables.forEach(table -> start(running ->
                            running.joins.join(table.id, Json.object().put("buyIn", ModelGames.BUY_IN)))));
        }
        disk.whileWriting = () -> {
            if (world.fault(1)) {
                long stall = world.standstill();
                world.tally.count("slow writes");
                if (world.chance(30)) {
                    process.freeze(stall);
                }
                world.pass(stall);
            }
        };
    }

    private void tellBooks() {
        BookedLosses figures = disk.books.figures();
        tell(running -> running.lossWatch.booked(figures));
    }

    private void sometimes(int percent, Runnable fault) {
        if (world.chance(percent)) {
            world.within(8000, fault);
        }
    }

    /** Not while the disk refuses writes: what is then decided cannot be expected to survive. */
    private void crashSoon() {
        if (engine == null || disk.historyFull || engine.limits.storageError() != null) {
            return;
        }
        disk.killAtNextWrite = inBatch || world.chance(60);
        if (!disk.killAtNextWrite) {
            world.tally.count("crashes between batches");
            die();
        }
    }

    private void runBatch() {
        inBatch = true;
        try {
            process.runSomeTasks();
            engine.finishBatch();
        } catch (ModelDisk.Killed killed) {
            if (killed.committed) {
                events.forEach(agent::accountedFor);
            }
            die();
            return;
        } finally {
            inBatch = false;
        }
        events.forEach(agent::see);
        replies.forEach(Runnable::run);
        events.clear();
        replies.clear();
        agent.checkOpen(engine);
    }

    private void published(Event event) {
        world.observe(event.kind() + new String(event.json(), StandardCharsets.US_ASCII));
        if (event.kind() == Kind.DECISION) {
            String id = event.field("decisionId");
            deadlines.put(id, process.born + engine.decisions.get(id).deadline());
        } else if (event.kind() == Kind.TABLE_LEFT) {
            world.tally.count("tables left: " + event.field("reason"));
        }
        events.add(event);
        disk.addToHistory(event);
    }

    private void actionLeft(JsonNode message) {
        JsonNode payload = message.path("payload");
        world.require(
                disk.takeLine(message.path("tableId").asString(), payload),
                "an action left with no line in the history");

        agent.left(payload);
    }

    private void die() {
        network.closeSocket();
        engine = null;

        disk.loseUnwritten();
        agent.crashed();
        events.clear();
        replies.clear();
        world.within(2500, this::start);
    }

    private void start() {
        process = new ModelProcess(world);
        network = new ModelNetwork(world, server, process, this::actionLeft);
        Wiring wiring = new Wiring(
                process,
                world.random.split(),
                network,
                new Secrets(),
                disk,
                disk::flushHistory,
                List.of(this::published),
                ModelGames::parsed,
                process,
                task -> world.within(20, task));
        engine = new Engine(setup, wiring);
        try {
            engine.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        events.forEach(agent::accountedFor);
        events.clear();
        disk.books.keepOnly(engine.seats.all().stream()
                .map(seat -> seat.table().round().id())
                .toList());
        agent.catchUp(engine);
        process.execute(() -> {});
    }
}
