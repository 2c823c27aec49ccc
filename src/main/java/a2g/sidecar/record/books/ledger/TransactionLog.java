package a2g.sidecar.record.books.ledger;

import a2g.sidecar.protocol.wire.money.Transaction;
import a2g.sidecar.record.books.ledger.TransactionRows.Entry;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/**
 * The server's transactions on their way into the books. They come newest first and are booked oldest first, so a
 * reading's pages wait in the file until it is whole. Those of the last two days stay there, so that their ids tell a
 * repeat, and their number tells whether the server lists one that we lack.
 */
public final class TransactionLog {
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final long DAY = Duration.ofDays(1).toMillis();

    /** Facts in the file, on the server's clock. */
    private static final String READ_TO = "latest transaction";

    private static final String IDS_FROM = "transaction ids from";
    private static final String BOOKS_FROM = "books from";
    private static final String COVERED_FROM = "transactions from";
    private static final String PLAY_MOVES_BALANCE = "play moves the balance";

    private final Store store;
    private final TransactionRows rows;
    private final TransactionMatcher matcher;
    private final Notices notices;
    private long countedFrom = Long.MIN_VALUE;
    private long count;
    private long latestBooked;

    TransactionLog(Store store, TransactionRows rows, TransactionMatcher matcher, Notices notices) {
        this.store = store;
        this.matcher = matcher;
        this.notices = notices;
        this.rows = rows;
        this.latestBooked = rows.latest();
    }

    boolean hasBeenRead() {
        return store.fact(READ_TO) != null;
    }

    /** Where a reading's list starts: a day back, or where the last reading or the books began if that is earlier. */
    long nextStart(long booksSince, long serverMillis, long ourMillis) {
        if (store.fact(BOOKS_FROM) == null) {
            store.fact(BOOKS_FROM, booksSince + serverMillis - ourMillis);
            store.fact(COVERED_FROM, store.number("opened", ourMillis) + serverMillis - ourMillis);
        }
        // The server's clock may have been set back to before the books began.
        long earliestNew =
                Math.min(serverMillis, ourMillis + store.number(RoundTracker.SERVER_AHEAD, serverMillis - ourMillis));
        if (hasBeenRead() && earliestNew < store.number(BOOKS_FROM, 0)) {
            store.fact(BOOKS_FROM, earliestNew - BookedRound.SLOW_TIME_TO_BOOK);
        }
        long start = wholeHour(Math.min(store.number(READ_TO, store.number(BOOKS_FROM, 0)), serverMillis - DAY));
        // What is older than the ids that we still have would be booked again.
        start = Math.max(start, store.number(IDS_FROM, start));
        if (start != countedFrom) {
            countedFrom = start;
            count = rows.countFrom(start);
        }
        return start;
    }

    /** How many we have from the last start on. */
    public long count() {
        return count;
    }

    long coveredFrom(long otherwise) {
        return store.number(COVERED_FROM, otherwise);
    }

    /** Says whether it is new to us. */
    public boolean add(Transaction entry, long serverMillis) {
        boolean isNew = rows.insert(entry, Objects.requireNonNullElse(entry.atMillis(), serverMillis));
        // One without a time may be listed for ever, so it must not grow old.
        count += isNew || (entry.atMillis() == null && rows.redate(entry, countedFrom)) ? 1 : 0;
        return isNew;
    }

    /** Books the oldest of a whole reading, and gives their number. */
    public int bookSome(long serverAhead) {
        store.flush();
        List<Entry> oldest = rows.oldestUnbooked();
        long bookedBefore = latestBooked;
        for (Entry entry : oldest) {
            book(entry, serverAhead);
            latestBooked = Math.max(latestBooked, entry.at());
        }
        oldest.stream()
                .filter(entry ->
                        entry.at() <= bookedBefore && entry.transaction().balance() != null)
                .map(Entry::at)
                .distinct()
                .forEach(this::readBalancesAgain);
        return oldest.size();
    }

    /** Ends a reading that began at {@code readAt}. Says whether old figures were let go, which happens once an hour. */
    boolean finish(long readAt, long ourMillis) {
        store.fact(READ_TO, readAt);
        // A day more than is needed is kept, and by both clocks, since either may be wrong for a while.
        long idsFrom = wholeHour(Math.min(readAt, ourMillis) - 2 * DAY);
        if (idsFrom <= store.number(IDS_FROM, Long.MIN_VALUE)) {
            return false;
        }
        store.fact(IDS_FROM, idsFrom);
        rows.deleteBefore(idsFrom);
        store.totals.forgetBefore(idsFrom);
        return true;
    }

    private void book(Entry entry, long serverAhead) {
        Transaction transaction = entry.transaction();
        long at = entry.at();
        List<BigDecimal> before = rows.balancesBefore(entry);
        Boolean moved = transaction.type() == Transaction.Type.LOSS ? transaction.movesBalance(before) : null;
        if (moved != null) {
            store.fact(PLAY_MOVES_BALANCE, moved);
        }
        if (transaction.type() == Transaction.Type.UNKNOWN) {
            notices.unknownType(transaction.name());
        }
        BigDecimal loss = loss(transaction, before);
        if (at < store.number(BOOKS_FROM, 0) || transaction.type() == Transaction.Type.TRANSFER) {
            store.totals.addBeforeBooks(at, loss);
            rows.booked(transaction, loss, 0, false);
        } else {
            matcher.book(transaction, loss, at, at - serverAhead);
        }
        store.fact(COVERED_FROM, Math.min(at - BookedRound.TIME_TO_BOOK, store.number(COVERED_FROM, at)));
    }

    /** One that was listed late is the true predecessor of those just after it. */
    private void readBalancesAgain(long at) {
        for (Entry entry : rows.justAfter(at)) {
            BigDecimal loss = loss(entry.transaction(), rows.balancesBefore(entry));
            BigDecimal more = loss.subtract(entry.loss());
            if (more.signum() == 0) {
                continue;
            }
            BookedRound round = store.byRow(entry.roundRow());
            if (round != null && round.confirms(entry.transaction())) {
                continue;
            }
            if (round == null) {
                store.totals.addBeforeBooks(entry.at(), more);
            } else {
                round.correct(entry.transaction().type() == Transaction.Type.RAKE, more);
                store.changed(round);
            }
            rows.corrected(entry.transaction(), loss);
        }
    }

    private BigDecimal loss(Transaction transaction, List<BigDecimal> before) {
        String moves = store.fact(PLAY_MOVES_BALANCE);
        return transaction.loss(before, moves == null ? null : Boolean.valueOf(moves));
    }

    private static long wholeHour(long millis) {
        return Math.floorDiv(millis, HOUR) * HOUR;
    }
}
