package a2g.sidecar.record.books.report;

import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The order of a list of rounds. A net is read as floating point only to rank it. */
public enum RoundOrder {
    NEWEST("ended_at", "DESC", "<"),
    WIN("CAST(net AS REAL)", "DESC", "<"),
    LOSS("CAST(net AS REAL)", "ASC", ">");

    private final String key;
    private final String direction;
    private final String follows;

    RoundOrder(String key, String direction, String follows) {
        this.key = key;
        this.direction = direction;
        this.follows = follows;
    }

    public static RoundOrder named(@Nullable String name) {
        return switch (Objects.requireNonNullElse(name, "newest")) {
            case "newest" -> NEWEST;
            case "win" -> WIN;
            case "loss" -> LOSS;
            default -> throw new Problem(Code.MALFORMED_REQUEST, "sort must be newest, win or loss.");
        };
    }

    /** For the pages after the first. By a filter's index, each would sort all of the filter's rounds again. */
    public String indexedBy() {
        return this == NEWEST ? "" : "INDEXED BY by_net ";
    }

    public String orderBy() {
        return " ORDER BY %s %s, row %s".formatted(key, direction, direction);
    }

    /** Where the page after this round starts. */
    public String cursor(long endedAt, BigDecimal net, long row) {
        return (this == NEWEST ? Long.toString(endedAt) : net.toPlainString()) + "-" + row;
    }

    /** An SQL condition for the rounds after a cursor. Its values are added to the list. */
    public String after(String cursor, List<Object> values) {
        if (!cursor.matches((this == NEWEST ? "\\d{1,18}" : "-?\\d+(\\.\\d+)?") + "-\\d{1,18}")) {
            throw new Problem(Code.MALFORMED_REQUEST, "before must be the next of an earlier page, as it was given.");
        }
        int dash = cursor.lastIndexOf('-');
        String value = cursor.substring(0, dash);
        values.addAll(List.of(value, value, Long.valueOf(cursor.substring(dash + 1))));
        return " AND %1$s %2$s= CAST(? AS %3$s) AND (%1$s %2$s CAST(? AS %3$s) OR row %2$s ?)"
                .formatted(key, follows, this == NEWEST ? "INTEGER" : "REAL");
    }
}
