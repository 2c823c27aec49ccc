package a2g.sidecar.runtime;

import a2g.sidecar.config.LimitSettings;
import a2g.sidecar.events.Event;
import a2g.sidecar.json.Json;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.Secrets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * One seed: the real engine between a model server and a model agent, through a storm of faults and then a calm in
 * which everything must end. The promises are checked after every step.
 */
final class Simulation {
    private static final long STORM = 9 * Time.SECOND;
    private static final long CALM = 7 * Time.SECOND;
    private static final Setup SETUP = new Setup(
            "model",
            "wallet",
            false,
            new LimitSettings(BigDecimal.valueOf(ModelGames.STAKE_LIMIT), null, null, null),
            Duration.ofSeconds(3),
            Duration.ZERO);

    private final World world;
    private final ModelServer server;
    private final ModelDisk disk;
    private final ModelAgent agent;

    /** What the batch in hand has to tell. The agent hears it only if the process outlives the batch. */
    private final List<Event> events = new ArrayList<>();

    private final List<Runnable> replies = new ArrayList<>();
    private Engine engine;
    private ModelNetwork network;
    private long born;
    private int life;
    private boolean touched;

    Simulation(long seed, Tally tally) {
        world = new World(seed, tally);
        server = new ModelServer(world);
        disk = new ModelDisk(world);
        agent = new ModelAgent(world, this);
    }

    void run() {
        start();
        planFaults();
        for (int steps = 0; ; steps++) {
            world.require(steps < 10_000, "the engine keeps waking with nothing to do");
            long wake = engine == null || engine.nextWake() == Time.NEVER ? Time.NEVER : born + engine.nextWake();
            long next = Math.min(world.nextStep(), wake);
            if (next > STORM + CALM) {
                break;
            }
            world.now = Math.max(world.now, next);
            world.stormy = world.now < STORM;
            touched = wake <= world.now;
            while (world.nextStep() <= world.now) {
                world.step();
            }
            if (engine != null && touched) {
                finishBatch();
            }
        }
        agent.checkAllEnded();
    }

    /** A call that finds the process down is lost, as a refused connection is. */
    void call(Consumer<Engine> call) {
        if (engine != null) {
            touched = true;
            call.accept(engine);
        }
    }

    void onReply(Runnable reply) {
        replies.add(reply);
    }

    private void planFaults() {
        for (int crashes = world.random.nextInt(3); crashes > 0; crashes--) {
            world.within(8000, this::crashSoon);
        }
        if (world.chance(15)) {
            world.within(7000, () -> {
                disk.full = engine != null && !disk.killAtNextWrite;
                world.within(1500, () -> disk.full = false);
            });
        }
        if (world.chance(20)) {
            world.within(7000, () -> {
                call(running -> running.resumeState.pause(true));
                world.within(1500, () -> call(running -> running.resumeState.pause(false)));
            });
        }
        if (world.chance(10)) {
            world.within(8000, server::forgetSession);
        }
        for (long at = 300 * Time.MILLISECOND; at < STORM; at = at * 2) {
            world.at(at, () -> call(this::join));
        }
    }

    private void join(Engine running) {
        for (ModelTable table : server.tables) {
            try {
                running.joins.join(table.id, Json.object());
            } catch (Problem refusal) {
                world.tally.count("refusals " + refusal.code());
            }
        }
    }

    /** Not while the disk refuses writes: what is then decided cannot be expected to survive. */
    private void crashSoon() {
        if (engine == null || disk.full || engine.guard.storageError() != null) {
            return;
        }
        disk.killAtNextWrite = true;
        if (world.chance(40) && !touched) {
            disk.killAtNextWrite = false;
            world.tally.count("crashes between batches");
            die();
        }
    }

    private void finishBatch() {
        try {
            engine.finishBatch();
        } catch (ModelDisk.Killed killed) {
            if (killed.committed) {
                events.forEach(agent::accountedFor);
            }
            die();
            return;
        }
        events.forEach(agent::see);
        replies.forEach(Runnable::run);
        events.clear();
        replies.clear();
        agent.checkOpen(engine);
    }

    private void die() {
        network.closeSocket();
        engine = null;
        life++;
        events.clear();
        replies.clear();
        world.within(2500, this::start);
    }

    private void start() {
        int thisLife = life;
        long origin = world.now;
        // The wall clock may have been set while the process was down.
        long wallError = world.chance(25) ? world.random.nextLong(-5000, 5000) : 0;
        Time time = new Time() {
            @Override
            public long now() {
                return world.now - origin;
            }

            @Override
            public long wallMillis() {
                return world.millis() + wallError;
            }
        };
        Executor owner = task -> {
            if (life == thisLife) {
                call(running -> task.run());
            }
        };
        born = origin;
        network = new ModelNetwork(world, server, owner, time);
        Wiring wiring = new Wiring(
                time,
                world.random.split(),
                network,
                new Secrets(),
                disk,
                () -> {},
                List.of(events::add),
                ModelGames::parsed,
                owner,
                task -> world.within(20, task));
        engine = new Engine(SETUP, wiring);
        try {
            engine.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        events.forEach(agent::accountedFor);
        events.clear();
        agent.catchUp(engine);
        world.at(world.now, () -> call(running -> {}));
    }
}
