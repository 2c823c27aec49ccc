package a2g.sidecar.books;

import a2g.sidecar.wire.RestReplies.Transaction;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The server's transactions on their way into the books. They come newest first and are booked oldest first, so a
 * reading's pages wait in the file until it is whole. Each reading starts a little before the last one seen, and ids
 * tell the repeats.
 */
final class TransactionLog {
    static final int PAGE = 200;

    private static final long OVERLAP = Duration.ofSeconds(2).toMillis();
    /** Now and then a reading goes this far back, for a transaction that was listed after a later one. */
    static final long LONG_OVERLAP = Duration.ofMinutes(1).toMillis();

    private static final long DAY = Duration.ofDays(1).toMillis();
    private static final int AT_ONCE = 1000;

    /** Facts in the file, on the server's clock. */
    private static final String LATEST = "latest transaction";

    private static final String IDS_FROM = "transaction ids from";
    private static final String LAST_LONG_READING = "last long reading";
    private static final String BOOKS_FROM = "books from";
    private static final String COVERED_FROM = "transactions from";

    private final Store store;
    private final TransactionMatcher matcher;

    TransactionLog(Store store, TransactionMatcher matcher) {
        this.store = store;
        this.matcher = matcher;
    }

    /** Where the next reading starts. The first goes back a day at least, for the limit on the day's loss. */
    long nextStart(long booksSince, long serverMillis, long ourMillis) {
        if (store.fact(BOOKS_FROM) == null) {
            store.fact(BOOKS_FROM, booksSince + serverMillis - ourMillis);
            store.fact(COVERED_FROM, store.number("opened", ourMillis) + serverMillis - ourMillis);
        }
        long start = store.number(LATEST, Math.min(store.number(BOOKS_FROM, 0), serverMillis - DAY)) - OVERLAP;
        long lastLong = store.number(LAST_LONG_READING, serverMillis);
        if (Math.abs(serverMillis - lastLong) >= LONG_OVERLAP) {
            start = Math.min(start, Math.min(lastLong, start) - LONG_OVERLAP);
            lastLong = serverMillis;
        }
        store.fact(LAST_LONG_READING, lastLong);
        // What is older than the ids that we still have would be booked again.
        return Math.max(start, store.number(IDS_FROM, start));
    }

    /** Says whether any of them is from {@code start} on, as a server may ignore the date that it was given. */
    boolean add(List<Transaction> page, long start, long serverMillis) {
        boolean anyRecent = false;
        for (Transaction entry : page) {
            long at = Objects.requireNonNullElse(entry.atMillis(), serverMillis);
            anyRecent |= at >= start;
            if (at >= start) {
                // One without a time is listed in every reading, so it is never forgotten.
                store.sql
                        .sql(
                                "INSERT INTO transactions VALUES (?, ?, ?, ?, ?, ?, 0) ON CONFLICT DO UPDATE SET at = excluded.at WHERE applied AND at < excluded.at")
                        .params(Arrays.asList(
                                entry.id(),
                                at,
                                entry.tableId(),
                                entry.gameType(),
                                entry.loss().toPlainString(),
                                entry.isRake()))
                        .update();
            }
        }
        return anyRecent;
    }

    /** Books the oldest of a whole reading, and gives their number. */
    int bookSome(long serverAhead) {
        store.flush();
        List<Transaction> oldest = store.sql
                .sql(
                        "SELECT id, at, table_id, game, loss, is_rake FROM transactions WHERE applied = 0 ORDER BY at, rowid DESC LIMIT "
                                + AT_ONCE)
                .query((row, number) -> new Transaction(
                        row.getString(1),
                        row.getLong(2),
                        row.getString(3),
                        row.getString(4),
                        new BigDecimal(row.getString(5)),
                        row.getBoolean(6)))
                .list();
        for (Transaction entry : oldest) {
            long at = Objects.requireNonNull(entry.atMillis());
            if (at < store.number(BOOKS_FROM, 0)) {
                store.totals.addLoss(at, entry.loss());
            } else if (entry.loss().signum() != 0) {
                matcher.book(entry, at, at - serverAhead);
            }
            store.fact(COVERED_FROM, Math.min(at - OVERLAP, store.number(COVERED_FROM, at)));
            store.sql
                    .sql("UPDATE transactions SET applied = 1 WHERE id = ?")
                    .param(entry.id())
                    .update();
        }
        return oldest.size();
    }

    /** Ends a reading that began at {@code readAt}, all of which is booked. Says whether there is more to do. */
    boolean finish(long readAt) {
        Long newest = store.sql
                .sql("SELECT max(at) FROM transactions WHERE applied = 1")
                .query(Long.class)
                .optional()
                .orElse(null);
        if (newest != null) {
            // One that is dated in the future must not hide those that come before that date.
            store.fact(LATEST, Math.min(newest, readAt));
        }
        long latest = store.number(LATEST, 0);
        long idsFrom = Math.max(store.number(IDS_FROM, 0), latest - 3 * LONG_OVERLAP);
        store.fact(IDS_FROM, idsFrom);
        store.sql
                .sql("DELETE FROM transactions WHERE applied = 1 AND at < ?")
                .param(idsFrom)
                .update();
        store.totals.forgetOld(readAt);
        return matcher.settleTheRest(store.number(COVERED_FROM, readAt), readAt, latest);
    }
}
