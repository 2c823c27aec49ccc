package a2g.sidecar.record.books.ledger;

import a2g.sidecar.record.books.file.BooksFile;
import a2g.sidecar.record.books.file.BooksSetup;
import a2g.sidecar.record.books.report.BookedLosses;
import a2g.sidecar.record.history.HistoryLines;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timestamps;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The open books: follows the history, and takes in the transactions. It is made anew after any failure. */
public final class Ledger implements AutoCloseable {

    private static final String POSITION = "history read to";

    /** In practice mode: the wallet, and so the start, of the last entry that was read, and that entry's time. */
    private static final String LAST_WALLET = "last wallet";

    private static final String LAST_AT = "last entry at";

    /** A round that ended longer ago than this is not announced, so that booking an old history floods no stream. */
    private static final long RECENT_MILLIS = 2 * TransactionMatcher.LONGEST_TIME_TO_BOOK;

    private final Store store;
    private final RoundTracker tracker;
    private final Notices notices;
    private final EarlyTransactions early;
    private final Estimates estimates;
    private final TransactionLog transactions;
    private final EarlierBooks earlierBooks;

    private final BooksSetup setup;
    private final BooksFile file;
    private final HistoryLines history;
    private final Time time;

    public Ledger(BooksSetup setup, BooksFile file, HistoryLines history, @Nullable String damage, Time time)
            throws IOException, SQLException {
        this.setup = setup;
        this.file = file;
        this.history = history;
        this.time = time;
        SingleConnectionDataSource source = file.openForWriting();
        try {
            store = new Store(source, setup.lossSince());
            notices = new Notices(store);
            TransactionRows rows = new TransactionRows(store.sql);
            early = new EarlyTransactions(store, rows);
            estimates = new Estimates(store, rows);
            tracker = new RoundTracker(store, new SentActions(history), early::roundEnded);
            transactions =
                    new TransactionLog(store, rows, new TransactionMatcher(store, rows, tracker, early), notices);
            estimates.upgrade();
            earlierBooks =
                    new EarlierBooks(store, history, notices, setup.practice() ? file.ofSingleWallets() : List.of());
            if (store.fact(POSITION) == null) {
                begin(damage);
            }
        } catch (RuntimeException e) {
            source.destroy();
            throw e;
        }
    }

    /** One game's sums over all the books. */
    public record GameTotals(BigDecimal net, BigDecimal staked, BigDecimal rake) {}

    public TransactionLog transactions() {
        return transactions;
    }

    public Map<String, GameTotals> totals() {
        Map<String, GameTotals> byGame = new HashMap<>();
        store.totals
                .byGame()
                .forEach((game, sums) -> byGame.put(game, new GameTotals(sums.net(), sums.staked(), sums.rake())));
        return byGame;
    }

    public @Nullable String notice() {
        return notices.text();
    }

    public void historyDeleted(String notice) {
        notices.historyDeleted(notice);
    }

    /** While this is true, {@link #upgradeSome} is the only work to be done. */
    public boolean isUpgrading() {
        return earlierBooks.hasWork();
    }

    public void upgradeSome() throws IOException, SQLException {
        earlierBooks.step();
        store.commit();
    }

    /** The last round whose end has been read. */
    public @Nullable String lastEnded() {
        return tracker.lastEnded();
    }

    /** Whether a round that we left may still be settled. */
    public boolean awaitsAbandoned(long serverMillis) {
        return estimates.awaitsAbandoned(serverMillis);
    }

    /** They have nothing that the history since this start and the server would not give again. */
    public boolean isNew() {
        return !transactions.hasBeenRead()
                && (since() >= setup.startMillis() || store.totals.byGame().isEmpty());
    }

    /** Where the next reading's list starts. */
    public long nextStart(long serverMillis) {
        return transactions.nextStart(since(), serverMillis, time.wallMillis());
    }

    /** Whether a commit would change more than the rounds that are still open. */
    public boolean hasNews() {
        return store.endedRoundChanged();
    }

    /** Writes what has changed, and gives the recent rounds that have ended or whose net has changed. */
    public List<ObjectNode> commit() throws SQLException {
        long recent = time.wallMillis() - RECENT_MILLIS;
        return store.commit().stream()
                .filter(round -> round.endedAt >= recent)
                .map(BookedRound::view)
                .toList();
    }

    public long position() {
        return store.number(POSITION, 0);
    }

