package a2g.sidecar.record.books;

import a2g.sidecar.record.history.HistoryLines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;

/** A books file as release 9cef552 wrote it. */
final class Format1Books implements AutoCloseable {
    private final Connection connection;
    private final BooksFixture books;

    Format1Books(Path file, BooksFixture books) throws IOException, SQLException {
        this.books = books;
        Files.deleteIfExists(file);
        connection = DriverManager.getConnection("jdbc:sqlite:" + file);
        connection.setAutoCommit(false);
        run(Files.readString(Path.of("src/test/resources/books/format-1.sql")));
        run("DELETE FROM rounds; DELETE FROM totals; DELETE FROM losses; DELETE FROM transactions");
    }

    /** A round in which we were asked. Its steps are the history's entries from {@code from} on. */
    void add(String id, String state, int staked, int net, long from) throws IOException, SQLException {
        List<HistoryLines.Line> lines = new HistoryLines(books.directory.resolve("history"))
                .read(from, books.history.end())
                .lines();
        String steps =
                lines.stream().map(line -> "%016x".formatted(line.position())).collect(Collectors.joining());
        run("""
                INSERT INTO rounds VALUES (NULL, '%1$s', 'a', 'duel', 'old', '%2$s', '%2$s' <> 'open', @NOW, @NOW, '%3$d', '%4$d', '0',
                'result', -(%4$d), 0, @NOW, 1, '%4$d', '0', 1, NULL, NULL, 0, x'%5$s', 0)""".formatted(id, state, staked, net, steps));
    }

    private void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql.replace("@NOW", "" + books.time.wallMillis()));
        }
    }

    @Override
    public void close() throws SQLException {
        run("UPDATE facts SET value = '%d' WHERE name = 'history read to'".formatted(books.history.end()));
        connection.commit();
        connection.close();
    }
}
