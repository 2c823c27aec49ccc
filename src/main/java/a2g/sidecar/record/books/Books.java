package a2g.sidecar.record.books;

import a2g.sidecar.record.books.file.BooksFile;
import a2g.sidecar.record.books.file.BooksSetup;
import a2g.sidecar.record.books.ledger.Ledger;
import a2g.sidecar.record.books.ledger.RoundQueries;
import a2g.sidecar.record.books.report.Report;
import a2g.sidecar.record.books.report.RoundFilter;
import a2g.sidecar.record.books.report.RoundOrder;
import a2g.sidecar.record.history.HistoryLines;
import a2g.sidecar.record.history.HistoryWriter;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.net.Threads;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import tools.jackson.databind.JsonNode;

/**
 * The books, for other threads. One thread keeps them; queries run on others, after it has booked what the history held
 * when they were asked. Long queries have a thread of their own, so that a report holds up no round.
 */
public final class Books implements AutoCloseable {
    public static final int MAX_PAGE = 1000;

    private static final long STEP_EVERY_MILLIS = 100;
    private static final long REST_NANOS = 300_000;
    private static final int MAX_QUERIES = 4096;
    private static final int MAX_REPORTS = 16;

    /** While an old history is being booked, a query waits this long and then takes what there is. */
    private static final long LONGEST_WAIT = 3 * Time.SECOND;

    private final Bookkeeper keeper;
    private final HistoryWriter writer;
    private final BooksFile file;
    private final HistoryLines history;
    private final Time time;
    private final Thread thread = new Thread(this::keep, "a2g-books");
    private final Queue<Waiting> waiting = new ConcurrentLinkedQueue<>();
    private final ExecutorService readers = Threads.pool("a2g-books-read-", 2, MAX_QUERIES);
    private final ExecutorService reporter = Threads.pool("a2g-books-report-", 1, MAX_REPORTS);
    private volatile @Nullable Throwable damage;
    private volatile long position = -1;
    private volatile long readPosition = -1;
    private volatile boolean closed;

    /** Where the history ended at a report's last rest. Only the reporter's thread uses it. */
    private long historyAtRest;

    private record Waiting(long position, long until, CompletableFuture<Boolean> caughtUp) {}

    /** Must be made before anything is added to the history. */
    public Books(BooksSetup setup, HistoryLines history, HistoryWriter writer, BooksRuntime runtime, Time time) {
        this.file = new BooksFile(setup);
        this.keeper = new Bookkeeper(setup, file, history, writer, runtime, () -> LockSupport.unpark(thread), time);
        this.writer = writer;
        this.history = history;
        this.time = time;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Damage that it finds reaches the keeper; no one else waits for it.
    public void start() {
        thread.setDaemon(true);
        thread.start();
        query(reporter, caughtUp -> {
            String verdict = file.reader()
                    .sql("PRAGMA quick_check(1)")
                    .query(String.class)
                    .list()
                    .get(0);
            if (!verdict.equals("ok")) {
                damaged(new SQLException(verdict, "", BooksFile.SQLITE_CORRUPT));
            }
            return Json.object();
        });
    }

    public Map<String, Ledger.GameTotals> totals() {
        return keeper.totals();
    }

    /** The history has more than a moment's entries that are not booked. */
    public boolean isBehind() {
        return readPosition < 0 || writer.end() - readPosition > HistoryLines.BLOCK_BYTES;
    }

    public CompletableFuture<JsonNode> round(String roundId) {
        return query(readers, caughtUp -> new RoundQueries(file.reader(), history).round(roundId));
    }

    public CompletableFuture<JsonNode> rounds(
            RoundFilter filter, RoundOrder order, int limit, @Nullable String before) {
        return query(
                readers,
                caughtUp -> new RoundQueries(file.reader(), history)
                        .page(filter, order, Math.min(limit, MAX_PAGE), before));
    }

    public CompletableFuture<JsonNode> report(RoundFilter filter, @Nullable String by, boolean withCurves) {
        Report.key(by);
        return query(
                reporter,
                caughtUp -> Report.of(file.reader(), filter, by, withCurves, this::restDuringPlay)
                        .put("complete", caughtUp));
    }

    /** Books what the history has, and stops. */
    @Override
    public void close() throws InterruptedException {
        closed = true;
        readers.shutdownNow();
        reporter.shutdownNow();
        LockSupport.unpark(thread);
        thread.join(5000);
    }

    private interface Query {
        JsonNode run(boolean caughtUp) throws IOException;
    }

    private CompletableFuture<JsonNode> query(Executor executor, Query query) {
        long end = writer.end();
        CompletableFuture<Boolean> caughtUp = new CompletableFuture<>();
        if (position >= end) {
            caughtUp.complete(true);
        } else {
            waiting.add(new Waiting(end, time.now() + LONGEST_WAIT, caughtUp));
            LockSupport.unpark(thread);
        }
        return caughtUp.thenCompose(whole -> {
            try {
                return CompletableFuture.supplyAsync(() -> run(query, whole), executor);
            } catch (RejectedExecutionException e) {
                throw new Problem(Code.TOO_MANY, "Too many queries of the books are waiting. Try again shortly.");
            }
        });
    }

    private JsonNode run(Query query, boolean caughtUp) {
        try {
            return query.run(caughtUp);
        } catch (IOException | DataAccessException | NumberFormatException | LinkageError e) {
            if (BooksFile.isDamage(e)) {
                damaged(e);
            }
            throw new Problem(
                    Code.STORAGE_UNAVAILABLE,
                    "The books cannot be read just now (%s). /v1/status shows their state under books."
                            .formatted(Text.oneLine(String.valueOf(
                                    NestedExceptionUtils.getMostSpecificCause(e).getMessage()))));
        }
    }

    /** A report that ran flat out would take a small machine's second core from the tables. */
    private void restDuringPlay() {
        long end = writer.end();
        if (end != historyAtRest) {
            historyAtRest = end;
            LockSupport.parkNanos(REST_NANOS);
        }
    }

    private void damaged(Throwable failure) {
        damage = failure;
        LockSupport.unpark(thread);
    }

    private void keep() {
        for (boolean last = false; !last; ) {
            last = closed;
            Throwable found = damage;
            if (found != null && position >= 0) {
                keeper.failed(found);
            }
            damage = null;
            boolean more = keeper.step(last || !waiting.isEmpty());
            position = keeper.position();
            readPosition = keeper.readPosition();
            waiting.removeIf(
                    query -> (position >= query.position || time.now() >= query.until || keeper.error() != null)
                            && query.caughtUp.complete(position >= query.position));
            if (!more && !closed && waiting.isEmpty()) {
                LockSupport.parkNanos(STEP_EVERY_MILLIS * Time.MILLISECOND);
            }
        }
        keeper.close();
    }
}
