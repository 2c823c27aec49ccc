package a2g.sidecar.record.books.ledger;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * The books as their one writer sees them. Changed rounds gather in memory, and {@link #commit} writes them with the
 * totals and with how far the history and the transactions have been read, so that a crash books nothing twice.
 */
final class Store implements AutoCloseable {
    private static final String CLOSED_UP_TO = "rows closed up to";

    final JdbcClient sql;
    final Totals totals;

    private final SingleConnectionDataSource source;
    private final JdbcTemplate jdbc;
    private final Map<String, String> facts = new HashMap<>();
    private final Set<String> changedFacts = new HashSet<>();
    private final Map<String, BookedRound> changed = new LinkedHashMap<>();
    private final List<BookedRound> news = new ArrayList<>();
    private final long lossSince;
    private long lastRow;
    private long lastSavedRow;
    private boolean endedRoundChanged;

    /** {@code lossSince} is the moment from which the total loss is counted. */
    Store(SingleConnectionDataSource source, long lossSince) {
        this.source = source;
        this.jdbc = new JdbcTemplate(source);
        this.sql = JdbcClient.create(jdbc);
        sql.sql("SELECT name, value FROM facts").query(row -> {
            facts.put(row.getString(1), row.getString(2));
        });
        lastRow = sql.sql("SELECT coalesce(max(row), 0) FROM rounds")
                .query(Long.class)
                .single();
        lastRow = Math.max(lastRow, number(CLOSED_UP_TO, 0));
        lastSavedRow = lastRow;
        this.lossSince = lossSince;
        totals = new Totals(sql, lossSince, number(firstRowFact(), Long.MAX_VALUE));
    }

    /** Our clock has shown this time, so no later round is from before it. */
    void reached(long millis) {
        if (lossSince != Long.MIN_VALUE && millis >= lossSince && fact(firstRowFact()) == null) {
            fact(firstRowFact(), lastRow + 1);
            totals.firstRowSince(lastRow + 1);
        }
    }

    private String firstRowFact() {
        return "first row since " + lossSince;
    }

    @Nullable
    String fact(String name) {
        return facts.get(name);
    }

    long number(String name, long otherwise) {
        String value = facts.get(name);
        return value == null ? otherwise : Long.parseLong(value);
    }

    void fact(String name, @Nullable Object value) {
        String text = value == null ? null : value.toString();
        if (!Objects.equals(text == null ? facts.remove(name) : facts.put(name, text), text)) {
            changedFacts.add(name);
        }
    }

    void forgetFacts(String prefix) {
        List.copyOf(facts.keySet()).stream()
                .filter(name -> name.startsWith(prefix))
                .forEach(name -> fact(name, null));
    }

    /**
     * The house that dealt the rounds so far is gone, with its transactions. Those rounds stay in every list and total,
     * but {@link #select} no longer sees them, so nothing of the next house can change them.
     */
    void closeRounds() {
        flush();
        fact(CLOSED_UP_TO, lastRow);
        jdbc.update("DELETE FROM transactions");
        jdbc.update("DELETE FROM rounds WHERE wait > 0 AND NOT booked");
        jdbc.update("UPDATE rounds SET wait = 0 WHERE wait > 0");
    }

    void changed(BookedRound round) {
        if (round.row == 0) {
            round.row = ++lastRow;
        }
        changed.put(round.id, round);
        endedRoundChanged |= round.state != BookedRound.State.OPEN;
    }

    /** Since the last commit, a round has ended or an ended one has changed. */
    boolean endedRoundChanged() {
        return endedRoundChanged;
    }

    @Nullable
    BookedRound byId(String roundId) {
        BookedRound unsaved = changed.get(roundId);
        return unsaved != null
                ? unsaved
                : select("round_id = ?", roundId).stream().findAny().orElse(null);
    }

    @Nullable
    BookedRound byRow(long row) {
        flush();
        return select("row = ?", row).stream().findAny().orElse(null);
    }

    /** The condition sees the rows as they were last written; a round that has changed since is given as it is now. */
    List<BookedRound> select(String condition, Object... values) {
        // The plus keeps SQLite from searching by row in place of the condition's index.
        String query = RoundRows.SELECT + "WHERE +row > " + number(CLOSED_UP_TO, 0) + " AND " + condition;
        return sql.sql(query).params(values).query(RoundRows::read).list().stream()
                .map(round -> changed.getOrDefault(round.id, round))
                .toList();
    }

    /** Writes the changed rounds, so that conditions see them. */
    void flush() {
        List<BookedRound> rounds = changed.values().stream().distinct().toList();
        Set<BookedRound> mayKeepKeys = new HashSet<>();
        for (BookedRound round : rounds) {
            BookedRound.Figures before = round.counted;
            BookedRound.Figures now = round.figures();
            totals.add(
                    round,
                    Objects.requireNonNullElse(now, BookedRound.Figures.NONE)
                            .plus(Objects.requireNonNullElse(before, BookedRound.Figures.NONE)
                                    .negate()));
            round.counted = now;
            boolean isNews = before == null ? now != null : before.net().compareTo(round.net()) != 0;
            if (!isNews && round.row <= lastSavedRow) {
                mayKeepKeys.add(round);
            }
            if (isNews && round.state != BookedRound.State.UNMATCHED) {
                news.add(round);
            }
        }
        RoundRows.save(jdbc, rounds, mayKeepKeys::contains);
        lastSavedRow = lastRow;
        changed.clear();
    }

    /** Gives the rounds that have ended, or whose net has changed. */
    List<BookedRound> commit() throws SQLException {
        flush();
        totals.save();
        for (String name : changedFacts) {
            if (facts.containsKey(name)) {
                sql.sql("INSERT OR REPLACE INTO facts VALUES (?, ?)")
                        .params(name, facts.get(name))
                        .update();
            } else {
                sql.sql("DELETE FROM facts WHERE name = ?").param(name).update();
            }
        }
        changedFacts.clear();
        source.getConnection().commit();
        endedRoundChanged = false;
        List<BookedRound> told = List.copyOf(news);
        news.clear();
        return told;
    }

    /** What was not committed is dropped. */
    @Override
    public void close() {
        source.destroy();
    }
}
