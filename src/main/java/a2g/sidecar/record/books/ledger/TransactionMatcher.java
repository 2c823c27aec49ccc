package a2g.sidecar.record.books.ledger;

import a2g.sidecar.protocol.wire.money.Transaction;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each of the server's transactions to a round. A transaction names only its table and its time, so the choice
 * may be wrong, but each is counted exactly once. The first of these takes it:
 *
 * <ol>
 *   <li>the nearest round whose own figures expect it;
 *   <li>a round that ended just then, and has none yet;
 *   <li>an earlier round that has none yet, as the server may be slow;
 *   <li>the round in which it was made, as the server may book each stake;
 *   <li>a row of its own.
 * </ol>
 */
final class TransactionMatcher {
    /** A transaction further than this from every round fits none. */
    static final long LONGEST_TIME_TO_BOOK = Duration.ofMinutes(10).toMillis();

    /** A round that we only watched must be this much nearer than one that we played, to be preferred. */
    static final long MOMENT = Duration.ofSeconds(1).toMillis();

    private static final long SLOW = BookedRound.SLOW_TIME_TO_BOOK + BookedRound.TIME_TO_BOOK;
    /** The fact that the last win which told was listed after its rake. */
    private static final String WINS_AFTER_RAKE = "wins are after rake";

    private static final int[] NEIGHBOURS = {2, 64};

    private final Store store;
    private final TransactionRows rows;
    private final RoundTracker tracker;
    private final EarlyTransactions early;

    TransactionMatcher(Store store, TransactionRows rows, RoundTracker tracker, EarlyTransactions early) {
        this.store = store;
        this.rows = rows;
        this.tracker = tracker;
        this.early = early;
    }

    /** {@code byBalance} is what it cost if its round does not say otherwise, and {@code ourMillis} its time on our clock.  */
    void book(Transaction transaction, BigDecimal byBalance, long at, long ourMillis) {
        String tableId = Objects.requireNonNullElse(transaction.tableId(), "");
        boolean isCharge = transaction.type() == Transaction.Type.UNKNOWN;
        BookedRound round = isCharge
                ? null
                : tableId.isEmpty() ? expectingAnywhere(transaction, at) : choose(transaction, tableId, at, ourMillis);
        if (round == null) {
            String id = (isCharge ? BookedRound.CHARGE : BookedRound.UNMATCHED) + transaction.id();
            round = new BookedRound(id, tableId, Objects.requireNonNullElse(transaction.gameType(), ""), ourMillis);
            round.agent = tracker.agentAt(tableId);
            round.end(BookedRound.State.UNMATCHED, round.own, ourMillis, at);
        }
        BigDecimal loss = round.confirms(transaction) ? transaction.loss() : byBalance;
        boolean unexpected = !isCharge && !round.expects(transaction, at) && tracker.isSeatedAt(tableId);
        round.add(transaction.type() == Transaction.Type.RAKE, loss, at);
        store.changed(round);
        rows.booked(transaction, loss, round.row, unexpected);
        if (unexpected) {
            early.add(round);
        }
    }

    /** For a transaction that names no table. */
    private @Nullable BookedRound expectingAnywhere(Transaction transaction, long at) {
        return nearest(awaiting(transaction, at, SLOW, "").filter(round -> round.expects(transaction, at)), at);
    }

    private @Nullable BookedRound choose(Transaction transaction, String tableId, long at, long ourMillis) {
        List<BookedRound> before = List.of();
        List<BookedRound> after = List.of();
        Boolean otherForm = store.fact(WINS_AFTER_RAKE) == null;
        Predicate<BookedRound> expects = round -> round.expects(transaction, at);
        Predicate<BookedRound> expectsAsUsual = expects.and(round -> !otherForm.equals(round.isAfterRake(transaction)));
        Predicate<BookedRound> isDue =
                round -> round.own.exact() && round.lacks(transaction) && round.serverEnd <= at + MOMENT;
        List<BookedRound> near = List.of();
        for (int count : NEIGHBOURS) {
            before = neighbours(tableId, at, count, true);
            after = neighbours(tableId, at, count, false);
            near = Stream.concat(before.stream(), after.stream()).toList();
            BookedRound expecting = nearest(near.stream().filter(expectsAsUsual), at);
            if (expecting != null && !isDue.test(expecting) && near.stream().anyMatch(round -> round.own.exact())) {
                // Another round may fit by chance, while a stated net with no transaction yet is sure to get one.
                Predicate<BookedRound> fits =
                        expecting.serverEnd > at + BookedRound.TIME_TO_BOOK ? expects : expectsAsUsual;
                Stream<BookedRound> due =
                        awaiting(transaction, at, SLOW, tableId).filter(fits.and(isDue));
                return Objects.requireNonNullElse(nearest(due, at), expecting);
            }
            if (expecting != null) {
                return expecting;
            }
        }
        List<BookedRound> all = Stream.concat(near.stream(), awaiting(transaction, at, LONGEST_TIME_TO_BOOK, tableId))
                .toList();
        BookedRound expecting = nearest(all.stream().filter(expectsAsUsual), at);
        if (expecting != null) {
            return expecting;
        }
        expecting = nearest(all.stream().filter(expects), at);
        if (expecting != null) {
            store.fact(WINS_AFTER_RAKE, otherForm ? true : null);
        }
        return expecting != null
                ? expecting
                : guess(
                        transaction,
                        at,
                        ourMillis,
                        before,
                        after.isEmpty() ? null : after.get(0),
                        tracker.openAt(tableId));
    }

