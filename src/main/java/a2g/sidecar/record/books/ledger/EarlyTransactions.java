package a2g.sidecar.record.books.ledger;

import a2g.sidecar.protocol.wire.money.Transaction;
import a2g.sidecar.record.books.ledger.TransactionRows.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Transactions that no round expected, as their own may not have ended yet. Each counts at once wherever it was put, and
 * is looked at again whenever a round ends at its table.
 */
final class EarlyTransactions {
    private final Store store;
    private final TransactionRows rows;

    /** For each table that has any, whether one is in no round at all. */
    private final Map<String, Boolean> tables = new HashMap<>();

    EarlyTransactions(Store store, TransactionRows rows) {
        this.store = store;
        this.rows = rows;
        rows.tablesWithUnexpected().forEach(table -> tables.put(table, true));
    }

    /** Those where a round's end may count a loss that is counted already. */
    Set<String> tables() {
        return tables.keySet().stream().filter(tables::get).collect(Collectors.toUnmodifiableSet());
    }

    void add(BookedRound holder) {
        tables.merge(holder.tableId, holder.state == BookedRound.State.UNMATCHED, Boolean::logicalOr);
    }

    void roundEnded(BookedRound round) {
        if (tables.remove(round.tableId) == null) {
            return;
        }
        long justBefore = round.serverEnd - BookedRound.TIME_TO_BOOK;
        List<Entry> unexpected = new ArrayList<>();
        for (Entry entry : rows.unexpectedAt(round.tableId)) {
            BookedRound holder = store.byRow(entry.roundRow());
            if (holder != null
                    && round.expects(entry.transaction(), entry.at())
                    && (holder.state == BookedRound.State.UNMATCHED || entry.at() >= justBefore)) {
                move(entry, holder, round, false);
            } else {
                unexpected.add(entry);
            }
        }
        for (Entry entry : unexpected) {
            BookedRound holder = store.byRow(entry.roundRow());
            boolean mayBeLaterRounds = entry.at() >= justBefore;
            if (holder != null && holder.state == BookedRound.State.UNMATCHED && wasMadeIn(round, entry)) {
                move(entry, holder, round, mayBeLaterRounds);
                holder = round;
            } else if (!mayBeLaterRounds) {
                rows.booked(entry.transaction(), entry.loss(), entry.roundRow(), false);
            }
            if (holder != null && mayBeLaterRounds) {
                add(holder);
            }
        }
    }

    /** A stated net takes only what may be one of its stakes. */
    private static boolean wasMadeIn(BookedRound round, Entry entry) {
        boolean isStake = entry.transaction().type() == Transaction.Type.LOSS
                && entry.loss().compareTo(round.staked) <= 0;
        return entry.at() <= round.serverEnd + TransactionMatcher.MOMENT
                && (!round.own.exact() || (isStake && !round.isFullyBooked()));
    }

    private void move(Entry entry, BookedRound from, BookedRound to, boolean stillUnexpected) {
        boolean isRake = entry.transaction().type() == Transaction.Type.RAKE;
        from.remove(isRake, entry.loss());
        // It was made before the result, so it may not lower a loss which that states.
        to.add(isRake, entry.loss(), to.own.exact() ? Long.MIN_VALUE : entry.at());
        store.changed(from);
        store.changed(to);
        rows.booked(entry.transaction(), entry.loss(), to.row, stillUnexpected);
    }
}
