package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.assertRefused;
import static a2g.sidecar.testing.Jsons.json;
import static a2g.sidecar.testing.Jsons.quoted;
import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.gamespec.tools.Provider;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.testing.Jsons;
import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.ProviderRules;
import a2g.sidecar.testing.RunningSidecar.Response;
import a2g.sidecar.testing.Stage;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpSyncClient;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.aggregator.ArgumentsAccessor;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The MCP tools, called as JSON-RPC over HTTP. */
class McpTest {
    private static final String LIST = quoted("{'jsonrpc':'2.0','id':1,'method':'tools/list'}");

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
                "read_rules, \"{'gameType':'kite-duel','schemas':true}\", /v1/games/kite-duel",
                "list_tables, {'gameType':'kite-duel'}, /v1/lobby?gameType=kite-duel"
            })
    void aToolGivesWhatItsRestTwinGives(String name, String arguments, String path) {
        STAGE.table();

        assertThat(Json.text(tool(false, name, arguments)))
                .isEqualTo(STAGE.sidecar.get(path).text());
    }

    @Test
    void everyToolHasASchemaThatGoogleAndAnthropicTake() {
        assertThat(schemasAt("/mcp")).hasSize(12).allSatisfy(schema -> {
            ProviderRules.assertGoogleGenaiConverts(schema);
            ProviderRules.assertTakes(Provider.ANTHROPIC, schema);
        });
    }

    @Test
    void onlyWhatAToolNeedsIsRequired() {
        assertThat(schemasAt("/mcp").stream()
                        .flatMap(schema -> schema.path("required").valueStream()))
                .extracting(JsonNode::stringValue)
                .containsOnly("gameType", "tableId", "decisionId", "action", "roundId")
                .hasSize(7);
    }

    @Test
    void aHostCanAskForTheSchemasOfOpenAisStrictMode() {
        assertThat(schemasAt("/mcp?for=openai"))
                .hasSize(12)
                .allSatisfy(schema -> ProviderRules.assertTakes(Provider.OPENAI, schema));
        assertThat(schemasAt("/mcp?for=gemini")).isEqualTo(schemasAt("/mcp"));
        assertRefused(STAGE.sidecar.post("/mcp?for=nobody", LIST), 400, "MALFORMED_REQUEST");
    }

    @Test
    void nullStandsForEveryOptionalArgument() {
        KiteTable table = STAGE.table();
        tool(false, "read_rules", "{'gameType':'kite-duel','schemas':null}");
        tool(false, "list_tables", "{'gameType':null}");
        tool(false, "get_events", "{'after':null}");
        tool(false, "get_report", "{'gameType':null,'agent':null,'from':null,'to':null,'by':null}");
        tool(false, "join_table", "{'tableId':'%s','buyIn':25,'agent':null}", table.id());
        JsonNode id = table.turn().get("decisionId");
        tool(false, "wait_for_decision", "{'wait':null,'tableId':null}");
        tool(false, "act", "{'decisionId':%s,'action':{'action':'dive'},'idempotencyKey':null,'note':null}", id);
        tool(false, "pass", "{'decisionId':%s,'note':null}", table.turn().get("decisionId"));

        table.assertServerGot("{'action':'dive'}", "{'action':'land'}");
    }

    @Test
    void theRulesHaveNoSchemasUnlessAsked() {
        JsonNode rules = tool(false, "read_rules", "{'gameType':'kite-duel'}");

        assertThat(rules.propertyNames()).contains("prices").doesNotContain("schemas");
        assertThat(rules.get("sections").propertyNames())
                .contains("Actions")
                .noneMatch(name -> name.contains("Schema"));
        assertHas(tool(true, "read_rules", "{'gameType':'kite-duel','schemas':[]}"), "{'code':'MALFORMED_REQUEST'}");
    }

    @Test
    void aDecisionComesWithItsRoundSoFar() {
        KiteTable table = STAGE.seat();
        tool(
                false,
                "act",
                "{'decisionId':%s,'action':{'action':'dive'}}",
                table.turn().get("decisionId"));
        table.turn();

        JsonNode decision = tool(false, "wait_for_decision", "{'tableId':'%s'}", table.id());

        assertThat(decision.at("/round/roundId")).isEqualTo(decision.get("roundId"));
        assertThat(decision.at("/round/steps").findValues("action")).contains(json("{'action':'dive'}"));
    }

    @ParameterizedTest
    @CsvSource({
        "2024-11-05, 2024-11-05",
        "2025-03-26, 2025-03-26",
        "2025-06-18, 2025-06-18",
        "2025-11-25, 2025-11-25",
        "2099-01-01, 2025-11-25"
    })
    void aHandshakeIsAnsweredInItsOwnRevision(String asked, String answered) {
        JsonNode hello =
                json("{'protocolVersion':'%s','capabilities':{},'clientInfo':{'name':'a','version':'1'}}", asked);

        assertThat(text(rpc("initialize", hello), "/result/protocolVersion")).isEqualTo(answered);
    }

    @Test
    void theOfficialClientPlaysInTheRevisionWithNoHandshake() {
        KiteTable table = STAGE.seat();
        McpSyncClient client = McpClient.sync(HttpClientMcpTransport.builder(STAGE.sidecar.uri("/mcp"))
                        .build())
                .clientInfo(McpSchema.Implementation.builder("test", "1").build())
                .build();
        Map<String, Object> arguments =
                Map.of("decisionId", text(table.turn(), "/decisionId"), "action", Map.of("action", "dive"));

        assertThat(client.discover().supportedVersions()).contains("2026-07-28");
        assertThat(client.listTools().list().tools())
                .hasSize(rpc("tools/list", json("{}")).at("/result/tools").size());
        assertThat(client.tool("act").call().isError()).isTrue();
        assertThat(client.tool("act").arguments(arguments).call().isError()).isFalse();
        table.assertServerGot("{'action':'dive'}");
    }

    /** Each row is a body's revision, method and tool, the same three as headers, and the refusal. */
    @ParameterizedTest
    @CsvSource({
        "2026-07-28, tools/call, pass, 2026-07-28, tools/call, get_status, 400, -32020",
        "2026-07-28, tools/call, pass, 2026-07-28, tools/call, =?base64?!?=, 400, -32020",
        "2026-07-28, tools/call, pass, 2026-07-28, tools/list, pass, 400, -32020",
        "2026-07-28, tools/call, pass, 2025-11-25, tools/call, pass, 400, -32020",
        "2099-01-01, tools/call, pass, 2099-01-01, tools/call, pass, 400, -32022",
        "2026-07-28, tools/call, resume, 2026-07-28, tools/call, resume, 400, -32602",
        "2026-07-28, subscriptions/listen, pass, 2026-07-28, subscriptions/listen, pass, 404, -32601"
    })
    void aBadRequestWithNoHandshakeGetsItsStatusAndCode(ArgumentsAccessor row) {
        String request = quoted(
                "{'jsonrpc':'2.0','id':1,'method':'%s','params':{'name':'%s','_meta':{'%s':'%s','%s':{}}}}",
                row.get(1),
                row.get(2),
                McpSchema.MetaKeys.PROTOCOL_VERSION,
                row.get(0),
                McpSchema.MetaKeys.CLIENT_CAPABILITIES);

        Response reply = STAGE.sidecar.post(
                "/mcp",
                request,
                "MCP-Protocol-Version",
                row.getString(3),
                "Mcp-Method",
                row.getString(4),
                "Mcp-Name",
                row.getString(5));

        assertThat(reply.status()).isEqualTo(row.getInteger(6));
        assertThat(reply.json().at("/error/code").intValue()).isEqualTo(row.getInteger(7));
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
        tool(false, "wait_for_decision", "{'tableId':'','wait':0}");
    }

    @Test
    void aQuotedBuyInIsSentAsANumber() {
        KiteTable table = STAGE.table();

        assertHas(
                tool(true, "join_table", "{'tableId':'%s','buyIn':'all'}", table.id()), "{'code':'MALFORMED_REQUEST'}");
        tool(false, "join_table", "{'tableId':'%s','buyIn':'25.50'}", table.id());

        assertThat(STAGE.server.calls(table.room("join")).get(0).body()).isEqualTo("{\"buyIn\":25.50}");
    }

    @Test
    void aWindowTakesAnArrayOfBetsAsItIsOrAsAString() {
        KiteTable table = STAGE.seat();
        JsonNode id = table.window().get("decisionId");
        String bet = "{'action':'wager','colour':'teal','amount':1}";
        String bets = quoted("[" + bet + "," + bet + "]");

        tool(false, "act", "{'decisionId':%s,'action':%s}", id, bets);
        tool(false, "act", "%s", Json.text(Json.object().set("decisionId", id).put("action", bets)));

        table.assertServerGot(bet, bet, bet, bet);
    }

    @ParameterizedTest
    @CsvSource({"/mcp/, 2025-06-18, 200", "/mcp, 2024-11-05, 200", "/mcp, 1900-01-01, 400"})
    void aSlashIsLetBeAndAnUnknownRevisionIsRefused(String path, String revision, int status) {
        assertThat(STAGE.sidecar
                        .post(path, LIST, "MCP-Protocol-Version", revision)
                        .status())
                .isEqualTo(status);
    }

    @Test
    void aBadCallGetsANamedError() {
        assertThat(text(tool(true, "act", "{}"), "/detail")).contains("decisionId");
        assertThat(text(tool(true, "act", "{'decisionId':'x','action':'{dive'}"), "/detail"))
                .startsWith("action cannot be read");
        assertHas(tool(true, "join_table", "{'tableId':7}"), "{'code':'MALFORMED_REQUEST'}");
        assertThat(rpc("tools/call", json("{'name':'resume'}"))
                        .at("/error/code")
                        .intValue())
                .isEqualTo(-32602);
        assertThat(rpc("kites/fly", json("{}")).at("/error/code").intValue()).isEqualTo(-32601);
        assertRefused(STAGE.sidecar.post("/mcp", "[]"), 400, "MALFORMED_REQUEST");
    }

    private static List<JsonNode> schemasAt(String path) {
        return STAGE.sidecar.post(path, LIST).json().findValues("inputSchema");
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