    /** A power cut may have taken the end of the history and left the books. */
    public void rewindTo(long end) {
        store.fact(POSITION, Math.min(position(), end));
    }

    private long since() {
        return store.number("since", 0);
    }

    private long edition() {
        return store.number("opened", 0);
    }

    /** Reads some of the history before {@code end}. */
    public void follow(long end) throws IOException {
        HistoryLines.Block block = history.read(position(), end);
        if (block.afterGap() && position() > 0) {
            notices.set(
                    Notices.Kind.LOST,
                    "Some of the history was deleted before it was booked, so the books lack its rounds. Their net is in the totals if the server still lists their transactions.");
        }
        String lastTime = "";
        long at = Long.MIN_VALUE;
        for (HistoryLines.Line line : block.lines()) {
            JsonNode entry = RoundTracker.entryOf(line);
            // The entries of one batch share their time.
            String entryTime = entry.path("at").asString("");
            at = entryTime.equals(lastTime) ? at : Timestamps.millis(entryTime, Long.MIN_VALUE);
            lastTime = entryTime;
            String wallet = entry.path("wallet").asString("");
            boolean isOurs = setup.practice()
                    || (setup.wallet().equals(wallet)
                            && file.isOfServer(entry.path("server").asString(setup.server())));
            if (at != Long.MIN_VALUE && isOurs) {
                if (setup.practice()) {
                    followStarts(wallet, at);
                }
                store.reached(at);
                store.fact("since", Math.min(at, since()));
                tracker.read(entry, line.position(), at);
            }
        }
        store.fact(POSITION, block.next());
    }

    private void followStarts(String wallet, long at) {
        if (!wallet.equals(store.fact(LAST_WALLET))) {
            tracker.loseSeats(store.number(LAST_AT, at));
            store.fact(LAST_WALLET, wallet);
        }
        store.fact(LAST_AT, at);
    }

    /** Once the history from before this start has been read, it is known when the books begin, and which rounds are still open. */
    public void caughtUp(Map<String, String> restoredRounds) throws IOException {
        if (setup.practice()) {
            followStarts(setup.wallet(), setup.startMillis());
            store.closeRounds();
        }
        tracker.keepOnly(restoredRounds, setup.startMillis());
        store.reached(setup.startMillis());
        if (!Objects.equals(file.since(), since())) {
            file.since(since());
        }
    }

    /** As of the reading that began at these times. {@code awaitedTables} is given when that has just ended. */
    public BookedLosses losses(long beganAt, long readAt, @Nullable Set<String> awaitedTables) {
        Totals sums = store.totals;
        BookedLosses.Reading reading = awaitedTables == null
                ? null
                : new BookedLosses.Reading(
                        beganAt,
                        readAt,
                        sums.ageing(readAt),
                        awaitedTables.stream()
                                .distinct()
                                .collect(Collectors.toMap(table -> table, table -> estimates.at(table, readAt))));
        return new BookedLosses(
                sums.dailyLoss(readAt),
                sums.totalLoss(),
                sums.dailyLossBeforeBooks(readAt),
                sums.byTable.copy(),
                early.tables(),
                tracker.lastEnded(),
                edition(),
                reading);
    }

    /** Ends a reading that began at this time on the server's clock, all of which is booked. Says whether there is more to do. */
    public boolean finishReading(long readAt) {
        if (transactions.finish(readAt, time.wallMillis())) {
            store.totals.byTable.remove(store.totals.byTable.view().keySet().stream()
                    .filter(table -> tracker.isLongLeft(table, readAt))
                    .toList());
        }
        return estimates.giveWay(transactions.coveredFrom(readAt), readAt);
    }

    @Override
    public void close() {
        store.close();
    }

    private void begin(@Nullable String damage) {
        Long earlier = file.since();
        store.fact(POSITION, 0);
        store.fact("opened", time.wallMillis());
        store.fact("since", Math.min(setup.startMillis(), Objects.requireNonNullElse(earlier, Long.MAX_VALUE)));
        if (damage != null || earlier != null) {
            notices.set(
                    Notices.Kind.LOST,
                    "On %s the books were %s. They were rebuilt from the history that is left and the transactions that the server still lists, so older rounds, and totals that held them, may be missing."
                            .formatted(
                                    Timestamps.format(time.wallMillis()),
                                    Objects.requireNonNullElse(damage, "found missing or empty")));
        }
    }
}
