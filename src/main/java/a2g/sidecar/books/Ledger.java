package a2g.sidecar.books;

import a2g.sidecar.books.file.BooksFile;
import a2g.sidecar.books.file.BooksSetup;
import a2g.sidecar.history.HistoryLines;
import a2g.sidecar.time.Time;
import a2g.sidecar.time.Timestamps;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import tools.jackson.databind.JsonNode;

/** The open books: follows the history, and takes in the transactions. It is made anew after any failure. */
final class Ledger implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);
    private static final String POSITION = "history read to";
    private static final String NOTICE = "notice";

    final Store store;
    final RoundTracker tracker;
    final TransactionMatcher matcher;
    final TransactionLog transactions;

    private final BooksSetup setup;
    private final BooksFile file;
    private final HistoryLines history;
    private final Time time;

    /** {@code startedAt} is where the history ended when this process began. */
    Ledger(BooksSetup setup, BooksFile file, HistoryLines history, long startedAt, @Nullable String damage, Time time)
            throws IOException, SQLException {
        this.setup = setup;
        this.file = file;
        this.history = history;
        this.time = time;
        SingleConnectionDataSource source = file.openForWriting();
        try {
            store = new Store(source, setup.lossSince());
            tracker = new RoundTracker(store);
            matcher = new TransactionMatcher(store, tracker);
            transactions = new TransactionLog(store, matcher);
            if (store.fact(POSITION) == null) {
                begin(startedAt, damage);
            }
        } catch (IOException | RuntimeException e) {
            source.destroy();
            throw e;
        }
    }

    long position() {
        return store.number(POSITION, 0);
    }

    /** A power cut may have taken the end of the history and left the books. */
    void rewindTo(long end) {
        store.fact(POSITION, Math.min(position(), end));
    }

    long since() {
        return store.number("since", 0);
    }

    long edition() {
        return store.number("opened", 0);
    }

    @Nullable
    String notice() {
        return store.fact(NOTICE);
    }

    /** Reads some of the history before {@code end}. */
    void follow(long end) throws IOException {
        HistoryLines.Block block = history.read(position(), end);
        if (block.afterGap() && position() > 0) {
            notice(
                    "Some of the history was deleted before it was booked, so the books lack its rounds. Their net is in the totals if the server still lists their transactions.");
        }
        for (HistoryLines.Line line : block.lines()) {
            JsonNode entry = line.entry().get();
            long at = Timestamps.millis(entry.path("at").asString(""), Long.MIN_VALUE);
            if (at != Long.MIN_VALUE
                    && setup.wallet().equals(entry.path("wallet").asString(""))
                    && entry.path("server").asString(setup.server()).equals(setup.server())) {
                store.fact("since", Math.min(at, since()));
                tracker.read(entry, line.position(), at);
            }
        }
        store.fact(POSITION, block.next());
    }

    /** Once the history from before this start has been read, it is known when the books begin. */
    void label() throws IOException {
        if (!Objects.equals(file.since(), since())) {
            file.since(since());
        }
    }

    @Override
    public void close() {
        store.close();
    }

    private void begin(long startedAt, @Nullable String damage) throws IOException {
        Long earlier = file.since();
        if (setup.practice() && earlier == null) {
            file.deleteOldPracticeBooks();
        }
        store.fact(POSITION, setup.practice() ? startedAt : 0);
        store.fact("opened", time.wallMillis());
        store.fact("since", Math.min(setup.startMillis(), Objects.requireNonNullElse(earlier, Long.MAX_VALUE)));
        if (damage != null || earlier != null) {
            notice(
                    "On %s the books were %s. They were rebuilt from the history that is left and the transactions that the server still lists, so older rounds, and totals that held them, may be missing."
                            .formatted(
                                    Timestamps.format(time.wallMillis()),
                                    Objects.requireNonNullElse(damage, "found missing or empty")));
        }
    }

    private void notice(String text) {
        if (!text.equals(notice())) {
            LOG.warn(text);
        }
        store.fact(NOTICE, text);
    }
}
