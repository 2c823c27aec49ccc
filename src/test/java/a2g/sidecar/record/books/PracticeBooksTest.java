package a2g.sidecar.record.books;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.record.events.Kind;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One set of books for all the starts of practice mode, each of which has a new key and a new house. */
class PracticeBooksTest {
    @AutoClose
    private BooksFixture books;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        books = new BooksFixture(directory);
        Files.createDirectories(directory.resolve("books"));
    }

    @Test
    void everyStartsRoundsStayAndCountTowardsTheLimits() throws IOException {
        List<String> ids = new ArrayList<>();
        for (int start = 0; start < 12; start++) {
            books.restartPractice();
            books.book("", "deposit", "1000");
            ids.add(books.play("a", "-5"));
            // Every other start ends before the books have read any of it.
            books.pass(start % 2 == 0 ? -1 : 5);
        }

        assertHas(books.report(null), "{'rounds':12,'net':-60,'unmatchedNet':0}");
        assertHas(books.round(ids.get(0)), "{'net':-5,'walletAddress':'0x1'}");
        assertThat(books.round(ids.get(0)).path("steps")).hasSize(3);
        assertThat(List.of(books.losses.daily(), books.losses.total())).containsOnly(new BigDecimal(60));
        assertThat(books.losses.beforeBooks()).isZero();
        assertThat(books.notice).isNull();
    }

    @Test
    void aRoundThatWasOpenIsAbandonedAndTheNextHouseCannotChangeIt() throws IOException {
        books.restartPractice();
        String open = books.stake("a", 7);
        books.pass(0);
        books.restartPractice();
        books.pass(0);
        books.book("a", "game_win", "30");
        books.pass(5);
        books.play("a", "1");
        books.pass(200);

        assertHas(books.round(open), "{'state':'abandoned','net':-7}");
        assertHas(books.report(null), "{'rounds':2,'net':24}");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
    void earlierReleasesRoundsComeInOnceWhereverACrashFalls(int stepsBeforeCrash) throws Exception {
        // A start of 9cef552 whose history is gone, with more rounds than are copied at once.
        try (Format1Books old = new Format1Books(books.directory.resolve("books/0xA-00000000.sqlite"), books)) {
            long from = books.history.end();
            books.stake("a", 1);
            for (int i = 0; i < 700; i++) {
                old.add("gone" + i, "ended", 1, -1, from);
            }
            old.add("gone and open", "open", 3, 0, from);
        }
        books.close();
        Files.delete(books.directory.resolve("history/history-000000001.jsonl"));
        // Two starts of e437ab7, which had no books.
        Files.writeString(books.directory.resolve("history/history-000000002.jsonl"), quoted("""
                {@'wallet':'0xE1','type':'table_joined','gameType':'duel'}
                {@'wallet':'0xE1','type':'action','actionId':'1','action':{'action':'raise','amount':4}}
                {@'wallet':'0xE2','type':'table_joined','gameType':'duel'}
                {@'wallet':'0xE2','type':'action','actionId':'2','action':{'action':'raise','amount':5}}
                {@'wallet':'0xE2','type':'result','payload':{'players':[{'playerId':'0xe2','net':20}]}}
                """.replace(
                        "@", "'v':1,'at':'2029-01-01T00:00:00.000Z','tableId':'a',")));
        // A start of 9cef552 that was killed before it had booked its last result.
        books.restart();
        String corrected;
        String unbooked;
        try (Format1Books old = new Format1Books(books.directory.resolve("books/0xB-00000000.sqlite"), books)) {
            long from = books.history.end();
            corrected = books.play("a", "50");
            old.add(corrected, "ended", 10, 100, from);
            from = books.history.end();
            books.write(Kind.DECISION, "{'tableId':'a','roundId':'idle'}");
            books.result("a", "idle", "{'winners':[]}");
            old.add("idle", "ended", 0, 0, from);
            from = books.history.end();
            unbooked = books.stake("a", 6);
            old.add(unbooked, "open", 6, 0, from);
        }
        books.result("a", unbooked, "{'players':[{'playerId':'0xabc','net':1000}]}");

        books.restartPractice();
        for (int i = 0; i < stepsBeforeCrash; i++) {
            books.step();
        }
        books.restartPractice();
        books.pass(100);

        assertHas(books.report(null), "{'rounds':705,'net':%d}", -700 - 3 - 4 + 20 + 100 + 1000);
        assertThat(books.losses.total().intValue()).isEqualTo(-413);
        assertHas(books.round("gone0"), "{'agent':'old','net':-1,'steps':null}");
        assertHas(books.round("gone and open"), "{'state':'abandoned'}");
        assertThat(books.round(corrected).path("steps")).hasSize(3);
        assertHas(books.round(unbooked), "{'state':'ended','net':1000}");
        assertThat(books.notice).isNull();
    }

    @Test
    void anEarlierStartsDamagedFileIsToldOfAndItsHistoryIsBooked() throws IOException {
        books.play("a", "2");
        Files.writeString(books.directory.resolve("books/0xA-00000000.sqlite"), "not a database ".repeat(999));
        books.restartPractice();
        books.pass(1);

        assertHas(books.report(null), "{'rounds':1,'net':2}");
        assertThat(books.notice).contains("0xA-00000000.sqlite");
    }
}
