package a2g.sidecar.books;

import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.time.Timestamps;
import a2g.sidecar.wire.RestReplies.Transaction;
import a2g.sidecar.wire.RestReplies.TransactionPage;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One reading of the server's transactions, a page at a time. */
final class Reading {
    /** Four million transactions. A server that pages for longer is taken to be broken. */
    private static final int MAX_PAGES = 20_000;

    /** When it began, on the server's clock. */
    final long serverMillis;

    private final long start;
    private final TransactionLog log;
    private int offset;
    private int pages;
    private List<Transaction> lastPage = List.of();

    Reading(TransactionLog log, long start, long serverMillis) {
        this.log = log;
        this.start = start;
        this.serverMillis = serverMillis;
    }

    Map<String, String> nextQuery() {
        return new TreeMap<>(Map.of(
                "startDate", Timestamps.format(start),
                "limit", Integer.toString(TransactionLog.PAGE),
                "offset", Integer.toString(offset)));
    }

    /** Says whether there is another page to read. A server may give fewer than were asked for. */
    boolean add(TransactionPage page) {
        List<Transaction> entries = page.transactions();
        if (++pages > MAX_PAGES || (!entries.isEmpty() && entries.equals(lastPage) && page.total() != null)) {
            throw new Problem(
                    Code.UPSTREAM_ERROR, "The server's transactions do not come to an end: it may ignore offset.");
        }
        boolean repeated = entries.equals(lastPage);
        lastPage = entries;
        offset += entries.size();
        return log.add(entries, start, serverMillis) && !repeated && (page.total() == null || offset < page.total());
    }
}
