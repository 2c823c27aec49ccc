package a2g.sidecar.record.books.ledger;

import a2g.sidecar.protocol.wire.money.Outcome;
import a2g.sidecar.record.books.file.Steps;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** A {@link BookedRound} as a row of the table {@code rounds}, and back. */
final class RoundRows {
    static final String SELECT = "SELECT * FROM rounds ";

    private static final String SAVE = "INSERT OR REPLACE INTO rounds VALUES (?" + ", ?".repeat(24) + ")";

    /**
     * Takes the same values as {@link #SAVE}, and changes a row only if its keys in the indexes are as they were. SQLite then
     * leaves all indexes alone but {@code waiting}.
     */
    private static final String SAVE_IN_PLACE = """
            UPDATE rounds SET started_at = ?8, staked = ?10, rake = ?12, source = ?13, wait = ?14, had_decision = ?16,
                own_net = ?17, own_rake = ?18, own_exact = ?19, booked_gain = ?20, booked_rake = ?21, settled = ?22, steps = ?23,
                steps_omitted = ?24, acted = ?25
            WHERE row = ?1 AND round_id = ?2 AND table_id = ?3 AND game = ?4 AND agent IS ?5 AND state = ?6 AND booked = ?7
                AND ended_at = ?9 AND net = ?11 AND server_end = ?15""";

    private RoundRows() {}

    /** {@code mayKeepKeys} tells the rounds that are worth trying to save in place. */
    static void save(JdbcTemplate jdbc, List<BookedRound> rounds, Predicate<BookedRound> mayKeepKeys) {
        List<@Nullable Object[]> inPlace = new ArrayList<>();
        List<@Nullable Object[]> replaced = new ArrayList<>();
        rounds.forEach(round -> (mayKeepKeys.test(round) ? inPlace : replaced).add(values(round)));
        int[] changed = jdbc.batchUpdate(SAVE_IN_PLACE, inPlace);
        for (int i = 0; i < changed.length; i++) {
            if (changed[i] == 0) {
                replaced.add(inPlace.get(i));
            }
        }
        jdbc.batchUpdate(SAVE, replaced);
    }

    @SuppressWarnings("EnumOrdinal")
    static BookedRound read(ResultSet row, int number) throws SQLException {
        BookedRound round = new BookedRound(
                row.getString("round_id"), row.getString("table_id"), row.getString("game"), row.getLong("started_at"));
        round.row = row.getLong("row");
        round.agent = row.getString("agent");
        round.state = BookedRound.State.valueOf(row.getString("state").toUpperCase(Locale.ROOT));
        round.endedAt = row.getLong("ended_at");
        round.staked = new BigDecimal(row.getString("staked"));
        round.wait = BookedRound.Wait.values()[row.getInt("wait")];
        round.serverEnd = row.getLong("server_end");
        round.hadDecision = row.getBoolean("had_decision");
        round.acted = row.getBoolean("acted");
        round.own = new Outcome(
                new BigDecimal(row.getString("own_net")),
                new BigDecimal(row.getString("own_rake")),
                row.getBoolean("own_exact"));
        round.bookedGain = amount(row.getString("booked_gain"));
        round.bookedRake = amount(row.getString("booked_rake"));
        round.settled = row.getBoolean("settled");
        round.steps =
                new Steps(Objects.requireNonNullElse(row.getBytes("steps"), new byte[0]), row.getInt("steps_omitted"));
        round.counted = row.getBoolean("booked")
                ? new BookedRound.Figures(
                        new BigDecimal(row.getString("net")), round.staked, new BigDecimal(row.getString("rake")))
                : null;
        return round;
    }

    private static @Nullable Object[] values(BookedRound round) {
        return new @Nullable Object[] {
            round.row,
            round.id,
            round.tableId,
            round.gameType,
            round.agent,
            round.state.label(),
            round.isBooked(),
            round.startedAt,
            round.endedAt,
            text(round.staked),
            text(round.net()),
            text(round.rake()),
            round.netSource(),
            round.wait.stored(),
            round.serverEnd,
            round.hadDecision,
            text(round.own.net()),
            text(round.own.rake()),
            round.own.exact(),
            text(round.bookedGain),
            text(round.bookedRake),
            round.settled,
            round.steps.bytes(),
            round.steps.omitted(),
            round.acted
        };
    }

    private static @Nullable String text(@Nullable BigDecimal amount) {
        return amount == null ? null : amount.toPlainString();
    }

    private static @Nullable BigDecimal amount(@Nullable String text) {
        return text == null ? null : new BigDecimal(text);
    }
}
