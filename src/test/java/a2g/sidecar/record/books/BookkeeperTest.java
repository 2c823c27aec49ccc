package a2g.sidecar.record.books;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.quoted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.record.history.HistoryWriter;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Problem;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

class BookkeeperTest {
    @AutoClose
    private BooksFixture books;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        books = new BooksFixture(directory);
        books.pass(1);
    }

    @Test
    void moneyKeepsEveryDigit() throws IOException {
        for (String net : List.of("0.1", "0.2", "100000000000000000000.000000000000000001", "-0.3")) {
            books.play("a", net);
        }
        books.pass(10);

        assertHas(
                books.report(null),
                "{'rounds':4,'net':100000000000000000000.000000000000000001,'maxDrawdown':0.3,'unmatchedNet':0}");
        assertHas(books.report(null), "{'largestWin':100000000000000000000.000000000000000001,'largestLoss':0.3}");
    }

    @Test
    void anOpenRoundWaitsToBeWrittenOnlyWhileNoOneAsks() throws IOException {
        books.stepForQuery();
        String asked = books.stake("a", 5);
        books.step();
        assertThatThrownBy(() -> books.round(asked)).isInstanceOf(Problem.class);
        assertThat(books.stepForQuery()).isTrue();
        assertHas(books.round(asked), "{'state':'open','staked':5}");

        books.write(Kind.ACTION, "{'tableId':'a','roundId':'%s','staked':7}", asked);
        books.pass(2);
        assertHas(books.round(asked), "{'state':'open','staked':7}");
    }

    @Test
    void aRoundsEndIsAnnouncedAtOnceAndACrashLosesNoStepOfAnOpenRound() throws IOException {
        books.stepForQuery();
        String ended = books.play("a", "3");
        books.step();
        assertThat(books.announced)
                .singleElement()
                .satisfies(round -> assertHas(round, "{'roundId':'%s'}".formatted(ended)));

        String open = books.stake("a", 5);
        books.step();
        books.restored.put("a", open);
        books.restart();
        books.pass(1);
        assertThat(books.round(open).path("steps")).hasSize(2);
        assertHas(books.report(null), "{'rounds':1,'net':3}");
    }

    @Test
    void anEstimateIsCorrectedAndAnnouncedAgain() throws IOException {
        String id = books.stake("a", 50);
        books.result("a", id, "{'winners':[{'playerId':'0xABC','grossAmount':120,'rake':3,'netAmount':117}]}");
        books.pass(0);
        assertHas(books.round(id), "{'net':67,'rake':3,'netSource':'estimate'}");

        books.book("a", "game_win", "60");
        books.book("a", "rake", "3");
        books.pass(5);

        assertHas(books.round(id), "{'net':57,'netSource':'transactions'}");
        assertThat(books.announced)
                .extracting(round -> round.path("net").intValue())
                .containsExactly(67, 57);
    }

    @Test
    void aWatchedRoundIsBookedOnlyIfWePaid() throws IOException {
        books.result("a", "watched", "{'winners':[]}");
        books.pass(20);
        books.result("a", "blind", "{'winners':[]}");
        books.book("a", "game_loss", "2");
        books.pass(5);

        assertHas(books.round("blind"), "{'net':-2,'staked':0}");
        assertHas(books.report(null), "{'rounds':1,'net':-2}");
        assertThatThrownBy(() -> books.round("watched")).hasMessageContaining("did not play");
    }

    @Test
    void aTransactionThatFitsNoRoundCountsAndADepositDoesNot() throws IOException {
        books.play("a", "5");
        books.book("elsewhere", "game_loss", "7");
        books.book("", "deposit", "500");
        books.pass(35);

        assertHas(books.report(null), "{'rounds':1,'net':-2,'unmatchedNet':-7}");
        assertThat(books.losses.daily()).isEqualByComparingTo("2");
    }

    @Test
    void transactionsAreReadOnwardsFromTheLastOneSeen() throws IOException {
        for (int i = 0; i < 450; i++) {
            books.play("a", "-1");
        }
        books.pass(35);
        int listed = books.listed;
        books.restart();
        books.pass(5);

        assertHas(books.report(null), "{'rounds':450,'net':-450,'unmatchedNet':0}");
        assertThat(books.listed - listed).isBetween(1, 40);
    }

    @Test
    void theNetIsTheServersWhateverTheOrderAndTheRestarts() throws IOException {
        Random random = new Random(1);
        int expected = 0;
        for (int i = 0; i < 300; i++) {
            String table = "t" + random.nextInt(3);
            int gain = random.nextInt(21) - 10;
            String id = books.stake(table, 5);
            if (random.nextInt(10) == 0) {
                books.write(Kind.TABLE_LEFT, "{'tableId':'%s','roundId':'%s'}", table, id);
            } else {
                books.result(table, id, "{'winners':[]}");
            }
            books.readable = random.nextInt(5) > 0;
            books.pass(random.nextInt(8) == 0 ? 8 : 0);
            books.book(table, gain < 0 ? "game_loss" : "game_win", "" + gain);
            expected += gain;
            if (random.nextInt(20) == 0) {
                books.restart();
            }
        }
        books.readable = true;
        books.pass(70);

        assertHas(books.report(null), "{'rounds':300,'net':%d,'estimatedRounds':0}", expected);
    }

    @Test
    void theFirstReleasesHistoryIsBooked() throws IOException {
        books.close();
        FileSystemUtils.deleteRecursively(books.directory.resolve("books"));
        Files.writeString(books.directory.resolve("history/history-000000001.jsonl"), quoted("""
                {@'table_joined','gameType':'duel'}
                {@'decision','gameType':'duel','availableActions':[{'type':'call','callAmount':20}]}
                {@'action','actionId':'1','action':{'action':'call'}}
                {@'action','actionId':'2','action':{'action':'raise','amount':5}}
                {@'action_failed','actionId':'2'}
                {@'result','gameType':'duel','payload':{'winners':[{'playerId':'0xabc','rake':1,'netAmount':39}]}}
                {@'decision','gameType':'duel','availableActions':[]}
                {@'action','actionId':'3','action':{'action':'raise','amount':4}}
                {@'table_left','reason':'left'}
                """.replace(
                        "@", "'v':1,'at':'2029-01-01T00:00:00.000Z','wallet':'0xAbC','tableId':'a','type':")));
        books = new BooksFixture(books.directory);
        books.pass(10);

        assertHas(books.report(null), "{'rounds':2,'staked':24,'net':15,'rake':1,'estimatedRounds':2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"garbage", "empty", "missing", "cut"})
    void aDamagedFileIsRebuiltAndTheStatusSaysSo(String damage) throws IOException {
        books.play("a", "-4");
        books.pass(5);
        books.stop();
        Path file = books.database();
        switch (damage) {
            case "garbage" -> Files.writeString(file, "not a database ".repeat(999));
            case "empty" -> Files.writeString(file, "");
            case "cut" -> Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 9000));
            default -> Files.delete(file);
        }
        books.restart();
        books.pass(10);

        assertHas(books.report(null), "{'rounds':1,'net':-4}");
        assertThat(books.notice).contains("rebuilt");
        assertThat(Files.exists(Path.of(file + ".damaged"))).isEqualTo(damage.matches("garbage|cut"));
    }

    @Test
    void booksThatCannotBeWrittenCatchUpLater() throws Exception {
        books.stop();
        try (Connection other = DriverManager.getConnection("jdbc:sqlite:" + books.database())) {
            other.createStatement().execute("PRAGMA user_version = 3");
            books.restart();
            books.play("a", "3");
            books.pass(1);
            assertThat(books.error).contains("a newer sidecar");
            other.createStatement().execute("PRAGMA user_version = 2");
        }
        books.pass(10);

        assertThat(books.error).isNull();
        assertHas(books.report(null), "{'rounds':1,'net':3}");
    }

    @ParameterizedTest
    @CsvSource({"true, native library", "false, NoClassDefFoundError"})
    void anErrorIsToldAsWhatItIsAndTheBooksGoOn(boolean isLibrary, String told) throws IOException {
        books.thrown = isLibrary ? new UnsatisfiedLinkError("no sqlitejdbc") : new NoClassDefFoundError("Gone");
        books.play("a", "3");
        books.pass(1);
        assertThat(books.error).contains(told).doesNotContain("A2G_STATE_DIR");

        books.thrown = null;
        books.pass(5);

        assertThat(books.error).isNull();
        assertHas(books.report(null), "{'rounds':1,'net':3}");
    }

    @Test
    void whatTheCapDeletesIsToldAndStaysTold() throws IOException {
        books.cap = 64 << 10;
        books.restart();
        for (int i = 0; i < 300; i++) {
            books.play("a", "1");
        }
        books.pass(1);
        books.restart();
        books.pass(1);

        assertThat(books.notice).containsPattern("history up to 20\\S+Z was deleted");
        assertHas(books.report(null), "{'rounds':300}");
    }

    @Test
    void aHistoryThatBeganAgainLendsNoStepsToAnOldRound() throws IOException {
        String id = books.play("a", "3");
        books.pass(1);
        books.close();
        FileSystemUtils.deleteRecursively(books.directory.resolve("history"));
        books.restart();
        books.play("a", "4");
        books.pass(1);

        assertHas(books.round(id), "{'net':3,'steps':null}");
    }

    @Test
    void format1OpensWithNoLossDroppedOrCountedAgain() throws Exception {
        books.stop();
        Path file = books.database();
        Files.delete(file);
        String tables = Files.readString(Path.of("src/test/resources/books/format-1.sql"));
        try (Connection old = DriverManager.getConnection("jdbc:sqlite:" + file)) {
            old.createStatement().executeUpdate(tables.replace("@NOW", "" + books.time.wallMillis()));
        }
        // The second is older than the ids that those books kept, so they may have counted it.
        books.book("a", "game_loss", "37.5");
        books.book("a", "game_loss", "5").put("timestamp", books.time.wallMillis() - 200_000);

        books.restart();
        books.pass(5);

        assertHas(books.report(null), "{'rounds':2,'net':-47.5,'estimatedRounds':1}");
        assertThat(List.of(books.losses.daily(), books.losses.total())).containsOnly(new BigDecimal("47.5"));
    }

    @Test
    void aRoundOutlivesItsSteps() throws IOException {
        String id = books.play("a", "3");
        books.pass(1);
        assertThat(books.round(id).findValuesAsString("type")).containsExactly("decision", "action", "result");

        Files.delete(books.directory.resolve("history/history-000000001.jsonl"));

        assertHas(books.round(id), "{'net':3,'steps':null}");
    }

    @Test
    void aLongRoundKeepsItsFirstStepsAndItsLatest() throws IOException {
        String id = books.stake("a", 1);
        for (int i = 0; i < 2000 + 10; i++) {
            books.write(Kind.PLAYER_ACTION, "{'tableId':'a','roundId':'%s','n':%d}", id, i);
        }
        books.stepForQuery();

        JsonNode round = books.round(id);
        assertHas(round, "{'state':'open','stepsOmitted':12}");
        assertHas(round.at("/steps/0"), "{'type':'decision'}");
        assertHas(round.at("/steps/1999"), "{'n':2009}");
    }

    @ParameterizedTest
    @CsvSource({"casino, -5", "another, -1"})
    void aServerIsKnownByItsIdUnderAnotherUrl(String serverId, int net) throws IOException {
        books.serverId = "casino";
        books.play("a", "-4");
        books.pass(5);
        books.transactions.clear();
        books.url = "https://www.casino.example";
        books.serverId = null;
        books.restart();
        books.serverId = serverId;
        books.play("a", "-1");
        books.transactions.get(0).put("txId", "new");
        books.pass(5);
        assertHas(books.report(null), "{'net':%d}", net);

        books.serverId = null;
        books.restart();
        books.pass(5);
        assertThat(books.losses.total().intValue()).isEqualTo(-net);
    }

    @Test
    void anotherWalletsOrServersHistoryIsNotBooked() throws IOException {
        books.close();
        for (List<String> owner : List.of(
                List.of("0xOther", BooksFixture.SERVER), List.of(BooksFixture.WALLET, "https://other.example"))) {
            try (HistoryWriter other = new HistoryWriter(
                    books.directory.resolve("history"), 64 << 20, owner.get(0), owner.get(1), books.time)) {
                other.accept(new Event(
                        Kind.TABLE_LEFT,
                        Json.object()
                                .put("tableId", "a")
                                .put("roundId", owner.get(1))
                                .put("staked", 9)));
                other.flush();
            }
        }
        books = new BooksFixture(books.directory);
        books.play("a", "1");
        books.pass(1);

        assertHas(books.report(null), "{'rounds':1,'net':1}");
    }
}
