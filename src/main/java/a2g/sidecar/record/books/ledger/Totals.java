package a2g.sidecar.record.books.ledger;

import a2g.sidecar.record.books.file.Sums;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The running sums: by game for the meters, and by minute, by table and in all for the limits. */
final class Totals {
    private static final long MINUTE = Duration.ofMinutes(1).toMillis();
    private static final long DAY = Duration.ofDays(1).toMinutes();

    final Sums<String> byTable;
    private final JdbcClient sql;
    private final Map<String, BookedRound.Figures> byGame = new HashMap<>();
    private final Set<String> changedGames = new HashSet<>();

    /** By the minute of the server's clock: all losses, and those from before the books began. */
    private final Sums<Long> losses;

    private final Sums<Long> lossesBeforeBooks;
    private final long lossSince;
    private long firstRowSince;
    private BigDecimal totalLoss = BigDecimal.ZERO;

    /**
     * The total loss is that of the rounds that ended from {@code lossSince} on. Our clock may be set back, so it also
     * has every round from {@code firstRowSince} on.
     */
    Totals(JdbcClient sql, long lossSince, long firstRowSince) {
        this.sql = sql;
        this.lossSince = lossSince;
        this.firstRowSince = firstRowSince;
        byTable = new Sums<>(sql, "table_losses", String.class);
        losses = new Sums<>(sql, "losses", Long.class);
        lossesBeforeBooks = new Sums<>(sql, "earlier_losses", Long.class);
        sql.sql("SELECT game, net, staked, rake FROM totals").query(row -> {
            byGame.put(row.getString(1), new BookedRound.Figures(amount(row, 2), amount(row, 3), amount(row, 4)));
        });
        if (lossSince == Long.MIN_VALUE) {
            byGame.values().forEach(figures -> totalLoss = totalLoss.subtract(figures.net()));
        } else {
            sql.sql(
                            "SELECT net FROM rounds WHERE booked = 1 AND (ended_at >= ? OR (row >= ? AND (state <> 'unmatched' OR server_end >= ?)))")
                    .params(lossSince, firstRowSince, lossSince)
                    .query(row -> {
                        totalLoss = totalLoss.subtract(amount(row, 1));
                    });
        }
    }

    void firstRowSince(long row) {
        firstRowSince = row;
    }

    void add(BookedRound round, BookedRound.Figures change) {
        if (round.state == BookedRound.State.OPEN || (round.counted == null && !round.isBooked())) {
            return;
        }
        BigDecimal loss = change.net().negate();
        byGame.merge(round.gameType, change, BookedRound.Figures::plus);
        changedGames.add(round.gameType);
        losses.add(round.serverEnd / MINUTE, loss);
        // A charge may have come out of the wallet, and left the seat's chips as they were.
        if (!round.id.startsWith(BookedRound.CHARGE)) {
            byTable.add(round.tableId, loss);
        }
        boolean isLater = round.row >= firstRowSince
                && (round.state != BookedRound.State.UNMATCHED || round.serverEnd >= lossSince);
        totalLoss = round.endedAt >= lossSince || isLater ? totalLoss.add(loss) : totalLoss;
    }

    /** The day's loss has this already, though the round's net is only now to have it. */
    void uncountForTheDay(BookedRound round, BigDecimal loss) {
        losses.add(round.serverEnd / MINUTE, loss.negate());
    }

    /** It counts only towards the day's loss. */
    void addBeforeBooks(long serverMillis, BigDecimal loss) {
        losses.add(serverMillis / MINUTE, loss);
        lossesBeforeBooks.add(serverMillis / MINUTE, loss);
    }

    Map<String, BookedRound.Figures> byGame() {
        return Map.copyOf(byGame);
    }

    BigDecimal totalLoss() {
        return totalLoss;
    }

    BigDecimal dailyLoss(long serverMillis) {
        return lastDay(losses, serverMillis);
    }

    BigDecimal dailyLossBeforeBooks(long serverMillis) {
        return lastDay(lossesBeforeBooks, serverMillis);
    }

    /** The parts of {@link #dailyLoss}, by when each stops counting. */
    SortedMap<Long, BigDecimal> ageing(long serverMillis) {
        long oldest = serverMillis / MINUTE - DAY;
        SortedMap<Long, BigDecimal> parts = new TreeMap<>();
        losses.view().tailMap(oldest).forEach((minute, loss) -> {
            if (minute > oldest || loss.signum() > 0) {
                parts.merge((minute + DAY + (loss.signum() > 0 ? 1 : 0)) * MINUTE, loss, BigDecimal::add);
            }
        });
        return parts;
    }

    void forgetBefore(long serverMillis) {
        losses.remove(losses.view().headMap(serverMillis / MINUTE).keySet());
        lossesBeforeBooks.remove(
                lossesBeforeBooks.view().headMap(serverMillis / MINUTE).keySet());
    }

    void save() {
        for (String game : changedGames) {
            BookedRound.Figures sums = Objects.requireNonNull(byGame.get(game));
            sql.sql("INSERT OR REPLACE INTO totals VALUES (?, ?, ?, ?)")
                    .params(
                            game,
                            sums.net().toPlainString(),
                            sums.staked().toPlainString(),
                            sums.rake().toPlainString())
                    .update();
        }
        changedGames.clear();
        Stream.of(byTable, losses, lossesBeforeBooks).forEach(Sums::save);
    }

    /** In the minute that is leaving the 24 hours, a loss still counts and a win no longer does. */
    private static BigDecimal lastDay(Sums<Long> byMinute, long serverMillis) {
        long oldest = serverMillis / MINUTE - DAY;
        return byMinute.view().tailMap(oldest, false).values().stream()
                .reduce(byMinute.view().getOrDefault(oldest, BigDecimal.ZERO).max(BigDecimal.ZERO), BigDecimal::add);
    }

    private static BigDecimal amount(ResultSet row, int column) throws SQLException {
        return new BigDecimal(row.getString(column));
    }
}
