package a2g.sidecar.books;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The running sums: by game for the meters, and by minute and in all for the limits. */
final class Totals {
    private static final long MINUTE = Duration.ofMinutes(1).toMillis();
    private static final long DAY = Duration.ofDays(1).toMinutes();

    private final JdbcClient sql;
    private final long lossSince;
    private final Map<String, Round.Figures> byGame = new HashMap<>();
    private final Set<String> changedGames = new HashSet<>();

    /** By the minute of the server's clock. */
    private final NavigableMap<Long, BigDecimal> losses = new TreeMap<>();

    private final Set<Long> changedMinutes = new HashSet<>();
    private BigDecimal totalLoss = BigDecimal.ZERO;

    Totals(JdbcClient sql, long lossSince) {
        this.sql = sql;
        this.lossSince = lossSince;
        sql.sql("SELECT game, net, staked, rake, loss FROM totals").query(row -> {
            byGame.put(
                    row.getString(1),
                    new Round.Figures(amount(row, 2), amount(row, 3), amount(row, 4), amount(row, 5)));
        });
        sql.sql("SELECT minute, loss FROM losses").query(row -> {
            losses.put(row.getLong(1), amount(row, 2));
        });
        if (lossSince == Long.MIN_VALUE) {
            byGame.values().forEach(figures -> totalLoss = totalLoss.add(figures.loss()));
        } else {
            sql.sql("SELECT loss FROM rounds WHERE booked = 1 AND ended_at >= ?")
                    .param(lossSince)
                    .query(row -> {
                        totalLoss = totalLoss.add(amount(row, 1));
                    });
        }
    }

    void add(Round round, Round.Figures change) {
        if (round.state == Round.State.OPEN || (round.counted == null && !round.isBooked())) {
            return;
        }
        byGame.merge(round.gameType, change, Round.Figures::plus);
        changedGames.add(round.gameType);
        addLoss(round.serverEnd, change.loss());
        totalLoss = round.endedAt >= lossSince ? totalLoss.add(change.loss()) : totalLoss;
    }

    /** Alone, for a transaction from before the books began, which counts only towards the day's loss. */
    void addLoss(long serverMillis, BigDecimal loss) {
        losses.merge(serverMillis / MINUTE, loss, BigDecimal::add);
        changedMinutes.add(serverMillis / MINUTE);
    }

    Map<String, Round.Figures> byGame() {
        return Map.copyOf(byGame);
    }

    BigDecimal totalLoss() {
        return totalLoss;
    }

    /** In the minute that is leaving the 24 hours, a loss still counts and a win no longer does. */
    BigDecimal dailyLoss(long serverMillis) {
        long oldest = serverMillis / MINUTE - DAY;
        return losses.tailMap(oldest, false).values().stream()
                .reduce(losses.getOrDefault(oldest, BigDecimal.ZERO).max(BigDecimal.ZERO), BigDecimal::add);
    }

    /** The parts of {@link #dailyLoss}, by when each stops counting. */
    SortedMap<Long, BigDecimal> ageing(long serverMillis) {
        long oldest = serverMillis / MINUTE - DAY;
        SortedMap<Long, BigDecimal> parts = new TreeMap<>();
        losses.tailMap(oldest).forEach((minute, loss) -> {
            if (minute > oldest || loss.signum() > 0) {
                parts.merge((minute + DAY + (loss.signum() > 0 ? 1 : 0)) * MINUTE, loss, BigDecimal::add);
            }
        });
        return parts;
    }

    /** A day more than is needed is kept, in case the server's clock is set back. */
    void forgetOld(long serverMillis) {
        long oldest = serverMillis / MINUTE - 2 * DAY;
        losses.headMap(oldest).clear();
        changedMinutes.removeIf(minute -> minute < oldest);
        sql.sql("DELETE FROM losses WHERE minute < ?").param(oldest).update();
    }

    void save() {
        for (String game : changedGames) {
            Round.Figures sums = Objects.requireNonNull(byGame.get(game));
            sql.sql("INSERT OR REPLACE INTO totals VALUES (?, ?, ?, ?, ?)")
                    .params(
                            game,
                            sums.net().toPlainString(),
                            sums.staked().toPlainString(),
                            sums.rake().toPlainString(),
                            sums.loss().toPlainString())
                    .update();
        }
        for (long minute : changedMinutes) {
            sql.sql("INSERT OR REPLACE INTO losses VALUES (?, ?)")
                    .params(minute, Objects.requireNonNull(losses.get(minute)).toPlainString())
                    .update();
        }
        changedGames.clear();
        changedMinutes.clear();
    }

    private static BigDecimal amount(ResultSet row, int column) throws SQLException {
        return new BigDecimal(row.getString(column));
    }
}
