package a2g.sidecar.record.books.report;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The sums of some rounds, taken in the order that they ended. Money is exact; only the standard error is not. */
public final class Report {
    static final int MAX_GROUPS = 10_000;

    private static final int MAX_POINTS = 256;
    /** What the curves of all groups share. */
    private static final int POINTS_FOR_GROUPS = 20_000;

    private static final int ROWS_BETWEEN_RESTS = 100;
    private static final MathContext SHOWN = new MathContext(12);

    private final Curve curve = new Curve();
    private long rounds;
    private long estimated;
    private BigDecimal staked = BigDecimal.ZERO;
    private BigDecimal net = BigDecimal.ZERO;
    private BigDecimal rake = BigDecimal.ZERO;
    private BigDecimal unmatched = BigDecimal.ZERO;
    private BigDecimal peak = BigDecimal.ZERO;
    private BigDecimal drawdown = BigDecimal.ZERO;
    private BigDecimal largestWin = BigDecimal.ZERO;
    private BigDecimal largestLoss = BigDecimal.ZERO;
    private double mean;
    private double squares;

    private record Row(BigDecimal staked, BigDecimal net, BigDecimal rake, boolean isRound, boolean estimated) {}

    /** {@code rest} is run now and then, to let other work have the core. */
    public static ObjectNode of(
            JdbcClient sql, RoundFilter filter, @Nullable String by, boolean withCurves, Runnable rest) {
        List<Object> values = new ArrayList<>();
        String query =
                "SELECT staked, net, rake, state <> 'unmatched', source = 'estimate', %s, ended_at FROM rounds WHERE %s ORDER BY ended_at, row"
                        .formatted(key(by), filter.condition(values));
        Report all = new Report();
        Map<@Nullable String, Report> groups = new TreeMap<>(Comparator.nullsFirst(Comparator.<String>naturalOrder()));
        sql.sql(query).params(values).query(found -> {
            Row row = new Row(
                    new BigDecimal(found.getString(1)),
                    new BigDecimal(found.getString(2)),
                    new BigDecimal(found.getString(3)),
                    found.getBoolean(4),
                    found.getBoolean(5));
            all.add(row);
            if (found.getRow() % ROWS_BETWEEN_RESTS == 0) {
                rest.run();
            }
            if (withCurves) {
                all.curve.add(new Curve.Point(all.rounds, found.getLong(7), all.net), MAX_POINTS);
            }
            if (by != null) {
                Report group = groups.computeIfAbsent(found.getString(6), key -> new Report());
                group.add(row);
                if (withCurves) {
                    int most = Math.max(2, Math.min(MAX_POINTS, POINTS_FOR_GROUPS / groups.size()));
                    group.curve.add(new Curve.Point(all.rounds, found.getLong(7), group.net), most);
                }
            }
            if (groups.size() > MAX_GROUPS) {
                throw new Problem(
                        Code.MALFORMED_REQUEST,
                        "by=%s gives over %d groups. Narrow the report with from and to.".formatted(by, MAX_GROUPS));
            }
        });
        ObjectNode view = all.view(withCurves);
        if (by != null) {
            ArrayNode listed = view.putArray("groups");
            groups.forEach((key, group) -> listed.addObject().put("key", key).setAll(group.view(withCurves)));
        }
        return view;
    }

    /** The SQL that gives a round's group. */
    public static String key(@Nullable String by) {
        return switch (Objects.requireNonNullElse(by, "")) {
            case "" -> "NULL";
            case "game" -> "nullif(game, '')";
            case "agent" -> "agent";
            case "table" -> "nullif(table_id, '')";
            case "hour" -> "strftime('%Y-%m-%dT%H:00:00Z', ended_at / 1000, 'unixepoch')";
            case "day" -> "date(ended_at / 1000, 'unixepoch')";
            default -> throw new Problem(Code.MALFORMED_REQUEST, "by must be game, agent, table, hour or day.");
        };
    }

    private void add(Row row) {
        staked = staked.add(row.staked);
        net = net.add(row.net);
        rake = rake.add(row.rake);
        peak = peak.max(net);
        drawdown = drawdown.max(peak.subtract(net));
        if (!row.isRound) {
            unmatched = unmatched.add(row.net);
            return;
        }
        rounds++;
        largestWin = largestWin.max(row.net);
        largestLoss = largestLoss.max(row.net.negate());
        estimated += row.estimated ? 1 : 0;
        // Welford's way, which loses no precision to a large mean.
        double value = row.net.doubleValue();
        double step = value - mean;
        mean += step / rounds;
        squares += step * (value - mean);
    }

    private ObjectNode view(boolean withCurve) {
        return withCurve ? sums().set("curve", curve.view()) : sums();
    }

    private ObjectNode sums() {
        double error = Math.sqrt(squares / (rounds - 1) / rounds);
        return Json.object()
                .put("rounds", rounds)
                .put("staked", staked.stripTrailingZeros())
                .put("net", net.stripTrailingZeros())
                .put("rake", rake.stripTrailingZeros())
                .put(
                        "netPerRound",
                        rounds == 0
                                ? null
                                : net.divide(BigDecimal.valueOf(rounds), MathContext.DECIMAL64)
                                        .stripTrailingZeros())
                .put(
                        "standardError",
                        rounds < 2 || !Double.isFinite(error)
                                ? null
                                : new BigDecimal(error, SHOWN).stripTrailingZeros())
                .put("maxDrawdown", drawdown.stripTrailingZeros())
                .put("largestWin", largestWin.stripTrailingZeros())
                .put("largestLoss", largestLoss.stripTrailingZeros())
                .put("estimatedRounds", estimated)
                .put("unmatchedNet", unmatched.stripTrailingZeros());
    }
}
