package a2g.sidecar.record.books.ledger;

import a2g.sidecar.record.books.file.BooksFile;
import a2g.sidecar.record.books.report.BookedLosses;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;

/**
 * Decides when a round's own figures give way without a transaction. A net that a result stated never does. An estimate
 * does a minute after a win or loss is booked for a later round, since a tie has none. An estimated gain also does
 * after a minute of silence, which can only raise the loss.
 */
record Estimates(Store store, TransactionRows transactions) {

    private static final int AT_ONCE = 2000;
    private static final String GAINS_SETTLED_TO = "gains settled to";

    /** Only rounds from {@code coveredFrom} on can be known to lack one. Says whether there are more. */
    boolean giveWay(long coveredFrom, long readAt) {
        store.flush();
        long due = readAt - BookedRound.SLOW_TIME_TO_BOOK;
        TransactionRows.Entry later = transactions.latestOfARound(due);
        List<BookedRound> overtaken =
                later == null ? List.of() : waiting(coveredFrom, later.at(), "row < " + later.roundRow());
        settle(overtaken);
        // Each stretch is looked at once, since the losses in it may wait for good.
        long from = Math.min(store.number(GAINS_SETTLED_TO, coveredFrom), due) - BookedRound.SLOW_TIME_TO_BOOK;
        List<BookedRound> gains =
                waiting(Math.max(coveredFrom, from), due, "booked_gain IS NULL AND own_net NOT LIKE '-%'");
        settle(gains);
        if (gains.size() < AT_ONCE) {
            store.fact(GAINS_SETTLED_TO, due);
        }
        store.sql
                .sql("DELETE FROM rounds WHERE wait > 0 AND wait = ? AND server_end < ?")
                .params(BookedRound.Wait.WATCHED.stored(), readAt - TransactionMatcher.LONGEST_TIME_TO_BOOK)
                .update();
        return overtaken.size() >= AT_ONCE || gains.size() >= AT_ONCE;
    }

    /** The recent rounds at this table whose net no transaction has given, or a transaction has given otherwise than the result. */
    BookedLosses.Estimates at(String tableId, long serverMillis) {
        // One that gave way counts too: its transaction may be in a round whose own is still to come.
        List<BookedRound> unconfirmed = store.select(
                "table_id = ? AND server_end > ? AND state IN ('ended', 'abandoned') AND iif(own_exact, source <> 'result', wait > 0 OR booked_gain IS NULL)",
                tableId,
                serverMillis - TransactionMatcher.LONGEST_TIME_TO_BOOK);
        return new BookedLosses.Estimates(
                unconfirmed.size(),
                unconfirmed.stream()
                        .filter(round -> round.wait != BookedRound.Wait.NOTHING)
                        .map(round -> round.staked)
                        .reduce(BigDecimal.ZERO, BigDecimal::add));
    }

    /** Whether a round that we left may still be settled. */
    boolean awaitsAbandoned(long serverMillis) {
        return !waiting(serverMillis - TransactionMatcher.LONGEST_TIME_TO_BOOK, Long.MAX_VALUE, "state = 'abandoned'")
                .isEmpty();
    }

    /**
     * Format 1 kept some losses for the limits that its reports had dropped, and marked their rounds as partly booked.
     * They go back into the reports.
     */
    void upgrade() {
        if (store.fact(BooksFile.UPGRADED) != null) {
            for (BookedRound round : store.select(
                    "wait > 0 AND wait = ? AND state <> 'open'", BookedRound.Wait.PARTLY_BOOKED.stored())) {
                BookedRound.Figures before = Objects.requireNonNullElse(round.counted, BookedRound.Figures.NONE);
                store.totals.uncountForTheDay(round, before.net().subtract(round.own.net()));
                round.settled = false;
                round.end(round.state, round.own, round.endedAt, round.serverEnd);
                store.changed(round);
            }
            store.fact(BooksFile.UPGRADED, null);
        }
    }

    private void settle(List<BookedRound> rounds) {
        for (BookedRound round : rounds) {
            round.settle();
            store.changed(round);
        }
        store.flush();
    }

    private List<BookedRound> waiting(long from, long to, String condition) {
        return store.select(
                "wait > 0 AND wait IN (?, ?) AND NOT own_exact AND server_end BETWEEN ? AND ? AND %s LIMIT %d"
                        .formatted(condition, AT_ONCE),
                BookedRound.Wait.ESTIMATE.stored(),
                BookedRound.Wait.PARTLY_BOOKED.stored(),
                from,
                to);
    }
}
