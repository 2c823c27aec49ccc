package a2g.sidecar.record.books;

import a2g.sidecar.record.books.file.BooksFile;
import a2g.sidecar.record.books.file.BooksSetup;
import a2g.sidecar.record.books.report.Report;
import a2g.sidecar.record.books.report.RoundFilter;
import a2g.sidecar.record.history.HistoryLines;
import a2g.sidecar.record.history.HistoryWriter;
import a2g.sidecar.support.time.Time;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** The real books on a real history, for a simulation that says when they work. */
public final class SteppedBooks implements AutoCloseable {
    public final HistoryWriter history;
    private final BooksFile file;
    private final Bookkeeper keeper;

    public SteppedBooks(Path directory, String server, String wallet, BooksRuntime runtime, Runnable wake, Time time)
            throws IOException {
        history = new HistoryWriter(directory.resolve("history"), 64 << 20, wallet, server, time);
        if (Files.notExists(directory.resolve("books"))) {
            FileSystemUtils.copyRecursively(
                    emptyBooks(directory.resolveSibling("empty"), server, wallet), directory.resolve("books"));
        }
        file = new BooksFile(directory.resolve("books"), server, wallet);
        BooksSetup setup =
                new BooksSetup(directory.resolve("books"), server, wallet, false, time.wallMillis(), Long.MIN_VALUE);
        keeper = new Bookkeeper(
                setup, file, new HistoryLines(directory.resolve("history")), history, runtime, wake, time);
    }

    /** Copying the tables is quicker than making them. */
    private static synchronized Path emptyBooks(Path directory, String server, String wallet) throws IOException {
        try {
            if (Files.notExists(directory)) {
                new BooksFile(directory, server, wallet).openForWriting().destroy();
            }
            return directory;
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    public void work() {
        for (boolean more = true; more; ) {
            more = keeper.step(false);
        }
        if (keeper.error() != null) {
            throw new AssertionError(keeper.error());
        }
    }

    /** The rounds and the transactions, a line each. */
    public Stream<String> rows() {
        return Stream.of(
                        "round_id, table_id, state, server_end % 1000000 AS at, own_net, own_rake, own_exact, booked_gain, booked_rake, settled, wait, net, row FROM rounds",
                        "id, table_id, at % 1000000 AS at, amount, balance, loss, round_row FROM transactions")
                .flatMap(query ->
                        file.reader().sql("SELECT " + query + " ORDER BY table_id, at").query().listOfRows().stream()
                                .map(row -> row.values().toString()));
    }

    public JsonNode report() {
        return Report.of(file.reader(), RoundFilter.ALL, null, false, () -> {});
    }

    @Override
    public void close() throws IOException {
        keeper.close();
        history.close();
    }
}
