package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.assertRefused;
import static a2g.sidecar.testing.Jsons.json;
import static a2g.sidecar.testing.Jsons.quoted;
import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.testing.Jsons;
import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.Stage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The MCP tools, called as JSON-RPC over HTTP. */
class McpTest {
    @AutoClose
    private static final Stage STAGE = new Stage().ready();

    @Test
    void initializesAndListsNoToolThatLiftsAPauseOrALimit() {
        JsonNode hello = rpc(
                "initialize",
                json("{'protocolVersion':'2025-06-18','capabilities':{},'clientInfo':{'name':'test','version':'1'}}"));

        assertThat(text(hello, "/result/serverInfo/name")).isEqualTo("a2g-sidecar");
        assertThat(STAGE.sidecar
                        .post("/mcp", quoted("{'jsonrpc':'2.0','method':'notifications/initialized'}"))
                        .status())
                .isEqualTo(202);
        assertThat(rpc("tools/list", json("{}"))
                        .at("/result/tools")
                        .valueStream()
                        .map(tool -> text(tool, "/name")))
                .containsExactlyInAnyOrder(
                        "get_status",
                        "get_round",
                        "get_report",
                        "list_games",
                        "read_rules",
                        "list_tables",
                        "join_table",
                        "leave_table",
                        "wait_for_decision",
                        "act",
                        "pass",
                        "get_events");
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {
                "get_status, {}, /v1/status",
                "list_games, {}, /v1/games",
                "read_rules, {'gameType':'kite-duel'}, /v1/games/kite-duel",
                "list_tables, {'gameType':'kite-duel'}, /v1/lobby?gameType=kite-duel"
            })
    void aToolGivesWhatItsRestTwinGives(String name, String arguments, String path) {
        STAGE.table();

        assertThat(Json.text(tool(false, name, arguments)))
                .isEqualTo(STAGE.sidecar.get(path).text());
    }

    @Test
    void aRoundIsPlayedByToolsAlone() {
        KiteTable table = STAGE.table();
        String here = "{'tableId':'" + table.id() + "','wait':0}";
        String climb = "{'action':'climb','amount':5.000000000000000000010}";
        tool(false, "join_table", "{'tableId':'%s','buyIn':25}", table.id());
        assertHas(tool(false, "wait_for_decision", here), "{'decisionId':null}");
        JsonNode lastId = tool(false, "get_events", "{}").get("lastId");
        table.turn();

        JsonNode id = tool(false, "wait_for_decision", here).get("decisionId");
        assertHas(
                tool(true, "act", "{'decisionId':%s,'action':{'action':'climb','amount':51}}", id),
                "{'code':'INVALID_PARAMETERS'}");
        assertHas(tool(false, "act", "{'decisionId':%s,'action':%s}", id, quoted(climb)), "{'status':'sent'}");
        tool(false, "pass", "{'decisionId':%s}", table.turn().get("decisionId"));

        table.assertServerGot(climb, "{'action':'land'}");
        assertThat(tool(false, "get_events", "{'after':%s}", lastId).findValuesAsString("reason"))
                .containsExactly("answered", "passed", "answered");
        assertHas(tool(false, "leave_table", here), "{'status':'left'}");
        assertThat(STAGE.server.calls(table.room("join")).get(0).body()).isEqualTo("{\"buyIn\":25}");
    }

    @Test
    void whatHostsReallySendIsUnderstood() {
        KiteTable table = STAGE.seat();
        ObjectNode arguments =
                Json.object().set("decisionId", table.turn().get("decisionId")).put("action", "{\"action\":\"dive\"}");

        assertHas(tool(false, "act", "%s", Json.text(arguments)), "{'status':'sent'}");
        assertThat(tool(false, "list_tables", "{'gameType':'null'}").get("tables"))
                .isNotEmpty();
        assertHas(tool(false, "wait_for_decision", "{'tableId':'%s','wait':'0'}", table.id()), "{'decisionId':null}");
        assertHas(tool(true, "wait_for_decision", "{'tableId':'null'}"), "{'code':'TABLE_NOT_FOUND'}");
    }

    @ParameterizedTest
    @CsvSource({"/mcp/, 2025-06-18, 200", "/mcp, 2024-11-05, 200", "/mcp, 1900-01-01, 400"})
    void aSlashIsLetBeAndAnUnknownRevisionIsRefused(String path, String revision, int status) {
        String list = quoted("{'jsonrpc':'2.0','id':1,'method':'tools/list'}");

        assertThat(STAGE.sidecar
                        .post(path, list, "MCP-Protocol-Version", revision)
                        .status())
                .isEqualTo(status);
    }

    @Test
    void aBadCallGetsANamedError() {
        assertThat(text(tool(true, "act", "{}"), "/detail")).contains("decisionId");
        assertHas(tool(true, "join_table", "{'tableId':7}"), "{'code':'MALFORMED_REQUEST'}");
        assertThat(rpc("tools/call", json("{'name':'resume'}"))
                        .at("/error/code")
                        .intValue())
                .isEqualTo(-32602);
        assertThat(rpc("kites/fly", json("{}")).at("/error/code").intValue()).isEqualTo(-32601);
        assertRefused(STAGE.sidecar.post("/mcp", "[]"), 400, "MALFORMED_REQUEST");
    }

    private static JsonNode tool(boolean isError, String name, String arguments, Object... values) {
        JsonNode result = rpc("tools/call", json("{'name':'%s','arguments':%s}", name, quoted(arguments, values)))
                .get("result");
        assertHas(result, "{'isError':%s}", isError);
        return Jsons.parse(text(result, "/content/0/text"));
    }

    private static JsonNode rpc(String method, JsonNode params) {
        String request = quoted("{'jsonrpc':'2.0','id':7,'method':'%s','params':%s}", method, Json.text(params));
        JsonNode reply = STAGE.sidecar
                .post("/mcp", request, "Accept", "application/json, text/event-stream")
                .json();
        assertHas(reply, "{'id':7}");
        return reply;
    }
}
