package a2g.sidecar.play.limits;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.play.limits.price.Price;
import a2g.sidecar.protocol.wire.money.Outcome;
import a2g.sidecar.record.books.report.BookedLosses;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.testing.StillTime;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ExposureTest {
    private static final BigDecimal LIMIT = BigDecimal.valueOf(200);

    private final StillTime time = new StillTime();
    private final Map<String, BigDecimal> byTable = new HashMap<>();
    private Exposure exposure = new Exposure(Long.MIN_VALUE, time);
    private String lastRound;
    private long edition = 1;
    private int rounds;

    @BeforeEach
    void readOnce() {
        read(0, 0);
    }

    @Test
    void aRoundCountsOnceFromItsStakeUntilTheBooksHaveIt() {
        exposure.buyIn("a", amount(100));
        Stake stake = stake("a", 10, Price.Basis.STATED);
        assertThat(exposure.roomToStake(LIMIT)).isEqualTo("190");

        settle(stake, -10, true);
        assertFigures(10, 90, 0);
        read(10, 0);
        assertFigures(10, 90, 0);
        assertThat(exposure.inPlay()).isZero();
    }

    @Test
    void aCorrectionMovesTheLossAndTheChipsTogether() {
        exposure.buyIn("a", amount(100));
        settle(stake("a", 10, Price.Basis.STATED), -10, false);

        read(13, 0);

        assertFigures(13, 87, 0);
    }

    @Test
    void aSeatThatRanOutBuysInAgainOnlyWhenItPlaysOn() {
        exposure.buyIn("a", amount(150));
        settle(stake("a", 150, Price.Basis.STATED), -150, true);
        assertThat(exposure.hasRoomForSeats(amount(50))).isTrue();

        exposure.playsOn("a");

        assertFigures(150, 150, 0);
        assertThat(exposure.hasRoomForSeats(amount(50))).isFalse();
    }

    @Test
    void aGuessThatEmptiedTheSeatIsTakenBackWithItsTopUp() {
        exposure.buyIn("a", amount(40));
        settle(stake("a", 40, Price.Basis.WHOLE_SEAT), -40, false);
        exposure.playsOn("a");
        assertThat(exposure.awaitsReading()).isTrue();

        read(5, 0);

        assertFigures(5, 35, 0);
        assertThat(exposure.awaitsReading()).isFalse();
        assertThat(exposure.leftToStake(new Stake("a", "next"))).isEqualTo("35");
    }

    @Test
    void aSeatMayStillHoldWhatWasOnlyGuessedToBeStaked() {
        exposure.buyIn("a", amount(40));
        settle(stake("a", 40, Price.Basis.WHOLE_SEAT), -20, false);

        assertThat(exposure.leftToStake(new Stake("a", "next"))).isEqualTo("60");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLaterSeatsTransactionCannotFreeASeatThatWasLeftInMidRound(boolean inRound) {
        exposure.buyIn("a", amount(40));
        exposure.left("a", new Exposure.Departure(inRound, true, Time.MINUTE, time.wallMillis()));
        exposure.buyIn("a", amount(50));
        read(0, 0);
        assertFigures(0, 50, inRound ? 40 : 0);
    }

    @Test
    void aLeftSeatCountsUntilItsRoundsAreBooked() {
        exposure.buyIn("a", amount(100));
        settle(stake("a", 10, Price.Basis.STATED), -10, false);
        leave("a", true);
        read(10, 1);
        assertFigures(10, 0, 90);
        assertThat(exposure.roomToJoin(LIMIT, "b")).isEqualTo("110");

        read(30, 0);

        assertFigures(30, 0, 0);
        assertThat(exposure.isEmpty()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"unseen rounds", "a later message", "a drop", "a restart"})
    void whereARoundMayBeUnseenItCountsUntilTheServerHasHadItsTime(String cause) {
        exposure.buyIn("a", amount(100));
        leave("a", !cause.equals("unseen rounds"));
        switch (cause) {
            case "a later message" -> exposure.heardAfterLeaving("a", false);
            case "a drop" -> exposure.socketDropped();
            case "a restart" -> restart(Long.MIN_VALUE);
            default -> {}
        }
        time.pass(120 * Time.SECOND);
        read(0, 0);
        assertFigures(0, 0, 100);

        time.pass(6 * Time.SECOND);
        read(0, 0);

        assertFigures(0, 0, 0);
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "false, 100"})
    void aSeatThatIsTakenAgainTooSoonIsToldApartOnlyByStatedNets(boolean stated, int held) {
        exposure.buyIn("a", amount(100));
        leave("a", false);
        exposure.buyIn("a", amount(50));
        settle(stake("a", 10, Price.Basis.STATED), -10, stated);

        time.pass(3 * Time.MINUTE);
        read(10, 0);

        assertFigures(10, 40, held);
    }

    @ParameterizedTest
    @CsvSource({"true, 300", "false, 20"})
    void theLossBecomesUnknownSoonerWhereResultsDoNotStateOurNet(boolean stated, int seconds) {
        exposure.buyIn("a", amount(100));
        settle(stake("a", 1, Price.Basis.STATED), -1, stated);

        time.pass(seconds * Time.SECOND - 1);
        assertThat(exposure.totalLoss()).isEqualTo("1");
        time.pass(1);
        assertThat(exposure.totalLoss()).isNull();
    }

    @Test
    void theTotalAndTheChipsSurviveARestartWithRebuiltBooksButNotANewDate() {
        exposure.buyIn("a", amount(100));
        read(40, 0);
        settle(stake("a", 10, Price.Basis.STATED), -10, true);
        restart(Long.MIN_VALUE);
        assertFigures(50, 50, 0);

        edition++;
        read(10, 0);
        assertThat(List.of(exposure.totalLoss(), exposure.atTables())).containsOnly(amount(50));
        assertThat(exposure.lossOutsideBooks().path("total").intValue()).isEqualTo(40);

        restart(0);
        assertThat(exposure.totalLoss()).isNull();
    }

    @Test
    void theStopEndsWhenEnoughHasAged() {
        SortedMap<Long, BigDecimal> ageing = new TreeMap<>(Map.of(1L, BigDecimal.ONE, 2L, BigDecimal.TEN));
        exposure.booked(
                new BookedLosses(
                        amount(11),
                        amount(0),
                        amount(0),
                        Map.of(),
                        Set.of(),
                        null,
                        1,
                        new BookedLosses.Reading(0, 0, ageing, Map.of())),
                0);

        assertThat(exposure.dailyLossFallsBelow(BigDecimal.TEN)).isEqualTo(2);
        assertThat(exposure.dailyLossFallsBelow(BigDecimal.ZERO)).isNull();
    }

    private Stake stake(String table, int price, Price.Basis basis) {
        Stake stake = new Stake(table, "r" + ++rounds);
        exposure.stake(stake, new Price("bet", amount(price), basis));
        return stake;
    }

    private void settle(Stake stake, int net, boolean stated) {
        exposure.settle(stake, new Outcome(amount(net), BigDecimal.ZERO, stated), true);
        lastRound = stake.roundId();
    }

    private void leave(String table, boolean sawEveryRound) {
        exposure.left(table, new Exposure.Departure(false, sawEveryRound, Time.MINUTE, time.wallMillis()));
    }

    /** The books have this loss, all of it at table a, and this many rounds there that are not booked. */
    private void read(int loss, int estimates) {
        time.pass(Time.MILLISECOND);
        byTable.put("a", amount(loss));
        BookedLosses.Reading reading = new BookedLosses.Reading(
                time.now(),
                time.wallMillis(),
                new TreeMap<>(),
                Map.of("a", new BookedLosses.Estimates(estimates, BigDecimal.ZERO)));
        exposure.booked(
                new BookedLosses(
                        amount(loss),
                        amount(loss),
                        BigDecimal.ZERO,
                        Map.copyOf(byTable),
                        Set.of(),
                        lastRound,
                        edition,
                        reading),
                time.now());
    }

    private void restart(long totalSince) {
        Map<String, JsonNode> positions = new HashMap<>();
        exposure.savePositions(true, positions::put);
        JsonNode losses = exposure.saveLosses(true);
        exposure = new Exposure(totalSince, time);
        exposure.restore(losses, positions);
    }

    private void assertFigures(int loss, int atTables, int atLeftTables) {
        assertThat(List.of(exposure.dailyLoss(), exposure.atTables(), exposure.atLeftTables()))
                .containsExactly(amount(loss), amount(atTables), amount(atLeftTables));
    }

    private static BigDecimal amount(int value) {
        return BigDecimal.valueOf(value);
    }
}
