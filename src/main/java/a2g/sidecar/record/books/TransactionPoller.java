package a2g.sidecar.record.books;

import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReplies;
import a2g.sidecar.record.books.ledger.Ledger;
import a2g.sidecar.record.history.HistoryLines;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Futures;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Backoff;
import a2g.sidecar.support.time.Time;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Says when the server's transactions are read, and takes each reading through its pages and into the books. */
final class TransactionPoller {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionPoller.class);

    /** Between readings: while rounds are ending, while one that we left is unsettled, and otherwise. */
    private static final long BUSY = 2 * Time.SECOND;

    private static final long AWAITING = 4 * Time.SECOND;
    private static final long IDLE = 30 * Time.SECOND;
    private static final long BUSY_FOR = 15 * Time.SECOND;
    private static final Backoff AFTER_FAILURE = new Backoff(2 * Time.SECOND, IDLE);

    /** The shortest pause when the limits want a reading, and the longest after failures while they do. */
    private static final long SHORTEST = 200 * Time.MILLISECOND;

    private static final long LONGEST_WHEN_DUE = 8 * Time.SECOND;

    /** A transaction may be listed before its round's result has reached the history. */
    private static final long TIME_FOR_RESULTS = 200 * Time.MILLISECOND;

    private final BooksRuntime runtime;
    private final Runnable wake;
    private final Time time;
    private @Nullable Reading reading;
    private @Nullable CompletableFuture<JsonNode> page;
    private Reading.Lessons lessons = new Reading.Lessons();
    private @Nullable Reading last;
    private @Nullable String lastRound;
    private long lastRoundAt = Time.LONG_AGO;
    private long lastEnd = Time.LONG_AGO;
    private long bookFrom;
    private long historyToRead;
    private boolean booking;
    private boolean awaiting;
    private boolean justRead;
    private int failures;

    /** {@code wake} is run when a page has come. */
    TransactionPoller(BooksRuntime runtime, Runnable wake, Time time) {
        this.wake = wake;
        this.runtime = runtime;
        this.time = time;
    }

    /** The last whole reading. Only its time ages a loss. */
    @Nullable
    Reading last() {
        return last;
    }

    /** A reading is under way, or has ended and not been told yet. */
    boolean isAtWork() {
        return reading != null || justRead;
    }

    boolean isBooking() {
        return booking;
    }

    boolean takeJustRead() {
        boolean was = justRead;
        justRead = false;
        return was;
    }

    void reset() {
        reading = null;
        page = null;
        booking = false;
        last = null;
        lessons = new Reading.Lessons();
        lastEnd = Time.LONG_AGO;
    }

    /** Says whether there is more to do at once. */
    boolean step(Ledger books, long historyEnd) {
        if (!Objects.equals(lastRound, books.lastEnded())) {
            lastRound = books.lastEnded();
            lastRoundAt = time.now();
        }
        Reading current = reading;
        if (current == null) {
            begin(books);
        } else if (page != null) {
            if (page.isDone()) {
                takePage(current, page);
            }
        } else if (time.now() >= bookFrom) {
            historyToRead = Math.min(historyToRead, historyEnd);
            if (books.position() >= historyToRead) {
                return book(books, current);
            }
        }
        return books.position() < historyEnd && historyEnd - books.position() > HistoryLines.BLOCK_BYTES;
    }

    private void begin(Ledger books) {
        long pause = time.now() < lastRoundAt + BUSY_FOR ? BUSY : awaiting ? AWAITING : IDLE;
        boolean isDue = time.now() >= runtime.readingDue();
        if (failures > 0) {
            pause = Math.min(AFTER_FAILURE.after(failures), isDue ? LONGEST_WHEN_DUE : IDLE);
        } else if (isDue) {
            pause = SHORTEST;
        }
        Long serverMillis = runtime.serverMillis();
        if (serverMillis != null && time.now() >= lastEnd + pause) {
            long start = books.nextStart(serverMillis);
            if (start > serverMillis) {
                // An empty list would then pass for a day with no loss.
                failed("its clock has gone back too far to tell new transactions from old ones");
                return;
            }
            reading = new Reading(books.transactions(), lessons, start, serverMillis, time.now());
            page = fetch(reading);
        }
    }

    private CompletableFuture<JsonNode> fetch(Reading current) {
        CompletableFuture<JsonNode> reply = runtime.fetch(RestCall.transactions(current.nextQuery()));
        Futures.whenDone(reply, (body, failure) -> wake.run());
        return reply;
    }

    private void takePage(Reading current, CompletableFuture<JsonNode> reply) {
        try {
            boolean more = current.add(RestReplies.transactions(reply.join()));
            page = more ? fetch(current) : null;
            bookFrom = last != null && current.hasNews() ? time.now() + TIME_FOR_RESULTS : Time.LONG_AGO;
            historyToRead = Long.MAX_VALUE;
        } catch (CompletionException | Problem e) {
            Problem problem = Problem.of(e);
            current.failed();
            failed(problem.code() == Code.NOT_CONNECTED ? null : problem.detail());
        }
    }

    /** {@code why} is null where the log says so already. */
    private void failed(@Nullable String why) {
        if (failures++ == 0 && why != null) {
            LOG.warn("The server's transactions cannot be read, so the books are not checked against them: {}", why);
        }
        reading = null;
        page = null;
        lastEnd = time.now();
    }

    private boolean book(Ledger books, Reading current) {
        long serverAhead = Objects.requireNonNullElse(runtime.serverMillis(), current.serverMillis) - time.wallMillis();
        int count = books.transactions().bookSome(serverAhead);
        if ((count > 0 && !booking) || awaiting) {
            runtime.balanceMayHaveChanged();
        }
        booking = count > 0 || books.finishReading(current.serverMillis);
        if (!booking) {
            awaiting = books.awaitsAbandoned(current.serverMillis);
            last = current;
            lastEnd = time.now();
            justRead = true;
            failures = 0;
            reading = null;
        }
        return booking;
    }
}
