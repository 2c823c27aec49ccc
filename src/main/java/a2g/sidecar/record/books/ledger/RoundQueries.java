package a2g.sidecar.record.books.ledger;

import a2g.sidecar.record.books.file.Steps;
import a2g.sidecar.record.books.report.RoundFilter;
import a2g.sidecar.record.books.report.RoundOrder;
import a2g.sidecar.record.history.HistoryLines;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads rounds from the file, and their steps from the history. It may run on any thread that can wait for the disk. */
public record RoundQueries(JdbcClient sql, HistoryLines history) {
    /** Beyond this, the steps in the middle are left out. */
    static final int MAX_STEP_BYTES = 1 << 20;

    public ObjectNode page(RoundFilter filter, RoundOrder order, int limit, @Nullable String before) {
        List<Object> values = new ArrayList<>();
        String condition = filter.condition(values) + " AND state <> 'unmatched'";
        String select = RoundRows.SELECT;
        if (before != null) {
            condition += order.after(before, values);
            select += order.indexedBy();
        }
        List<BookedRound> found = sql.sql(select + "WHERE " + condition + order.orderBy() + " LIMIT " + (limit + 1))
                .params(values)
                .query((row, number) -> withoutSteps(RoundRows.read(row, number)))
                .list();
        BookedRound last = found.size() > limit && limit > 0 ? found.get(limit - 1) : null;
        ObjectNode page = Json.object();
        page.putArray("rounds")
                .addAll(found.stream().limit(limit).map(BookedRound::view).toList());
        return page.put("next", last == null ? null : order.cursor(last.endedAt, last.net(), last.row));
    }

    public ObjectNode round(String roundId) throws IOException {
        BookedRound round = sql.sql(RoundRows.SELECT
                        + "WHERE round_id = ? AND state <> 'unmatched' AND (booked = 1 OR state = 'open')")
                .param(roundId)
                .query(RoundRows::read)
                .optional()
                .orElseThrow(() -> new Problem(
                        Code.ROUND_NOT_FOUND,
                        "No round has the id '%s', or we did not play it. GET /v1/rounds lists them."
                                .formatted(Text.oneLine(roundId))));
        Deque<JsonNode> first = new ArrayDeque<>();
        Deque<JsonNode> latest = new ArrayDeque<>();
        Steps steps = round.steps;
        int gone = 0;
        String wallet = null;
        try (HistoryLines.Lookup lookup = history.lookup()) {
            // From both ends, so that what the bound leaves out is the middle.
            for (int taken = 0, bytes = 0; taken < steps.count() && bytes < MAX_STEP_BYTES; taken++) {
                boolean fromEnd = taken % 2 == 0;
                JsonNode entry = lookup.entryAt(steps.position(fromEnd ? steps.count() - 1 - taken / 2 : taken / 2));
                if (entry instanceof ObjectNode step && round.hasStep(step)) {
                    wallet = Json.string(step.get("wallet"));
                    byte[] encoded = Json.bytes(step.put("roundId", roundId).without(List.of("v", "wallet", "server")));
                    bytes += encoded.length;
                    (fromEnd ? latest : first).add(Json.encoded(encoded));
                } else {
                    gone++;
                }
            }
        }
        ObjectNode view = round.view().put("walletAddress", wallet);
        if (gone > 0 && round.state != BookedRound.State.OPEN) {
            return view.putNull("steps");
        }
        latest.descendingIterator().forEachRemaining(first::add);
        view.putArray("steps").addAll(first);
        return view.put("stepsOmitted", steps.omitted() + steps.count() - first.size());
    }

    private static BookedRound withoutSteps(BookedRound round) {
        round.steps = new Steps();
        return round;
    }
}
