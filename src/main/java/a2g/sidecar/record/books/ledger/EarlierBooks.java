package a2g.sidecar.record.books.ledger;

import a2g.sidecar.protocol.wire.money.Outcome;
import a2g.sidecar.record.books.file.BooksFile;
import a2g.sidecar.record.history.HistoryLines;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * Takes up what format 1 left. It booked every round in which we were asked, and kept a file for each start of practice
 * mode. How far the work has come is committed with the rounds, so a crash repeats none and skips none. It must be done
 * before the history is read, which then adds only the rounds that no file had.
 */
final class EarlierBooks {
    private static final int AT_ONCE = 500;
    private static final String COPIED = "rows copied from ";
    private static final long ALL = Long.MAX_VALUE;

    private final Store store;
    private final HistoryLines history;
    private final SentActions sent;
    private final Notices notices;
    private final Deque<Path> files;

    EarlierBooks(Store store, HistoryLines history, Notices notices, List<Path> practiceFiles) {
        this.store = store;
        this.history = history;
        this.sent = new SentActions(history);
        this.notices = notices;
        this.files = new ArrayDeque<>(practiceFiles);
        files.removeIf(file -> store.number(COPIED + file.getFileName(), 0) == ALL);
    }

    boolean hasWork() {
        return !files.isEmpty() || store.fact(BooksFile.ACTIONS_UNCHECKED) != null;
    }

    void step() throws IOException, SQLException {
        if (files.isEmpty()) {
            checkActions();
        } else if (copySome(files.getFirst())) {
            files.removeFirst();
        }
    }

    private void checkActions() throws IOException {
        List<BookedRound> rounds = store.select(
                "row <= ? AND acted AND CAST(staked AS REAL) = 0 AND (wait > 0 OR CAST(net AS REAL) = 0) ORDER BY row DESC LIMIT "
                        + AT_ONCE,
                store.number(BooksFile.ACTIONS_UNCHECKED, 0));
        for (BookedRound round : rounds) {
            sent.check(round);
            if (!round.acted) {
                store.changed(round);
            }
        }
        store.fact(BooksFile.ACTIONS_UNCHECKED, rounds.size() < AT_ONCE ? null : rounds.get(AT_ONCE - 1).row - 1);
    }

    /** Says whether that was the last of this file. */
    private boolean copySome(Path file) throws IOException, SQLException {
        String fact = COPIED + file.getFileName();
        List<BookedRound> rounds = read(file, store.number(fact, 0));
        boolean isLast = rounds.size() < AT_ONCE;
        store.fact(fact, isLast ? ALL : rounds.get(AT_ONCE - 1).row);
        for (BookedRound round : rounds) {
            if (round.state == BookedRound.State.OPEN) {
                if (isInHistory(round)) {
                    // The history may have its end too.
                    continue;
                }
                round.end(BookedRound.State.ABANDONED, Outcome.lost(round.staked), round.startedAt, round.startedAt);
            }
            round.wait = BookedRound.Wait.NOTHING;
            if (round.net().signum() == 0) {
                sent.check(round);
            }
            round.row = 0;
            round.counted = null;
            if (round.isBooked()) {
                store.changed(round);
            }
        }
        return isLast;
    }

    private List<BookedRound> read(Path file, long afterRow) throws IOException, SQLException {
        try (SingleConnectionDataSource source = BooksFile.openForWriting(file)) {
            return JdbcClient.create(source)
                    .sql(RoundRows.SELECT + "WHERE row > ? ORDER BY row LIMIT " + AT_ONCE)
                    .param(afterRow)
                    .query(RoundRows::read)
                    .list();
        } catch (SQLException | DataAccessException | NumberFormatException e) {
            if (!BooksFile.isDamage(e)) {
                throw e;
            }
            notices.set(
                    Notices.Kind.LOST,
                    "The books of an earlier start, %s, are damaged. Its rounds are booked as far as the history still has them."
                            .formatted(file.getFileName()));
            return List.of();
        }
    }

    private boolean isInHistory(BookedRound round) throws IOException {
        try (HistoryLines.Lookup lookup = history.lookup()) {
            return round.steps.count() > 0 && round.hasStep(lookup.entryAt(round.steps.last()));
        }
    }
}
