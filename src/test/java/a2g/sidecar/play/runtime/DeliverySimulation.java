package a2g.sidecar.play.runtime;

import a2g.sidecar.play.runtime.control.Caller;
import a2g.sidecar.record.books.report.BookedLosses;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.support.config.Control;
import a2g.sidecar.support.config.ControlFile;
import a2g.sidecar.support.config.LimitSettings;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.testing.Limits;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** A short, dense storm of drops, crashes, freezes and full disks, at tables that take just what an action states. */
final class DeliverySimulation extends Simulation {
    private static final long STORM = 9 * Time.SECOND;
    private static final Control PRICES =
            ControlFile.parse("prices: {duel: {all_in: %d}, wheel: {all_in: %<d}}".formatted(ModelGames.BUY_IN));

    private final ModelBooks books = new ModelBooks();
    private final int lossLimit;
    private final Setup setup;

    DeliverySimulation(long seed, Tally tally) {
        super(new World(seed, tally), null, STORM, 14 * Time.SECOND);
        lossLimit = world.chance(50) ? world.random.nextInt(ModelGames.BUY_IN, 300) : Integer.MAX_VALUE;
        LimitSettings limits = Limits.of(
                "max-stake-per-round=" + ModelGames.STAKE_LIMIT,
                (world.chance(50) ? "daily-loss=" : "total-loss=") + (lossLimit == Integer.MAX_VALUE ? "" : lossLimit));
        setup = new Setup(
                "model", ModelGames.WALLET, false, limits, false, PRICES, Duration.ofSeconds(3), Duration.ofSeconds(2));
    }

    @Override
    int lossLimit() {
        return lossLimit;
    }

    @Override
    Setup setup() {
        return setup;
    }

    @Override
    ObjectNode chooseAction() {
        if (world.chance(10)) {
            return Json.object().put("action", "all_in");
        }
        ObjectNode body = Json.object()
                .put("action", world.chance(4) ? "shove" : "bet")
                .put("amount", world.random.nextInt(ModelGames.MIN_BET - 3, ModelGames.MAX_BET + 4));
        if (world.chance(20)) {
            body.putArray("side").addObject().put("wager", Integer.toString(world.random.nextInt(30)));
        }
        return body;
    }

    @Override
    void written(List<Event> entries) {
        entries.forEach(books::read);
    }

    @Override
    void started() {
        books.keepOnly(engine.seats.all().stream()
                .map(seat -> seat.table().round().id())
                .toList());
    }

    @Override
    boolean isSettling() {
        return false;
    }

    @Override
    void planFaults() {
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
            tell(running -> running.controls.pause(new Caller(Caller.Role.AGENT, false)));
            world.within(1500, () -> tell(running -> running.controls.resume(new Caller(Caller.Role.OWNER, false))));
        });
        sometimes(25, () -> start(running -> running.departures.leave(world.chance(50) ? "d" : "w")));
        sometimes(15, () -> {
            start(running -> running.controls.drain(new Caller(Caller.Role.AGENT, false)));
            world.within(3000, () -> tell(running -> running.controls.undrain(new Caller(Caller.Role.AGENT, false))));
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
        BookedLosses figures = books.figures(server.millis());
        tell(running -> running.lossWatch.booked(figures));
    }
}
