package a2g.sidecar.api.web;

import a2g.sidecar.support.json.Json;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;

/** Rounds as CSV that a spreadsheet may open. */
final class RoundsCsv {
    private static final List<String> COLUMNS = List.of(
            "roundId",
            "tableId",
            "gameType",
            "agent",
            "state",
            "startedAt",
            "endedAt",
            "staked",
            "net",
            "rake",
            "netSource");
    /** A spreadsheet may also split cells at a semicolon, a tab or a line break. */
    private static final Pattern FORMULA =
            Pattern.compile("(^|[;\\t\\r\\n])(?=[\\s\\h\"]*[=+@\\uFF1D\\uFF0B\\uFF0D\\uFF20-])");

    private static final CsvMapper MAPPER = CsvMapper.builder()
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .build();
    private static final CsvSchema SCHEMA =
            CsvSchema.builder().addColumns(COLUMNS, CsvSchema.ColumnType.STRING).build();

    private RoundsCsv() {}

    static byte[] header() {
        return MAPPER.writer(SCHEMA.withHeader()).writeValueAsBytes(List.of());
    }

    static byte[] rows(List<JsonNode> rounds) {
        return MAPPER.writer(SCHEMA)
                .writeValueAsBytes(
                        rounds.stream().map(RoundsCsv::withoutFormulas).toList());
    }

    /** An apostrophe makes a spreadsheet show the cell as text. Numbers stay numbers. */
    private static JsonNode withoutFormulas(JsonNode round) {
        ObjectNode row = Json.object();
        round.forEachEntry((name, cell) -> row.set(
                name,
                cell.isString()
                        ? StringNode.valueOf(FORMULA.matcher(cell.stringValue()).replaceAll("$1'"))
                        : cell));
        return row;
    }
}
