package a2g.sidecar.record.books;

import a2g.sidecar.record.books.file.BooksFile;
import a2g.sidecar.record.books.file.BooksSetup;
import a2g.sidecar.record.books.ledger.Ledger;
import a2g.sidecar.record.books.report.BookedLosses;
import a2g.sidecar.record.history.HistoryLines;
import a2g.sidecar.record.history.HistoryWriter;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.time.Time;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps the books, a step at a time. One thread calls it. When they cannot be written, it goes back to what the file
 * has and tries again, so no round is lost that the history still holds.
 */
final class Bookkeeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Bookkeeper.class);
    private static final long AFTER_FAILURE = 2 * Time.SECOND;

    /** A fault of our own that looks like damage must not have the books rebuilt without end. */
    private static final long BETWEEN_REBUILDS = 10 * Time.MINUTE;

    /** While only open rounds change and no query waits, they are written this often. A crash only has them read again. */
    private static final long OPEN_ROUNDS_WAIT = 2 * Time.SECOND;

    private final BooksSetup setup;
    private final BooksFile file;
    private final HistoryLines history;
    private final HistoryWriter writer;
    private final BooksRuntime runtime;
    private final TransactionPoller poller;
    private final Time time;
    private final long startedAt;
    private @Nullable Ledger ledger;
    private @Nullable String damage;
    private @Nullable String identifiedAs;
    private @Nullable String error;
    private @Nullable BookedLosses told;
    private List<@Nullable String> statusTold = Arrays.asList(null, null);
    private boolean opened;
    private boolean pastTheStart;
    private long committedPosition;
    private long commitDue = Time.LONG_AGO;
    private long nextTry = Time.LONG_AGO;
    private long lastRebuild = Time.LONG_AGO;
    private volatile Map<String, Ledger.GameTotals> totals = Map.of();

    Bookkeeper(
            BooksSetup setup,
            BooksFile file,
            HistoryLines history,
            HistoryWriter writer,
            BooksRuntime runtime,
            Runnable wake,
            Time time) {
        this.setup = setup;
        this.file = file;
        this.history = history;
        this.writer = writer;
        this.runtime = runtime;
        this.poller = new TransactionPoller(runtime, wake, time);
        this.time = time;
        this.startedAt = writer.end();
    }

    /** Any thread may ask. */
    Map<String, Ledger.GameTotals> totals() {
        return totals;
    }

    /** How far the file has the history, or -1 while the books cannot be kept or are being upgraded. */
    long position() {
        return ledger == null || ledger.isUpgrading() ? -1 : committedPosition;
    }

    /** As {@link #position}, with what has been read and is still to be written. */
    long readPosition() {
        return ledger == null || ledger.isUpgrading() ? -1 : ledger.position();
    }

    /** Why they cannot be kept, or null. */
    @Nullable
    String error() {
        return error;
    }

    /**
     * Does a bounded amount of work, and says whether there is more to do at once. {@code awaited} has all that it reads
     * written at once.
     */
    boolean step(boolean awaited) {
        if (time.now() < nextTry) {
            return false;
        }
        try {
            Ledger books = identified(ledger == null ? open() : ledger);
            if (books.isUpgrading()) {
                books.upgradeSome();
                return true;
            }
            String deleted = writer.deletionNotice();
            if (deleted != null) {
                books.historyDeleted(deleted);
            }
            boolean starting = !pastTheStart;
            boolean more = follow(books) || isUnidentified() || poller.step(books, writer.end());
            if (awaited || starting || isCommitDue(books)) {
                List<ObjectNode> news = books.commit();
                committedPosition = books.position();
                commitDue = time.now() + OPEN_ROUNDS_WAIT;
                writer.booked(committedPosition);
                tell(books, news);
            } else {
                tellStatus(books.notice());
            }
            return more;
        } catch (IOException | SQLException | RuntimeException | Error e) {
            return failed(e);
        }
    }

    /** Says whether they are rebuilt. */
    boolean failed(Throwable failure) {
        close();
        String message = BooksFile.explain(failure);
        if (BooksFile.isDamage(failure) && time.now() >= lastRebuild + BETWEEN_REBUILDS) {
            lastRebuild = time.now();
            String cause = Text.oneLine(String.valueOf(
                    NestedExceptionUtils.getMostSpecificCause(failure).getMessage()));
            try {
                damage = "found damaged (%s) and set aside as %s".formatted(cause, file.setAside());
                return true;
            } catch (IOException e) {
                message = BooksFile.explain(new IOException(cause + "; " + e));
            }
        }
        if (error == null) {
            LOG.error(message, failure instanceof Error ? failure : null);
        }
        error = message;
        nextTry = time.now() + AFTER_FAILURE;
        tellStatus(statusTold.get(1));
        return false;
    }

    @Override
    public void close() {
        if (ledger != null) {
            ledger.close();
            ledger = null;
        }
        poller.reset();
    }

    private Ledger open() throws IOException, SQLException {
        Ledger books = new Ledger(setup, file, history, damage, time);
        ledger = books;
        if (!opened) {
            books.rewindTo(startedAt);
        }
        committedPosition = books.position();
        commitDue = Time.LONG_AGO;
        pastTheStart = committedPosition > startedAt;
        return books;
    }

    /** New books give way to those that the same server has under another URL. Those then read what these had of the history. */
    private Ledger identified(Ledger books) throws IOException, SQLException {
        String serverId = runtime.serverId();
        if (serverId == null || serverId.equals(identifiedAs) || !pastTheStart) {
            return books;
        }

        Ledger open = books;
        if (books.isNew() && file.hasOthersOf(serverId)) {
            close();
            file.joinOthersOf(serverId);
            opened = false;
            open = open();
        } else {
            file.serverId(serverId);
        }
        identifiedAs = serverId;
        return open;
    }

    /** Says whether it is still on the history from before this start. */
    private boolean follow(Ledger books) throws IOException {
        long end = pastTheStart ? writer.end() : startedAt;
        if (books.position() < end) {
            books.follow(end);
        }
        if (pastTheStart || books.position() < end) {
            return !pastTheStart;
        }
        books.caughtUp(runtime.restoredRounds());
        pastTheStart = true;
        return true;
    }

    /** A history file that is read to its end is committed at once, since the size cap may be waiting to delete it. */
    private boolean isCommitDue(Ledger books) {
        return books.hasNews()
                || poller.isAtWork()
                || !HistoryLines.inSameFile(committedPosition, books.position())
                || time.now() >= commitDue;
    }

    private boolean isUnidentified() {
        return runtime.serverId() != null && !Objects.equals(runtime.serverId(), identifiedAs);
    }

    private void tell(Ledger books, List<ObjectNode> rounds) {
        opened = true;
        damage = null;
        // Sums that are still catching up would show on a dashboard as a win or a loss.
        totals = pastTheStart ? books.totals() : totals;
        if (error != null) {
            LOG.info("The books can be kept again");
            error = null;
        }
        tellStatus(books.notice());

        if (!rounds.isEmpty()) {
            runtime.booked(rounds);
        }
        Reading last = poller.last();
        // Figures that are half way through a reading or a rebuild would be neither the old ones nor the new.
        if (pastTheStart && last != null && !poller.isBooking()) {
            BookedLosses losses = books.losses(
                    last.beganAt, last.serverMillis, poller.takeJustRead() ? runtime.awaitedTables() : null);
            if (losses.reading() != null || !losses.equals(told)) {
                told = losses;
                runtime.losses(losses);
            }
        }
    }

    private void tellStatus(@Nullable String notice) {
        List<@Nullable String> status = Arrays.asList(error, notice);
        if (!status.equals(statusTold)) {
            statusTold = status;
            runtime.booksStatus(error, notice);
        }
    }
}
