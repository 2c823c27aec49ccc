package a2g.sidecar.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** {@code -Dseeds=N} runs more seeds, and {@code -DfirstSeed=S -Dseeds=1} one that failed. */
class SimulationTest {
    private static final int USUAL_SEEDS = 4000;

    private final Logger log = (Logger) LoggerFactory.getLogger("a2g.sidecar");
    private final Level level = log.getLevel();

    @BeforeEach
    void silence() {
        log.setLevel(Level.OFF);
    }

    @AfterEach
    void restore() {
        log.setLevel(level);
    }

    @Test
    void thePromisesHoldWhateverFails() {
        long first = Long.getLong("firstSeed", 1);
        long seeds = Long.getLong("seeds", USUAL_SEEDS);
        Tally tally = new Tally();
        LongStream.range(first, first + seeds).parallel().forEach(seed -> run(seed, tally));
        System.out.println(seeds + " seeds: " + tally.counts());
        if (seeds >= USUAL_SEEDS) {
            assertThat(tally.counts())
                    .containsKeys(
                            "bets applied",
                            "defaults applied",
                            "answers QUEUED",
                            "action_resent",
                            "action_unconfirmed",
                            "action_failed",
                            "repeats that the server recognised",
                            "crashes in a write",
                            "crashes between write and send",
                            "crashes between batches",
                            "decisions timeout",
                            "decisions superseded",
                            "decisions cancelled",
                            "refusals LIMIT_EXCEEDED",
                            "refusals PAUSED",
                            "refusals STORAGE_UNAVAILABLE");
        }
    }

    @Test
    void aSeedAlwaysRunsTheSameWay() {
        Tally once = new Tally();
        Tally again = new Tally();
        LongStream.range(0, 50).forEach(seed -> run(seed, once));
        LongStream.range(0, 50).forEach(seed -> run(seed, again));
        assertThat(again.counts()).hasToString(once.counts().toString());
    }

    private static void run(long seed, Tally tally) {
        try {
            new Simulation(seed, tally).run();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Seed " + seed + " failed. " + e.getMessage(), e);
        }
    }
}
