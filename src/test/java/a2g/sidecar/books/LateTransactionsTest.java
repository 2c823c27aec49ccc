package a2g.sidecar.books;

import static a2g.sidecar.testing.Jsons.assertHas;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.events.Kind;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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
        books.pass(15);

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

    @Test
    void aTransactionThatNamesNoTableGoesToTheRoundThatExpectsIt() throws IOException {
        books.play("a", "50");
        books.transactions.get(0).remove("tableId");

        books.pass(5);

        assertHas(books.report(null), "{'net':50,'unmatchedNet':0}");
    }
}
