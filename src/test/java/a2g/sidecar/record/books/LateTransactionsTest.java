package a2g.sidecar.record.books;

import static a2g.sidecar.testing.Jsons.assertHas;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.record.books.report.BookedLosses;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.time.Time;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** Servers that book early, late, out of order or without naming the table. */
class LateTransactionsTest {

    private static final String NO_WINNER = "{'winners':[]}";

    @AutoClose
    private BooksFixture books;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        books = new BooksFixture(directory);
        books.pass(1);
    }

    @Test
    void aStakeBookedAsItWasMadeDoesNotHideTheRestOfTheLoss() throws IOException {
        String id = books.stake("a", 100);
        books.book("a", "game_loss", "10");
        books.pass(35);
        books.readable = false;

        books.result("a", id, NO_WINNER);
        books.pass(1);

        assertThat(books.losses.daily()).isEqualByComparingTo("100");
    }

    @Test
    void aLossStillCountsWhileASlowServerBooksOthers() throws IOException {
        books.result("a", books.stake("a", 10), NO_WINNER);
        books.pass(20);

        books.play("b", "-1");
        books.pass(5);

        assertThat(books.losses.daily()).isEqualByComparingTo("11");
    }

    @Test
    void aRoundThatWeLeftAndCameBackToIsLostOnce() throws IOException {
        books.write(Kind.TABLE_LEFT, "{'tableId':'a','roundId':'%s'}", books.stake("a", 50));
        books.pass(3);

        books.play("a", "-50");
        books.pass(100);

        assertThat(books.losses.daily()).isEqualByComparingTo("50");
    }

    @Test
    void aLossAtAnIdleSeatCounts() throws IOException {
        books.write(Kind.TABLE_JOINED, "{'tableId':'a','roundId':'idle'}");
        books.book("a", "game_loss", "80");

        books.pass(35);

        assertHas(books.report(null), "{'net':-80}");
    }

    @Test
    void aTransactionThatIsListedAfterALaterOneIsFound() throws IOException {
        books.book("a", "game_loss", "7");
        ObjectNode late = books.transactions.remove(0).put("txId", "late");
        books.pass(10);
        books.play("b", "-1");
        books.pass(5);

        books.transactions.add(late);
        books.pass(100);

        assertHas(books.report(null), "{'net':-8}");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneThatIsDatedHoursBackIsFoundOnceWithinTwoMinutes(boolean givesTotal) throws IOException {
        books.givesTotal = givesTotal;
        for (int i = 0; i < 1000; i++) {
            backDate(books.book("b", "game_loss", "1"), 60 + i);
        }
        books.pass(200);
        int listed = books.listed;

        backDate(books.book("b", "game_loss", "7"), 20 * 3600);
        books.pass(119);

        assertThat(books.losses.daily()).isEqualByComparingTo("1007");
        assertThat(books.losses.beforeBooks()).isEqualByComparingTo("1007");
        assertThat(books.listed - listed).isLessThan(givesTotal ? 1200 : 2200);
    }

    @Test
    void nothingButItsOwnTransactionLowersAStatedLoss() throws IOException {
        books.result("a", books.stake("a", 150), "{'players':[{'playerId':'0xabc','net':-150}]}");
        books.book("a", "rake", "1");
        books.pass(3);
        books.result("a", "blind", NO_WINNER);
        books.book("a", "game_loss", "2");
        books.book("", "deposit", "500");
        books.pass(20);
        books.play("a", "-1");
        books.pass(1200);

        assertThat(books.losses.daily()).isEqualByComparingTo("154");
        assertHas(books.report(null), "{'net':-154}");
    }

    @ParameterizedTest
    @CsvSource({"game_loss, 10, 160", "game_win, 20, 130"})
    void whatIsBookedInTheNextRoundDoesNotReplaceAStatedLoss(String type, String amount, int loss) throws IOException {
        books.write(Kind.TABLE_JOINED, "{'tableId':'a','gameType':'duel'}");
        books.result("a", books.stake("a", 150), "{'players':[{'playerId':'0xabc','net':-150}]}");
        ObjectNode late = books.book("a", "game_loss", "150").put("txId", "late");
        books.transactions.clear();
        books.stake("a", 10);
        books.time.pass(300 * Time.MILLISECOND);
        books.book("a", type, amount);
        books.pass(35);
        assertThat(books.losses.daily().intValue()).isEqualTo(loss);

        books.transactions.add(late);
        books.pass(35);

        assertThat(books.losses.daily().intValue()).isEqualTo(loss);
    }

    @Test
    void aStatedLossGivesWayToWhatWasBookedBeforeTheNextRoundBegan() throws IOException {
        books.result("a", books.stake("a", 150), "{'players':[{'playerId':'0xabc','net':-150}]}");
        books.time.pass(100 * Time.MILLISECOND);
        books.book("a", "game_loss", "100");
        books.time.pass(100 * Time.MILLISECOND);
        books.stake("a", 10);
        books.pass(35);

        assertThat(books.losses.daily()).isEqualByComparingTo("100");
    }

    @Test
    void withNoTotalTheFirstReadingOfAStartTakesTheWholeDay() throws IOException {
        books.givesTotal = false;
        for (int i = 0; i < 30; i++) {
            backDate(books.book("b", "game_loss", "1"), 60 + i);
        }
        books.pass(35);
        backDate(books.book("b", "game_loss", "150"), 3600);

        books.restart();
        books.pass(2);

        assertThat(books.losses.daily()).isEqualByComparingTo("180");
    }

    @Test
    void anEstimateGivesWayOnlyAMinuteAfterALaterRoundIsBooked() throws IOException {
        books.write(Kind.TABLE_LEFT, "{'tableId':'a','roundId':'%s'}", books.stake("a", 10));
        books.pass(1200);
        books.play("b", "-37.5");
        books.pass(55);
        assertHas(books.report(null), "{'net':-47.5,'estimatedRounds':1}");
        assertThat(books.losses.total()).isEqualByComparingTo("47.5");

        books.pass(40);

        assertHas(books.report(null), "{'net':-37.5,'estimatedRounds':0}");
        assertThat(books.losses.total()).isEqualByComparingTo("37.5");
    }

    @Test
    void anEstimatedGainNeedsNoLaterRoundToGiveWay() throws IOException {
        books.result("a", books.stake("a", 10), "{'winners':[{'playerId':'0xabc','netAmount':30}]}");
        books.pass(50);
        assertThat(books.losses.daily()).isEqualByComparingTo("-20");
        books.pass(50);
        assertThat(books.losses.daily()).isEqualByComparingTo("0");
    }

    @Test
    void oneThatIsBookedDuringARoundCountsAtOnceAndOnce() throws IOException {
        books.write(Kind.TABLE_JOINED, "{'tableId':'a','gameType':'duel'}");
        String id = books.stake("a", 150);
        books.book("a", "game_loss", "150");
        books.pass(35);
        assertThat(books.losses.daily()).isEqualByComparingTo("150");
        assertThat(books.losses.bookedEarly()).containsExactly("a");

        books.restart();
        books.restored.put("a", id);
        books.result("a", id, "{'players':[{'playerId':'0xabc','net':-150}]}");
        books.pass(5);

        assertHas(books.report(null), "{'rounds':1,'net':-150,'unmatchedNet':0}");
        assertThat(books.losses.byTable().get("a")).isEqualByComparingTo("150");
    }

    @Test
    void aServersClockThatIsSetBackByDaysGivesNoReading() throws IOException {
        books.play("a", "-1");
        books.pass(5);
        books.serverAhead = -3 * 86_400_000L;
        books.pass(1);
        BookedLosses last = books.losses;
        books.pass(100);

        assertThat(books.losses).isSameAs(last);
    }

    @Test
    void aStatedLossGetsItsTransactionBeforeAnEstimateOfTheSameSize() throws IOException {
        books.pass(1);
        String stated = "{'players':[{'playerId':'%s','net':-20}]}".formatted(books.wallet);
        books.result("a", books.stake("a", 20), stated);
        books.pass(20);
        books.result("a", books.stake("a", 20), "{'winners':[]}");
        books.pass(20);
        books.book("a", "game_loss", "20");
        books.pass(20);
        books.book("a", "game_win", "15");
        books.pass(100);

        assertThat(books.report(null).get("net").intValue()).isEqualTo(-5);
    }

    @Test
    void aStatedLossGetsItsTransactionBeforeARoundThatHasAnothersAlready() throws IOException {
        books.pass(1);
        String stated = "{'players':[{'playerId':'%s','net':-10}]}".formatted(books.wallet);
        books.result("a", books.stake("a", 10), stated);
        books.pass(5);
        books.play("a", "1");
        books.play("a", "2");
        books.result("a", books.stake("a", 10), stated);
        books.book("a", "game_loss", "40");
        for (int late = 0; late < 2; late++) {
            books.pass(20);
            books.book("a", "game_loss", "10");
        }
        books.pass(100);

        assertThat(books.report(null).get("net").intValue()).isEqualTo(-57);
    }

    @ParameterizedTest
    @ValueSource(ints = {970, 990, 1010})
    void aBalanceThatMovesByChanceChangesNoStatedNet(int balanceAfterTheWin) throws IOException {
        books.book("a", "deposit", "1000").put("balance", 1000);
        books.pass(1);
        books.play("a", "-10");
        books.transactions.get(0).put("balance", 990);
        String round = books.stake("a", 20);
        books.result(
                "a",
                round,
                "{'winners':[{'playerId':'%1$s','rake':1}],'players':[{'playerId':'%1$s','net':19}]}"
                        .formatted(books.wallet));
        books.book("a", "game_win", "20").put("balance", balanceAfterTheWin);
        books.book("a", "rake", "1").put("balance", balanceAfterTheWin);
        books.pass(10);

        assertHas(books.round(round), "{'net':19,'netSource':'result'}");
    }

    @Test
    void aWinAfterRakeIsNotTakenForALaterRoundsWinBeforeRake() throws IOException {
        String stated = "{'winners':[{'playerId':'%1$s','rake':2}],'players':[{'playerId':'%1$s','net':%2$d}]}";
        books.readable = false;
        String first = books.stake("a", 10);
        books.result("a", first, stated.formatted(books.wallet, 7));
        books.book("a", "game_win", "7");
        books.pass(20);
        books.result("a", books.stake("a", 10), stated.formatted(books.wallet, 5));
        books.readable = true;
        books.pass(40);
        books.book("a", "game_win", "5");
        books.pass(100);

        assertThat(books.report(null).get("net").intValue()).isEqualTo(12);
    }

    @Test
    void lossesCountOnceAfterTheServersClockIsSetBack() throws IOException {
        books.play("a", "-1");
        books.pass(5);
        books.serverAhead = -3_600_000;
        books.play("a", "-150");
        books.book("elsewhere", "game_loss", "7");
        books.pass(100);

        assertThat(List.of(books.losses.daily(), books.losses.total())).allMatch(loss -> loss.intValue() == 158);
    }

    @ParameterizedTest
    @CsvSource({
        "time_charge, 40, 918, 82",
        "time_charge, 40, , 82",
        "bonus, 40, 998, 2",
        "hold, 40, 958, 42",
        "rake, 2, 958, 42",
        "rake, 2, 956, 44",
        "game_win, -5, 953, 47",
        "game_loss, 5, 963, 47",
        "withdrawal, 40, 918, 42"
    })
    void theBalanceSaysWhichWayTheMoneyWent(String type, String amount, Integer balance, int loss) throws IOException {
        backDate(books.book("a", "deposit", "1000").put("balance", 1000), 4);
        backDate(books.book("a", "game_loss", "100").put("balance", 900), 3);
        books.book("a", type, amount).put("balance", balance);
        books.pass(35);
        // Until this is listed, the last one's change of balance fits nothing.
        backDate(books.book("a", "game_win", "58").put("balance", 958), 37);
        books.pass(35);

        assertThat(books.losses.daily().intValue()).isEqualTo(loss);
        assertThat(books.notice != null && books.notice.contains(type))
                .isEqualTo(type.matches("time_charge|bonus|hold"));
    }

    @ParameterizedTest
    @CsvSource({"game_win, 58, 42", "time_charge, 40, 140"})
    void aRakeThatMovedNothingIsNotTheBalanceBeforeItsOwnRound(String type, String amount, int loss)
            throws IOException {
        backDate(books.book("a", "deposit", "1000").put("balance", 1000), 4);
        backDate(books.book("a", "game_loss", "100").put("balance", 900), 3);
        // A buy-in, which is not listed, has moved the balance too.
        books.book("a", type, amount).put("balance", 700);
        books.book("a", "rake", "2").put("balance", 700);
        books.pass(35);

        assertThat(books.losses.daily().intValue()).isEqualTo(loss);
    }

    @Test
    void aBalanceThatPlayNeverMovesSaysNothing() throws IOException {
        for (String type : List.of("deposit", "game_win", "game_loss", "game_loss", "rake", "time_charge")) {
            books.book("a", type, "10").put("balance", 500);
            books.pass(1);
        }
        books.pass(35);

        assertThat(books.losses.daily()).isEqualByComparingTo("30");
    }

    private static void backDate(ObjectNode transaction, int seconds) {
        transaction.put("timestamp", transaction.path("timestamp").longValue() - seconds * 1000L);
    }

    @Test
    void aTransactionThatNamesNoTableGoesToTheRoundThatExpectsIt() throws IOException {
        books.play("a", "50");
        books.transactions.get(0).remove("tableId");

        books.pass(5);

        assertHas(books.report(null), "{'net':50,'unmatchedNet':0}");
    }
}
