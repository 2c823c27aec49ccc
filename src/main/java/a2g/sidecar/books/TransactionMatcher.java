package a2g.sidecar.books;

import a2g.sidecar.wire.RestReplies.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each of the server's transactions to a round. A transaction names only its table and its time, so the choice
 * may be wrong, but each is counted exactly once: the total is right whatever is chosen.
 */
final class TransactionMatcher {
    /** A round that has no transaction this long after its end is taken to have none. */
    static final long TIME_TO_BOOK = Duration.ofSeconds(5).toMillis();

    /** The limits wait this long, and a transaction further than this from every round fits none. */
    static final long LONGEST_TIME_TO_BOOK = Duration.ofMinutes(10).toMillis();

    /** They wait only this long once the server has booked something that much later. */
    private static final long SLOW_TIME_TO_BOOK = Duration.ofMinutes(1).toMillis();

    private static final int AT_ONCE = 2000;
    private static final int[] NEIGHBOURS = {2, 32};

    private final Store store;
    private final RoundTracker tracker;

    TransactionMatcher(Store store, RoundTracker tracker) {
        this.store = store;
        this.tracker = tracker;
    }

    /** {@code ourMillis} is its time on our clock. */
    void book(Transaction transaction, long at, long ourMillis) {
        String tableId = Objects.requireNonNullElse(transaction.tableId(), "");
        Round round = tableId.isEmpty() ? expectingAnywhere(transaction, at) : choose(transaction, tableId, at);
        if (round == null) {
            round = new Round(
                    "t-" + transaction.id(),
                    tableId,
                    Objects.requireNonNullElse(transaction.gameType(), ""),
                    ourMillis);
            round.agent = tracker.agentAt(tableId);
            round.end(Round.State.UNMATCHED, round.own, ourMillis, at);
        }
        round.add(transaction);
        store.changed(round);
    }

    /**
     * Corrects the rounds for which the server has booked nothing, from {@code coveredFrom} on. A result's own net stands
     * until the server has booked something later. Says whether there are more.
     */
    boolean settleTheRest(long coveredFrom, long readAt, long latestTransaction) {
        store.flush();
        long due = readAt - TIME_TO_BOOK;
        List<Round> unbooked = new ArrayList<>(waiting(Round.Wait.ESTIMATE, coveredFrom, due, ""));
        unbooked.addAll(waiting(Round.Wait.RESULT, coveredFrom, Math.min(due, latestTransaction), ""));
        for (Round round : unbooked) {
            round.bookedNothing = true;
            round.wait = round.own.net().signum() < 0 ? Round.Wait.LATE : Round.Wait.NOTHING;
            store.changed(round);
        }
        store.flush();
        List<Round> certain = new ArrayList<>(waiting(Round.Wait.LATE, 0, readAt - LONGEST_TIME_TO_BOOK, ""));
        // A round that we left may go on for long without us, but not past a later round of its table.
        certain.addAll(waiting(Round.Wait.LATE, 0, latestTransaction - SLOW_TIME_TO_BOOK, "AND state = 'ended'"));
        certain.addAll(waiting(Round.Wait.LATE, 0, readAt, """
        AND state = 'abandoned' AND EXISTS (SELECT 1 FROM rounds later WHERE later.table_id = rounds.table_id
            AND later.server_end > rounds.server_end AND later.state = 'ended' AND later.booked_gain IS NOT NULL)"""));
        for (Round round : certain) {
            round.wait = Round.Wait.NOTHING;
            store.changed(round);
        }
        store.sql
                .sql("DELETE FROM rounds WHERE wait > 0 AND wait = ? AND server_end < ?")
                .params(ordinal(Round.Wait.WATCHED), readAt - LONGEST_TIME_TO_BOOK)
                .update();
        return unbooked.size() >= AT_ONCE || certain.size() >= AT_ONCE;
    }

    /** Whether a round that we left may still be settled. */
    boolean awaitsAbandoned(long serverMillis) {
        return !store.select(
                        "wait > 0 AND wait IN (?, ?) AND server_end > ? AND state = 'abandoned' LIMIT 1",
                        ordinal(Round.Wait.ESTIMATE),
                        ordinal(Round.Wait.LATE),
                        serverMillis - LONGEST_TIME_TO_BOOK)
                .isEmpty();
    }

    private List<Round> waiting(Round.Wait wait, long from, long to, String more) {
        return store.select(
                "wait > 0 AND wait = ? AND server_end BETWEEN ? AND ? %s LIMIT %d".formatted(more, AT_ONCE),
                ordinal(wait),
                from,
                to);
    }

    /** For a transaction that names no table. */
    private @Nullable Round expectingAnywhere(Transaction transaction, long at) {
        return Stream.of(Round.Wait.RESULT, Round.Wait.ESTIMATE)
                .flatMap(wait -> waiting(wait, at - TIME_TO_BOOK, at + TIME_TO_BOOK, "").stream())
                .filter(round -> round.expects(transaction))
                .findFirst()
                .orElse(null);
    }

    private @Nullable Round choose(Transaction transaction, String tableId, long at) {
        List<Round> before = List.of();
        List<Round> after = List.of();
        for (int count : NEIGHBOURS) {
            String ended =
                    "table_id = ? AND state IN ('ended', 'abandoned') AND server_end BETWEEN ? AND ? ORDER BY server_end ";
            before = store.select(ended + "DESC LIMIT " + count, tableId, at - LONGEST_TIME_TO_BOOK, at - 1);
            after = store.select(ended + "LIMIT " + count, tableId, at, at + LONGEST_TIME_TO_BOOK);
            Round expecting = Stream.concat(before.stream(), after.stream())
                    .filter(round -> round.expects(transaction))
                    // A guess may match by chance, so it is believed only right beside the transaction.
                    .filter(round -> round.own.exact() || Math.abs(round.serverEnd - at) <= TIME_TO_BOOK)
                    .min(Comparator.comparingLong(round -> Math.abs(round.serverEnd - at)))
                    .orElse(null);
            if (expecting != null) {
                return expecting;
            }
        }
        // Rounds that we only watched may have ended since the one that this is for.
        Round last = before.stream()
                .filter(Round::isBooked)
                .findFirst()
                .filter(round -> round.lacks(transaction) && at - round.serverEnd <= TIME_TO_BOOK)
                .orElse(before.isEmpty() ? null : before.get(0));
        Round next = after.isEmpty() ? tracker.openAt(tableId) : after.get(0);
        if (next != null && next.state == Round.State.OPEN && !next.hadDecision && next.staked.signum() == 0) {
            // A seat may stay idle for long, and an open round is in no total.
            next = null;
        }
        return last == null || (next != null && fitsBetter(next, last, transaction, at)) ? next : last;
    }

    /** A server books a round as it ends or soon after, or its stakes as they are made. */
    private static boolean fitsBetter(Round next, Round last, Transaction transaction, long at) {
        long sinceLast = at - last.serverEnd;
        boolean lastIsDue =
                last.lacks(transaction) && (sinceLast <= TIME_TO_BOOK || last.state == Round.State.ABANDONED);
        if (next.state == Round.State.OPEN) {
            return !lastIsDue && next.staked.signum() > 0 && (sinceLast > TIME_TO_BOOK || !transaction.isRake());
        }
        return !lastIsDue || next.serverEnd - at < sinceLast;
    }

    @SuppressWarnings("EnumOrdinal")
    private static int ordinal(Round.Wait wait) {
        return wait.ordinal();
    }
}
