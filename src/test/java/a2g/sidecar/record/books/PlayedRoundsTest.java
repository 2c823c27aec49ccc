package a2g.sidecar.record.books;

import static a2g.sidecar.testing.Jsons.assertHas;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.record.events.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Which rounds are booked, and under whose name. */
class PlayedRoundsTest {
    private static final String NOTHING = "{'players':[{'playerId':'0xabc','net':0}]}";

    @AutoClose
    private BooksFixture books;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        books = new BooksFixture(directory);
        books.pass(1);
    }

    static Stream<Arguments> rounds() {
        return Stream.of(
                Arguments.of("", 0),
                Arguments.of("refused", 0),
                Arguments.of("1", 1),
                Arguments.of("1 1:INVALID_ACTION", 1),
                Arguments.of("1 1:NOT_SENT", 0),
                Arguments.of("1:NOT_SENT", 0),
                Arguments.of("1 2:NOT_SENT", 1),
                Arguments.of("1 2 2:NOT_SENT", 1),
                Arguments.of("1 2 1:NOT_SENT 2:NOT_SENT", 0),
                Arguments.of("1 1:NOT_SENT 2", 1));
    }

    @ParameterizedTest
    @MethodSource("rounds")
    void aRoundThatBroughtNothingCountsOnlyIfAnActionLeft(String actions, int booked) throws IOException {
        ask("r", actions);
        books.pass(0);
        books.restored.put("a", "r");
        books.restart();
        books.result("a", "r", NOTHING);
        books.pass(0);

        assertHas(books.report(null), "{'rounds':%d}", booked);
        assertThat(books.announced).hasSize(booked);
    }

    @Test
    void storedBooksLoseTheirUnplayedRoundsAndKeepThoseThatCannotBeChecked() throws Exception {
        books.stop();
        int played = 1;
        long start = books.history.end();
        try (Format1Books old = new Format1Books(books.database(), books)) {
            ask("gone", "");
            old.add("history gone", "ended", 0, 0, start);
            old.add("blind", "ended", 0, -2, books.history.end());
            for (int i = 0; i < 600; i++) {
                Object[] round = rounds().toList().get(i % 10).get();
                long from = books.history.end();
                ask("r" + i, (String) round[0]);
                books.result("a", "r" + i, NOTHING);
                old.add("r" + i, "ended", 0, 0, from);
                played += (int) round[1];
            }
        }
        books.restart();
        books.step();
        books.restart();
        books.pass(1);

        assertHas(books.report(null), "{'rounds':%d,'net':-2}", played + 1);
        assertThat(books.announced).isEmpty();
    }

    @Test
    void aRoundThatWeSatOutIsBookedWhenATransactionShowsThatItCost() throws IOException {
        ask("r", "");
        books.result("a", "r", "{'winners':[]}");
        books.pass(1);
        assertHas(books.report(null), "{'rounds':0}");

        books.book("a", "game_loss", "2");
        books.pass(5);

        assertHas(books.report(null), "{'rounds':1,'net':-2,'unmatchedNet':0}");
        assertThat(books.announced).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"'', '', new", "1, '', old", "1, 1:NOT_SENT, new"})
    void aNewNameTakesTheRoundsThatHaveHadNoAction(String before, String after, String name) throws IOException {
        books.write(Kind.TABLE_JOINED, "{'tableId':'a','roundId':'r','agent':'old'}");
        ask("r", before);
        books.write(Kind.TABLE_REJOINED, "{'tableId':'a','roundId':'r','agent':'new'}");
        ask("r", after);
        books.stepForQuery();
        assertHas(books.round("r"), "{'state':'open','agent':'%s'}", name);

        books.write(Kind.ROUND_RESULT, "{'tableId':'a','roundId':'r','net':-1,'agent':'new'}");
        String next = books.play("a", "1");
        books.pass(0);

        assertHas(books.round("r"), "{'state':'ended','agent':'%s'}", name);
        assertHas(books.round(next), "{'agent':'new'}");
    }

    /** A decision, and then free actions by their number, or their failures as {@code number:code}. */
    private void ask(String id, String actions) throws IOException {
        books.write(Kind.DECISION, "{'tableId':'a','roundId':'%s','gameType':'duel'}", id);
        for (String action : actions.isEmpty() ? new String[0] : actions.split(" ", -1)) {
            String[] parts = action.split(":", -1);
            Kind kind = action.equals("refused")
                    ? Kind.ACTION_REFUSED
                    : parts.length == 1 ? Kind.ACTION : Kind.ACTION_FAILED;
            books.write(
                    kind,
                    "{'tableId':'a','roundId':'%s','actionId':'%s','code':'%s','staked':0}",
                    id,
                    parts[0],
                    parts[parts.length - 1]);
        }
    }
}
