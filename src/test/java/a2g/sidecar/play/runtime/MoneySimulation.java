package a2g.sidecar.play.runtime;

import a2g.sidecar.record.books.SteppedBooks;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.support.config.Control;
import a2g.sidecar.support.config.LimitSettings;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Futures;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.testing.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Minutes of play with the real books, at {@link CostlyTable}s whose {@link ModelWallet} lags. The agent leaves, and joins
 * again for all that a refusal says is left. By the server's own figures, its loss plus all its chips never passes the
 * limit; and once everything is listed, the books have the server's net but for what they still call estimates.
 */
final class MoneySimulation extends Simulation {
    /** Most seeds are short, since the books take most of the time. A long one outlasts the count of a left seat's chips. */
    private static final int LONG_EVERY = 25;

    private static final long SHORT_STORM = 24 * Time.SECOND;
    private static final long LONG_STORM = 170 * Time.SECOND;

    /** The last round ends, the server books it, and the books give up their estimates. */
    private static final long CALM = 200 * Time.SECOND;

    private final int lossLimit;
    private final Setup setup;
    private final Path directory;
    private final boolean isLong;
    private SteppedBooks books;

    MoneySimulation(long seed, Tally tally, Path directory) {
        this(new World(seed, tally), directory.resolve("seed-" + seed), seed % LONG_EVERY == 0);
    }

    private MoneySimulation(World world, Path directory, boolean isLong) {
        super(world, new ModelWallet(world), isLong ? LONG_STORM : SHORT_STORM, isLong ? CALM : 16 * Time.SECOND);
        this.isLong = isLong;
        this.directory = directory;
        world.faultsRarer = 10;
        lossLimit = world.random.nextInt(100, 600);
        LimitSettings limits = Limits.of((world.chance(50) ? "daily-loss=" : "total-loss=") + lossLimit);
        setup = new Setup(
                "model",
                ModelGames.WALLET,
                false,
                limits,
                false,
                Control.NONE,
                Duration.ofSeconds(30),
                Duration.ofSeconds(2));
    }

    @Override
    void run() {
        try {
            try {
                super.run();
                if (isLong) {
                    checkBooks();
                }
            } finally {
                books.close();
                FileSystemUtils.deleteRecursively(directory);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
        ObjectNode play = Json.object().put("action", "play").put("chips", world.random.nextInt(1, 15));
        return switch (world.random.nextInt(12)) {
            case 0 -> Json.object().put("action", "all_in");
            case 1 -> play;
            case 2 -> play.put("lines", 3);
            default -> Json.object().put("action", "bet").put("amount", ModelGames.MIN_BET);
        };
    }

    @Override
    void written(List<Event> entries) {
        try {
            entries.forEach(books.history::accept);
            books.history.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    void started() {
        Engine running = engine;
        ModelProcess owner = process;
        BooksFeed feed = new BooksFeed(
                owner,
                call -> {
                    CompletableFuture<JsonNode> page = new CompletableFuture<>();
                    owner.execute(() -> Futures.whenDone(running.calls.fetch(call), (body, failure) -> {
                        if (failure == null) {
                            page.complete(body);
                        } else {
                            page.completeExceptionally(failure);
                        }
                    }));
                    return page;
                },
                running.status,
                running.events,
                running.connection,
                running.lossWatch,
                running.limits.exposure(),
                running.seats);
        try {
            if (books != null) {
                books.close();
            }
            books = new SteppedBooks(
                    directory, "model", ModelGames.WALLET, feed, () -> world.within(300, this::keepBooks), owner);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    boolean isSettling() {
        return isLong;
    }

    @Override
    void planFaults() {
        for (int i = 0; i < 3; i++) {
            sometimes(isLong ? 40 : 15, this::crashSoon);
            sometimes(70, () -> start(running -> running.departures.leave(world.chance(50) ? "d" : "w")));
        }
        sometimes(30, () -> process.freeze(world.standstill()));
        sometimes(20, server::forgetSession);
        sometimes(15, () -> process.stepClock());
        sometimes(20, () -> {
            server.listsTransactions = false;
            world.within(50_000, () -> server.listsTransactions = true);
        });
        for (long at = 0; at < storm + (isLong ? CALM : 0); at += at < storm ? Time.SECOND : 8 * Time.SECOND) {
            world.at(at, this::keepBooks);
        }
        for (long at = Time.SECOND; at < storm; at += world.random.nextLong((isLong ? 12 : 5) * Time.SECOND)) {
            String tableId = server.tables.get(world.random.nextInt(server.tables.size())).id;
            world.at(at, () -> join(tableId, world.chance(70) ? world.random.nextInt(30, 150) : 1000));
        }
    }

    private void join(String tableId, int buyIn) {
        ask(running -> running.joins.join(tableId, Json.object().put("buyIn", buyIn)), (table, refusal) -> {
            int remaining =
                    refusal == null ? 0 : refusal.toJson().path("remaining").asInt(0);
            if (remaining > 0 && remaining < buyIn) {
                world.tally.count("joins for all that is left");
                join(tableId, remaining);
            }
        });
    }

    private void keepBooks() {
        if (engine != null && !process.isFrozen()) {
            books.work();
        }
    }

    private void checkBooks() {
        JsonNode report = books.report();
        if (World.VERBOSE) {
            books.rows().forEach(world::observe);
        }
        int loss = -report.path("net").intValue();
        boolean exact = report.path("estimatedRounds").intValue() == 0;
        world.tally.count(loss == wallet.loss ? "books that agree" : "books that still have an estimate");
        world.require(
                exact ? loss == wallet.loss : loss >= wallet.loss,
                "the books have a loss of %d, and the server %d".formatted(loss, wallet.loss));
    }
}