    private static @Nullable BookedRound guess(
            Transaction transaction,
            long at,
            long ourMillis,
            List<BookedRound> before,
            @Nullable BookedRound next,
            @Nullable BookedRound open) {
        BookedRound last = before.isEmpty() ? null : before.get(0);
        boolean playGoesOn = next != null || (open != null && open.hadDecision);
        BookedRound closest = nearest(Stream.of(last, next).filter(Objects::nonNull), at);
        Predicate<BookedRound> isEstimate = round -> round.lacks(transaction) && !round.own.exact();
        BookedRound justEnded = Stream.concat(before.stream(), Stream.ofNullable(next))
                .filter(isEstimate.and(round -> distance(round, at) <= BookedRound.TIME_TO_BOOK))
                .min(Comparator.comparingLong(round -> distance(round, at) + (round.wasDealtIn() ? 0 : MOMENT)))
                .orElse(null);
        BookedRound overdue = before.stream()
                .filter(isEstimate.and(round ->
                        distance(round, at) <= SLOW || round.state == BookedRound.State.ABANDONED || !playGoesOn))
                .max(Comparator.comparing(BookedRound::wasDealtIn))
                .orElse(null);
        // A stated net gives way only to a transaction that can be no other round's.
        BookedRound following = next != null ? next : open;
        boolean isInNextRound = following != null && following.hadDecision && following.startedAt < ourMillis;
        boolean lastMayTake = last != null && !(isInNextRound && wouldLowerStatedLoss(transaction, last));
        boolean isStatedRounds = closest != null
                && (lastMayTake || !closest.equals(last))
                && closest.own.exact()
                && closest.lacks(transaction)
                && (distance(closest, at) <= MOMENT || (overdue == null && !playGoesOn));
        if (isStatedRounds) {
            return closest;
        }
        if (justEnded != null || overdue != null) {
            return justEnded != null ? justEnded : overdue;
        }
        boolean isPartOfLast = last != null
                && lastMayTake
                && distance(last, at) <= MOMENT
                && last.equals(closest)
                && !last.isFullyBooked();
        if (isPartOfLast) {
            return last;
        }
        return next == null
                        || (next.own.exact()
                                && next.staked.signum() == 0
                                && next.own.net().signum() != 0)
                ? null
                : next;
    }

    private static boolean wouldLowerStatedLoss(Transaction transaction, BookedRound round) {
        return round.own.exact()
                && round.bookedGain == null
                && transaction.type() != Transaction.Type.RAKE
                && transaction.loss().compareTo(round.own.net().negate()) < 0;
    }

    /** The rounds that still await a transaction of about this amount, at this table or, for none, at any. */
    private Stream<BookedRound> awaiting(Transaction transaction, long at, long within, String tableId) {
        double amount = transaction.type() == Transaction.Type.RAKE
                ? transaction.amount().doubleValue()
                : -transaction.loss().doubleValue();
        return store
                .select(
                        """
                        wait > 0 AND wait IN (?, ?) AND server_end BETWEEN ? AND ? AND ? IN ('', table_id)
                        AND round(?, 4) IN (round(own_net, 4), round(own_rake, 4), round(own_net + own_rake, 4))
                        ORDER BY abs(server_end - ?) LIMIT 1000""",
                        BookedRound.Wait.ESTIMATE.stored(),
                        BookedRound.Wait.RESULT.stored(),
                        at - within,
                        at + within,
                        tableId,
                        amount,
                        at)
                .stream();
    }

    /** The nearest first. */
    private List<BookedRound> neighbours(String tableId, long at, int count, boolean before) {
        return store.select(
                "table_id = ? AND state IN ('ended', 'abandoned') AND server_end BETWEEN ? AND ? ORDER BY server_end %s LIMIT %d"
                        .formatted(before ? "DESC" : "", count),
                tableId,
                before ? at - LONGEST_TIME_TO_BOOK : at,
                before ? at - 1 : at + LONGEST_TIME_TO_BOOK);
    }

    private static @Nullable BookedRound nearest(Stream<BookedRound> rounds, long at) {
        return rounds.min(Comparator.comparingLong(round -> distance(round, at)))
                .orElse(null);
    }

    private static long distance(BookedRound round, long at) {
        return Math.abs(round.serverEnd - at);
    }
}
