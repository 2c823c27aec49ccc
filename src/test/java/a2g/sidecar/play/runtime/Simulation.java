package a2g.sidecar.play.runtime;

import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.problem.Futures;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One seed: the real engine between a model server and a model agent, through a storm of faults and then a calm in
 * which everything must end. The promises are checked after every step.
 */
abstract class Simulation {
    final World world;
    final ModelServer server;
    final ModelDisk disk;
    final ModelWallet wallet;
    final long storm;
    private final long calm;
    private final ModelAgent agent;

    /** What the batch in hand has to tell. The agent hears it only if the process outlives the batch. */
    private final List<Event> events = new ArrayList<>();

    private final List<Runnable> replies = new ArrayList<>();
    private final Map<String, Long> deadlines = new HashMap<>();
    Engine engine;
    ModelProcess process;
    private ModelNetwork network;
    private boolean inBatch;

    Simulation(World world, ModelWallet wallet, long storm, long calm) {
        this.world = world;
        this.wallet = wallet;
        this.storm = storm;
        this.calm = calm;
        server = new ModelServer(world, wallet);
        disk = new ModelDisk(world, this::written);
        agent = new ModelAgent(world, this);
    }

    abstract int lossLimit();

    abstract Setup setup();

    abstract void planFaults();

    abstract ObjectNode chooseAction();

    /** These events have reached the history. */
    abstract void written(List<Event> entries);

    /** A new process has taken up the saved state. */
    abstract void started();

    /** Whether the calm must go on though the agent is done. */
    abstract boolean isSettling();

    void run() {
        start();
        planFaults();
        for (int steps = 0; ; steps++) {
            world.require(steps < 2000 * (storm / Time.SECOND + 1), "the engine keeps waking with nothing to do");
            long next = Math.max(world.now, Math.min(world.nextStep(), nextBatch()));
            if (next > storm + calm
                    || (world.now > storm + calm / 4 && engine != null && agent.isDone() && !isSettling())) {
                break;
            }
            world.now = next;
            world.stormy = next < storm;
            world.pass(0);
            world.require(server.worstLoss() <= lossLimit(), "the wallet could lose more than its limit");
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

    void tell(Consumer<Engine> call) {
        start(running -> {
            call.accept(running);
            return CompletableFuture.completedFuture(true);
        });
    }

    <T> void start(Function<Engine, CompletableFuture<T>> call) {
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

    /** At some moment of the storm. */
    void sometimes(int percent, Runnable fault) {
        if (world.chance(percent)) {
            world.within(storm / Time.MILLISECOND - 1000, fault);
        }
    }

    /** Not while the disk refuses writes: what is then decided cannot be expected to survive. */
    void crashSoon() {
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
        engine = new Engine(setup(), wiring);
        try {
            engine.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        events.forEach(agent::accountedFor);
        events.clear();
        started();
        agent.catchUp(engine);
        process.execute(() -> {});
    }
}
