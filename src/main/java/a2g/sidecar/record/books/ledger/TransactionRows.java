package a2g.sidecar.record.books.ledger;

import a2g.sidecar.protocol.wire.money.Transaction;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The table {@code transactions}. Its column {@code applied} is 0 until one is booked, and 2 while no round has expected it. */
record TransactionRows(JdbcClient sql) {
    private static final int AT_ONCE = 1000;

    /** A transaction with what it was counted as, and the row of the round that has it, or 0. */
    record Entry(Transaction transaction, long at, BigDecimal loss, long roundRow) {}

    /** Says whether it is new. The balance of one with no time has no place in any order. */
    boolean insert(Transaction entry, long at) {
        BigDecimal balance = entry.atMillis() == null ? null : entry.balance();
        return sql.sql(
                                "INSERT OR IGNORE INTO transactions (id, at, table_id, game, type, amount, balance, loss, applied) VALUES (?, ?, ?, ?, ?, ?, ?, '0', 0)")
                        .params(Arrays.asList(
                                entry.id(),
                                at,
                                entry.tableId(),
                                entry.gameType(),
                                entry.name(),
                                entry.amount().toPlainString(),
                                balance == null ? null : balance.toPlainString()))
                        .update()
                > 0;
    }

    /** Says whether it was older. */
    boolean redate(Transaction entry, long at) {
        return sql.sql("UPDATE transactions SET at = ? WHERE id = ? AND at < ?")
                        .params(at, entry.id(), at)
                        .update()
                > 0;
    }

    void booked(Transaction entry, BigDecimal loss, long roundRow, boolean unexpected) {
        sql.sql("UPDATE transactions SET applied = ?, loss = ?, round_row = ? WHERE id = ?")
                .params(unexpected ? 2 : 1, loss.toPlainString(), roundRow, entry.id())
                .update();
    }

    void corrected(Transaction entry, BigDecimal loss) {
        sql.sql("UPDATE transactions SET loss = ? WHERE id = ?")
                .params(loss.toPlainString(), entry.id())
                .update();
    }

    void deleteBefore(long at) {
        sql.sql("DELETE FROM transactions WHERE at < ?").param(at).update();
    }

    long countFrom(long at) {
        return sql.sql("SELECT count(*) FROM transactions WHERE at >= ?")
                .param(at)
                .query(Long.class)
                .single();
    }

    long latest() {
        return sql.sql("SELECT coalesce(max(at), 0) FROM transactions")
                .query(Long.class)
                .single();
    }

    List<Entry> oldestUnbooked() {
        return select("applied = 0 ORDER BY at, rowid DESC LIMIT " + AT_ONCE);
    }

    List<Entry> unexpectedAt(String tableId) {
        return select("applied = 2 AND table_id = ? ORDER BY at LIMIT " + AT_ONCE, tableId);
    }

    List<String> tablesWithUnexpected() {
        return sql.sql("SELECT DISTINCT table_id FROM transactions WHERE applied = 2")
                .query((row, number) -> row.getString(1))
                .list();
    }

    /** The booked ones with a balance that have this time, or the first time after it. */
    List<Entry> justAfter(long at) {
        return select(
                "at BETWEEN ? AND coalesce((SELECT min(at) FROM transactions WHERE at > ?), ?) AND applied AND balance IS NOT NULL LIMIT "
                        + 2 * Transaction.MOST_NEIGHBOURS,
                at,
                at,
                at);
    }

    List<BigDecimal> balancesBefore(Entry entry) {
        if (entry.transaction.balance() == null) {
            return List.of();
        }
        List<Entry> neighbours = select(
                "at BETWEEN coalesce((SELECT max(at) FROM transactions WHERE at < ?), ?) AND ? LIMIT ?",
                entry.at,
                entry.at,
                entry.at,
                Transaction.MOST_NEIGHBOURS + 1);
        return entry.transaction.balancesBefore(
                neighbours.stream().map(Entry::transaction).toList());
    }

    /** Of the last wins and losses up to this time, the one of the latest round. */
    @Nullable
    Entry latestOfARound(long upTo) {
        return select("""
                        id IN (SELECT id FROM transactions WHERE at <= ? AND lower(type) IN ('game_win', 'game_loss') ORDER BY at DESC LIMIT 50)
                        AND (SELECT state FROM rounds WHERE row = round_row) <> 'unmatched' ORDER BY round_row DESC LIMIT 1""", upTo).stream().findAny().orElse(null);
    }

    private List<Entry> select(String condition, Object... values) {
        return sql.sql("SELECT id, at, table_id, game, type, amount, balance, loss, round_row FROM transactions WHERE "
                        + condition)
                .params(values)
                .query((row, number) -> {
                    String balance = row.getString(7);
                    Transaction transaction = new Transaction(
                            row.getString(1),
                            row.getLong(2),
                            row.getString(3),
                            row.getString(4),
                            row.getString(5),
                            new BigDecimal(row.getString(6)),
                            balance == null ? null : new BigDecimal(balance));
                    return new Entry(transaction, row.getLong(2), new BigDecimal(row.getString(8)), row.getLong(9));
                })
                .list();
    }
}
