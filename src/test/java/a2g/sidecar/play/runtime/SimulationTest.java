package a2g.sidecar.play.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.support.problem.Futures;
import a2g.sidecar.support.time.Time;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.AppenderBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/**
 * {@code -Dseeds=N} runs more seeds, and {@code -DfirstSeed=S -Dseeds=1 -Dverbose=true} one that failed. {@code -Dtraces=FILE} writes
 * a hash of all that each seed showed outside the process, by which a refactoring can be shown to change nothing.
 */
class SimulationTest {
    private static final int USUAL_SEEDS = 3000;
    private static final int USUAL_MONEY_SEEDS = 300;
    private static final ThreadLocal<World> RUNNING = new ThreadLocal<>();

    private final Logger log = (Logger) LoggerFactory.getLogger("a2g.sidecar");
    private final Level level = log.getLevel();

    /** The runtime logs a fault of its own and goes on. Here that fails the seed. */
    private final AppenderBase<ILoggingEvent> faults = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            if (event.getThrowableProxy() instanceof ThrowableProxy proxy && RUNNING.get() != null) {
                RUNNING.get().fail("an exception was logged", proxy.getThrowable());
            }
        }
    };

    @BeforeEach
    void watchTheLog() {
        faults.start();
        log.setLevel(Level.ERROR);
        log.setAdditive(false);
        log.addAppender(faults);
    }

    @AfterEach
    void restoreTheLog() {
        log.detachAppender(faults);
        log.setAdditive(true);
        log.setLevel(level);
    }

    @Test
    void thePromisesHoldWhateverFails() throws IOException {
        Tally tally = new Tally();
        if (runSeeds(USUAL_SEEDS, tally, seed -> new DeliverySimulation(seed, tally))) {
            assertThat(tally.counts())
                    .containsKeys(
                            "bets applied",
                            "defaults applied",
                            "answers QUEUED",
                            "ACTION_RESENT",
                            "ACTION_UNCONFIRMED",
                            "ACTION_FAILED",
                            "ACTION_HELD_BACK",
                            "repeats that the server recognised",
                            "crashes in a write",
                            "crashes between write and send",
                            "crashes between batches",
                            "freezes",
                            "clock steps",
                            "slow writes",
                            "late TIMEOUTs",
                            "tables left: left",
                            "tables left: shutdown",
                            "tables left: limit",
                            "decisions timeout",
                            "decisions superseded",
                            "decisions cancelled",
                            "refusals LIMIT_EXCEEDED",
                            "refusals PAUSED",
                            "refusals STORAGE_UNAVAILABLE");
        }
    }

    @Test
    void theWalletNeverLosesMoreThanItsLimit(@TempDir Path directory) throws IOException {
        Tally tally = new Tally();
        if (runSeeds(USUAL_MONEY_SEEDS, tally, seed -> new MoneySimulation(seed, tally, directory))) {
            assertThat(tally.counts())
                    .containsKeys(
                            "blinds",
                            "costly defaults",
                            "bets under other names",
                            "all-ins",
                            "joins for all that is left",
                            "crashes in a write",
                            "crashes between batches",
                            "tables left: left",
                            "tables left: limit",
                            "tables left: session_lost",
                            "books that agree");
        }
    }

    @Test
    void aSeedAlwaysRunsTheSameWay() {
        LongFunction<String> trace = seed -> run(seed, new DeliverySimulation(seed, new Tally()));
        LongStream.range(0, 50).forEach(seed -> assertThat(trace.apply(seed)).isEqualTo(trace.apply(seed)));
    }

    @Test
    void anExceptionInACallbackFailsTheSeed() {
        Simulation simulation = new DeliverySimulation(1, new Tally());
        simulation.world.at(
                Time.SECOND,
                () -> Futures.whenDone(CompletableFuture.completedFuture(1), (value, failure) -> {
                    throw new IllegalStateException("a fault");
                }));

        assertThatThrownBy(() -> run(1, simulation)).hasRootCauseMessage("a fault");
    }

    /** Says whether it ran enough seeds to reach everything. */
    private static boolean runSeeds(int usual, Tally tally, LongFunction<Simulation> simulation) throws IOException {
        long first = Long.getLong("firstSeed", 1);
        long seeds = Long.getLong("seeds", usual);
        Map<Long, AssertionError> failed = new ConcurrentSkipListMap<>();
        List<String> traces = LongStream.range(first, first + seeds)
                .parallel()
                .mapToObj(seed -> {
                    try {
                        return run(seed, simulation.apply(seed));
                    } catch (AssertionError e) {
                        failed.put(seed, e);
                        return e.getMessage();
                    }
                })
                .toList();
        System.out.println(seeds + " seeds: " + tally.counts());
        if (!failed.isEmpty()) {
            List<String> some = failed.values().stream()
                    .limit(10)
                    .map(Throwable::getMessage)
                    .toList();
            throw new AssertionError(
                    failed.size() + " seeds failed: " + some,
                    failed.values().iterator().next());
        }
        if (System.getProperty("traces") != null) {
            Files.write(Path.of(System.getProperty("traces")), traces);
        }
        return seeds >= usual;
    }

    private static String run(long seed, Simulation simulation) {
        RUNNING.set(simulation.world);
        try {
            simulation.run();
            return seed + " " + simulation.world.trace();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Seed " + seed + " failed. " + e.getMessage(), e);
        } finally {
            RUNNING.remove();
        }
    }
}
