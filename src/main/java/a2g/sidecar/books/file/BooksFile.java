package a2g.sidecar.books.file;

import a2g.sidecar.json.Json;
import a2g.sidecar.json.MalformedJsonException;
import a2g.sidecar.store.PrivateFiles;
import a2g.sidecar.time.Timestamps;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.web3j.crypto.Hash;
import tools.jackson.databind.node.ObjectNode;

/**
 * The SQLite file of one wallet at one server, format 1. Money is text in it, since SQLite's own arithmetic is binary
 * floating point. A small JSON file beside it says whose books they are and since when, so that books which are lost
 * are known to be lost.
 */
public final class BooksFile {
    private static final int VERSION = 1;
    private static final int PRACTICE_BOOKS_KEPT = 10;
    private static final int SQLITE_ERROR = 1;
    public static final int SQLITE_CORRUPT = 11;
    private static final int SQLITE_NOTADB = 26;

    private static final String SCHEMA = """
            CREATE TABLE rounds (
              row INTEGER PRIMARY KEY, round_id TEXT NOT NULL UNIQUE, table_id TEXT NOT NULL, game TEXT NOT NULL,
              agent TEXT, state TEXT NOT NULL, booked INTEGER NOT NULL, started_at INTEGER NOT NULL,
              ended_at INTEGER NOT NULL, staked TEXT NOT NULL, net TEXT NOT NULL, rake TEXT NOT NULL,
              source TEXT NOT NULL, loss TEXT NOT NULL, wait INTEGER NOT NULL, server_end INTEGER NOT NULL,
              had_decision INTEGER NOT NULL, own_net TEXT NOT NULL, own_rake TEXT NOT NULL, own_exact INTEGER NOT NULL,
              booked_gain TEXT, booked_rake TEXT, booked_nothing INTEGER NOT NULL, steps BLOB NOT NULL,
              steps_omitted INTEGER NOT NULL);
            CREATE INDEX by_time ON rounds (ended_at) WHERE booked = 1;
            CREATE INDEX by_table ON rounds (table_id, ended_at) WHERE booked = 1;
            CREATE INDEX by_game ON rounds (game, ended_at) WHERE booked = 1;
            CREATE INDEX by_agent ON rounds (agent, ended_at) WHERE booked = 1 AND agent IS NOT NULL;
            CREATE INDEX by_net ON rounds (CAST(net AS REAL)) WHERE booked = 1;
            CREATE INDEX by_server_time ON rounds (table_id, server_end);
            CREATE INDEX waiting ON rounds (wait, server_end) WHERE wait > 0;
            CREATE INDEX still_open ON rounds (row) WHERE state = 'open';
            CREATE TABLE totals (game TEXT PRIMARY KEY, net TEXT NOT NULL, staked TEXT NOT NULL, rake TEXT NOT NULL,
              loss TEXT NOT NULL);
            CREATE TABLE losses (minute INTEGER PRIMARY KEY, loss TEXT NOT NULL);
            CREATE TABLE transactions (id TEXT PRIMARY KEY, at INTEGER NOT NULL, table_id TEXT, game TEXT,
              loss TEXT NOT NULL, is_rake INTEGER NOT NULL, applied INTEGER NOT NULL);
            CREATE INDEX transactions_by_time ON transactions (applied, at);
            CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)
            """;

    private final Path database;
    private final Path label;
    private final String server;
    private final String wallet;

    public BooksFile(Path directory, String server, String wallet) {
        String name =
                wallet + "-" + HexFormat.of().formatHex(Hash.sha256(server.getBytes(StandardCharsets.UTF_8)), 0, 4);
        this.database = directory.resolve(name + ".sqlite");
        this.label = directory.resolve(name + ".json");
        this.server = server;
        this.wallet = wallet;
    }

    /** The one connection that writes. It makes the tables if there are none. */
    public SingleConnectionDataSource openForWriting() throws IOException, SQLException {
        PrivateFiles.createDirectories(Objects.requireNonNull(database.getParent()));
        if (Files.notExists(database)) {
            PrivateFiles.append(database).close();
        }
        Connection connection = source().getConnection();
        try (Statement sql = connection.createStatement()) {
            int version = sql.executeQuery("PRAGMA user_version").getInt(1);
            if (version > VERSION) {
                throw new IOException("a newer sidecar wrote them; run that one, or move the file away");
            }
            sql.execute("PRAGMA journal_mode = WAL");
            sql.execute("PRAGMA synchronous = NORMAL");
            sql.execute("PRAGMA journal_size_limit = 8388608");
            if (version < VERSION) {
                sql.executeUpdate("BEGIN; %s; PRAGMA user_version = %d; COMMIT".formatted(SCHEMA, VERSION));
            }
            connection.setAutoCommit(false);
            return new SingleConnectionDataSource(connection, true);
        } catch (IOException | SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** Each query opens a connection of its own, and holds up no writing. */
    public JdbcClient reader() {
        SQLiteDataSource source = source();
        source.setReadOnly(true);
        return JdbcClient.create(source);
    }

    /** When these books began, or null if this wallet has never had any at this server. */
    @Nullable
    public Long since() {
        try {
            return Instant.parse(
                            Json.parse(Files.readAllBytes(label)).path("since").asString(""))
                    .toEpochMilli();
        } catch (IOException | MalformedJsonException | DateTimeParseException e) {
            return null;
        }
    }

    public void since(long millis) throws IOException {
        ObjectNode facts = Json.object()
                .put("format", "a2g-books")
                .put("version", VERSION)
                .put("server", server)
                .put("wallet", wallet)
                .put("since", Timestamps.format(millis));
        Files.deleteIfExists(label);
        try (OutputStream out = PrivateFiles.append(label)) {
            out.write(Json.bytes(facts));
        }
    }

    /** Practice has a new wallet at each start, so its books would pile up. */
    public void deleteOldPracticeBooks() throws IOException {
        File[] labels = Objects.requireNonNullElse(
                Objects.requireNonNull(label.getParent()).toFile().listFiles((folder, name) -> name.endsWith(".json")),
                new File[0]);
        for (File old : Stream.of(labels)
                .sorted(Comparator.comparingLong(File::lastModified).reversed())
                .skip(PRACTICE_BOOKS_KEPT - 1)
                .toList()) {
            for (String part : List.of(".sqlite", ".sqlite-wal", ".sqlite-shm", ".json")) {
                Files.deleteIfExists(Path.of(old.getPath().replaceFirst("\\.json$", part)));
            }
        }
    }

    /** Keeps the file under another name, and says which. */
    public String setAside() throws IOException {
        Path aside = Path.of(database + ".damaged");
        for (String part : List.of("-wal", "-shm", "")) {
            Files.deleteIfExists(Path.of(aside + part));
            if (Files.exists(Path.of(database + part))) {
                Files.move(Path.of(database + part), Path.of(aside + part));
            }
        }
        return String.valueOf(aside.getFileName());
    }

    /** As against a full disk, which passes. */
    public static boolean isDamage(Throwable failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        return cause instanceof NumberFormatException
                || (cause instanceof SQLException sql
                        && Set.of(SQLITE_ERROR, SQLITE_CORRUPT, SQLITE_NOTADB).contains(sql.getErrorCode() & 0xff));
    }

    private SQLiteDataSource source() {
        SQLiteConfig config = new SQLiteConfig();
        config.setTempStore(SQLiteConfig.TempStore.MEMORY);
        config.setGetGeneratedKeys(false);
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + database.toUri());
        return source;
    }
}
