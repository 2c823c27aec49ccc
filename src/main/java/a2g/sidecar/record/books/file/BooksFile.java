package a2g.sidecar.record.books.file;

import a2g.sidecar.record.store.PrivateFiles;
import a2g.sidecar.support.json.Text;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.sqlite.NativeLibraryNotFoundException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.web3j.crypto.Hash;

/** The SQLite file of one wallet at one server, or of practice mode, and its {@link Label}. Only the books' thread changes them. */
public final class BooksFile {
    /** The fact that an upgrade leaves, for what SQL cannot do with exact money. */
    public static final String UPGRADED = "upgraded";

    /** The fact that names the last row which may say that we acted where we were only asked. */
    public static final String ACTIONS_UNCHECKED = "actions unchecked up to";

    /** In the label of the practice books, for both the wallet and the server. */
    private static final String PRACTICE = "practice";

    private static final int VERSION = Schema.STEPS.size();
    private static final List<String> PARTS = List.of(".sqlite", ".sqlite-wal", ".sqlite-shm", ".json");
    private static final int SQLITE_ERROR = 1;
    public static final int SQLITE_CORRUPT = 11;
    private static final int SQLITE_NOTADB = 26;

    private final Path directory;
    private final String server;
    private final String wallet;
    private volatile Path database;
    private @Nullable Label label;

    public BooksFile(BooksSetup setup) {
        this(
                setup.directory(),
                setup.practice() ? PRACTICE : setup.server(),
                setup.practice() ? PRACTICE : setup.wallet());
    }

    public BooksFile(Path directory, String server, String wallet) {
        this.directory = directory;
        this.server = server;
        this.wallet = wallet;
        label = labels().filter(found -> found.servers().contains(server))
                .findFirst()
                .orElse(null);
        database = path(".sqlite");
    }

    /** The one connection that writes. It makes the tables if there are none. */
    public SingleConnectionDataSource openForWriting() throws IOException, SQLException {
        PrivateFiles.createDirectories(Objects.requireNonNull(database.getParent()));
        if (Files.notExists(database)) {
            PrivateFiles.append(database).close();
        }
        return openForWriting(database);
    }

    /** Brings the file to the present format. */
    public static SingleConnectionDataSource openForWriting(Path database) throws IOException, SQLException {
        Connection connection = source(database).getConnection();
        try (Statement sql = connection.createStatement()) {
            int version = sql.executeQuery("PRAGMA user_version").getInt(1);
            if (version > VERSION) {
                throw new IOException("a newer sidecar wrote them; run that one, or move the file away");
            }
            sql.execute("PRAGMA journal_mode = WAL");
            sql.execute("PRAGMA synchronous = NORMAL");
            sql.execute("PRAGMA journal_size_limit = 8388608");
            if (version < VERSION) {
                String steps = String.join(";", Schema.STEPS.subList(version, VERSION));
                sql.executeUpdate("BEGIN; %s; PRAGMA user_version = %d; COMMIT".formatted(steps, VERSION));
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
        SQLiteDataSource source = source(database);
        source.setReadOnly(true);
        return JdbcClient.create(source);
    }

    /** When these books began, or null if this wallet has never had any at this server. */
    @Nullable
    public Long since() {
        return label == null ? null : label.since();
    }

    public void since(long millis) throws IOException {
        write(
                label == null
                        ? new Label(wallet, List.of(server), null, millis)
                        : new Label(wallet, label.servers(), label.serverId(), millis));
    }

    /** Whether these are the books of the server at this URL. */
    public boolean isOfServer(String url) {
        return label == null ? url.equals(server) : label.servers().contains(url);
    }

    public void serverId(String serverId) throws IOException {
        if (label != null && !serverId.equals(label.serverId())) {
            write(new Label(wallet, label.servers(), serverId, label.since()));
        }
    }

    /** Whether this wallet has books at the server of this name under another URL. */
    public boolean hasOthersOf(String serverId) {
        return othersOf(serverId).isPresent();
    }

    /** Deletes these books, which must be closed, and takes those others in their place. */
    public void joinOthersOf(String serverId) throws IOException {
        Label others = othersOf(serverId).orElseThrow();
        for (String part : PARTS) {
            Files.deleteIfExists(path(part));
        }
        write(new Label(
                wallet,
                Stream.concat(others.servers().stream(), Stream.of(server)).toList(),
                serverId,
                others.since()));
        database = path(".sqlite");
    }

    /** The files in this folder that are each of one wallet. */
    public List<Path> ofSingleWallets() {
        String[] names = directory.toFile().list((folder, name) -> name.matches("0x.*\\.sqlite"));
        return Stream.of(Objects.requireNonNullElse(names, new String[0]))
                .sorted()
                .map(directory::resolve)
                .toList();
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

    /** Says why the books cannot be kept. Only a fault of the file or its disk is the state directory's. */
    public static String explain(Throwable failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        if (cause instanceof UnsatisfiedLinkError || cause instanceof NativeLibraryNotFoundException) {
            return "The books cannot be kept, as SQLite's native library did not load (%s). Start again with -Dorg.sqlite.tmpdir set to a temporary folder that can be written and is not noexec."
                    .formatted(Text.oneLine(cause.toString()));
        }
        if (cause instanceof IOException || cause instanceof SQLException || isDamage(cause)) {
            return "The books in A2G_STATE_DIR cannot be kept (%s). They catch up from the history once that is mended."
                    .formatted(Text.oneLine(String.valueOf(cause.getMessage())));
        }
        return "The books cannot be kept, for a fault in the sidecar or its JVM (%s). They are tried again, and catch up from the history. If this stays, restart the sidecar."
                .formatted(Text.oneLine(cause.toString()));
    }

    private Optional<Label> othersOf(String serverId) {
        return labels().filter(found ->
                        serverId.equals(found.serverId()) && !found.servers().contains(server))
                .min(Comparator.comparingLong(Label::since));
    }

    private Stream<Label> labels() {
        File[] files =
                directory.toFile().listFiles((folder, name) -> name.startsWith(wallet) && name.endsWith(".json"));
        return Stream.of(Objects.requireNonNullElse(files, new File[0]))
                .map(file -> Label.read(file.toPath()))
                .filter(Objects::nonNull);
    }

    private void write(Label next) throws IOException {
        label = next;
        next.write(path(".json"));
    }

    private Path path(String suffix) {
        byte[] url = (label == null ? server : label.servers().get(0)).getBytes(StandardCharsets.UTF_8);
        return directory.resolve(wallet + "-" + HexFormat.of().formatHex(Hash.sha256(url), 0, 4) + suffix);
    }

    private static SQLiteDataSource source(Path database) {
        SQLiteConfig config = new SQLiteConfig();
        config.setTempStore(SQLiteConfig.TempStore.MEMORY);
        config.setGetGeneratedKeys(false);
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + database.toUri());
        return source;
    }
}
