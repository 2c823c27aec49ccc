package a2g.sidecar.record.books;

import a2g.sidecar.protocol.wire.RestReplies.TransactionPage;
import a2g.sidecar.protocol.wire.money.Transaction;
import a2g.sidecar.record.books.ledger.TransactionLog;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timestamps;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One reading of the server's transactions, a page at a time. It asks for the last day's, newest first, and stops once it
 * has come to some that we know, unless the list's {@code total} shows that others are missing further back.
 */
final class Reading {
    private static final int SMALLEST_PAGE = 20;
    private static final int PAGE = 200;

    /** Four million transactions. A server that pages for longer is taken to be broken. */
    private static final int MAX_PAGES = 20_000;

    /** Where the total is no help, the whole day is read this often; or more rarely, by the time that each page earns. */
    private static final long WHOLE_EVERY = Time.MINUTE;

    private static final long REST_FOR_A_PAGE = 2 * Time.SECOND;

    /** When it began, on the server's clock and on our monotonic one. */
    final long serverMillis;

    final long beganAt;
    private final long start;
    private final TransactionLog log;
    private final Lessons lessons;
    private final boolean whole;
    private @Nullable Long total;
    private int offset;
    private int pages;
    private int found;
    private List<Transaction> lastPage = List.of();

    /** What one reading passes on to the next. */
    static final class Lessons {
        /** The server's total less our count, when nothing is missing. It may count in its own way, or forget some. */
        private long surplus;

        private boolean mayLackSome;
        private long nextWhole = Time.LONG_AGO;
        private int found;
    }

    Reading(TransactionLog log, Lessons lessons, long start, long serverMillis, long now) {
        this.log = log;
        this.lessons = lessons;
        this.start = start;
        this.serverMillis = serverMillis;
        this.beganAt = now;
        this.whole = lessons.mayLackSome && now >= lessons.nextWhole;
    }

    Map<String, String> nextQuery() {
        int limit = pages > 0 || whole ? PAGE : Math.min(PAGE, SMALLEST_PAGE + 2 * lessons.found);
        return new TreeMap<>(Map.of(
                "startDate",
                Timestamps.format(start),
                "limit",
                Integer.toString(limit),
                "offset",
                Integer.toString(offset)));
    }

    /** Says whether there is another page to read. A server may give fewer than were asked for, or ignore the date. */
    boolean add(TransactionPage page) {
        List<Transaction> entries = page.transactions();
        boolean repeated = !entries.isEmpty() && entries.equals(lastPage);
        if (++pages > MAX_PAGES || (repeated && page.total() != null)) {
            throw new Problem(
                    Code.UPSTREAM_ERROR, "The server's transactions do not come to an end: it may ignore offset.");
        }
        // Later pages also count what has come since the first, which this reading has passed.
        total = pages == 1 ? page.total() : total;
        lastPage = entries;
        offset += entries.size();
        boolean anyInTime = false;
        boolean lastIsNew = false;
        for (Transaction entry : entries) {
            boolean inTime = entry.atMillis() == null || entry.atMillis() >= start;
            anyInTime |= inTime;
            lastIsNew = inTime && log.add(entry, serverMillis);
            found += lastIsNew ? 1 : 0;
        }
        boolean atEnd = !anyInTime || repeated || (page.total() != null && offset >= page.total());
        long missing = total == null ? -1 : total - log.count() - lessons.surplus;
        // With no total, only the list's end shows what a crash or a failure has left unread.
        boolean owesWhole = total == null && lessons.nextWhole == Time.LONG_AGO;
        if (!atEnd && (whole || owesWhole || lastIsNew || missing > 0)) {
            return true;
        }
        lessons.surplus = total == null ? 0 : total - log.count();
        lessons.mayLackSome = !atEnd && (lessons.mayLackSome || missing < 0);
        lessons.nextWhole = atEnd ? beganAt + Math.max(WHOLE_EVERY, pages * REST_FOR_A_PAGE) : lessons.nextWhole;
        lessons.found = found;
        return false;
    }

    boolean hasNews() {
        return found > 0;
    }

    /** Its first pages are known now, and would hide the rest from the next one. */
    void failed() {
        if (found > 0 && total == null) {
            lessons.nextWhole = Time.LONG_AGO;
        }
    }
}
