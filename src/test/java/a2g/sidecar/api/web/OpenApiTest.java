package a2g.sidecar.api.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import a2g.sidecar.api.web.DocumentedCalls.Request;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.app.boot.SidecarApplication;
import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.house.PracticeHouse;
import a2g.sidecar.support.config.SidecarProperties.Practice;
import a2g.sidecar.support.config.SidecarProperties.Practice.Pace;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;
import org.web3j.crypto.ECKeyPair;
import org.web3j.crypto.Sign;
import tools.jackson.databind.JsonNode;

/** One visit to every documented route of a real sidecar, which plays at the practice house. */
class OpenApiTest {
    private static final String API_TOKEN = "token-of-the-agent-0123456789";
    private static final String OWNER_TOKEN = "token-of-the-owner-0123456789";
    private static final ECKeyPair KEY = ECKeyPair.create(BigInteger.ONE);
    private static final String ADDRESS = "0x7E5F4552091A69125d5DfCb7b8C2659029395Bdf";
    private static final Practice HOUSE =
            new Practice("127.0.0.1", 0, 7L, Pace.FAST, BigDecimal.valueOf(10_000), null, null);

    private final OpenApiDocument document = new OpenApiDocument();
    private DocumentedCalls api;

    @Test
    @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void realRepliesAndEventsAreAsDocumented(@TempDir Path state) {
        try (PracticeHouse house = PracticeHouse.start(HOUSE, GameCatalog.builtIn());
                ConfigurableApplicationContext sidecar = start(house, state)) {
            String port = sidecar.getEnvironment().getProperty("local.server.port");
            api = new DocumentedCalls(document, "http://127.0.0.1:" + port, API_TOKEN);
            signIn();
            String beforePlay =
                    api.to("GET /v1/events/poll").expect(200).path("lastId").asString();
            lookAround();
            playATurn();
            betInAWindow();
            playInTheArena();
            stopAndStart();
            useTheOtherFaces();
            readThePast(beforePlay);
        }
        assertThat(api.succeeded).isEqualTo(document.routes());
        // The house breaks no rule, so it causes no violation.
        assertThat(document.knownValues("Event/properties/name"))
                .filteredOn(name -> !api.eventsSeen.contains(name))
                .containsExactly("violation");
    }

    private static ConfigurableApplicationContext start(PracticeHouse house, Path state) {
        return SidecarApplication.run(
                "--server.port=0",
                "--management.server.port=0",
                "--a2g.state.dir=" + state,
                "--a2g.server.url=" + house.url(),
                "--a2g.play-without-loss-limit=true",
                "--a2g.wallet.address=" + ADDRESS,
                "--a2g.api.token=" + API_TOKEN,
                "--a2g.owner.token=" + OWNER_TOKEN,
                "--a2g.shutdown.drain-timeout=200ms",
                "--a2g.limits.max-stake-per-round=300",
                "--a2g.limits.daily-loss=50000");
    }

    private void signIn() {
        awaitState("AWAITING_SIGNATURE");
        api.to("GET /v1/status").token("wrong").expectRefusal("UNAUTHORIZED");
        api.to("GET /v1/lobby").expectRefusal("NOT_CONNECTED");
        String message =
                api.to("GET /v1/auth/challenge").expect(200).path("message").asString();
        signature("another message").expectRefusal("INVALID_SIGNATURE");
        signature(message).expect(202);
        awaitState("READY");
        api.to("GET /v1/auth/challenge").expectRefusal("NO_CHALLENGE");
    }

    private void lookAround() {
        for (JsonNode listed : api.to("GET /v1/games").expect(200).path("games")) {
            String gameType = listed.path("gameType").asString();
            api.to("GET /v1/games/{gameType}").with("gameType", gameType).expect(200);
            api.to("GET /v1/games/{gameType}/spec").with("gameType", gameType).expect(200);
            api.to("POST /v1/games/{gameType}/tools")
                    .with("gameType", gameType)
                    .body("{'availableActions':[{'type':'place_bet'}]}")
                    .expect(200);
            api.to("GET /v1/lobby").with("gameType", gameType).expect(200);
        }
        rehearse();
        api.to("GET /v1/games/{gameType}").with("gameType", "chess").expectRefusal("GAME_NOT_FOUND");
        api.to("GET /v1/tables/{tableId}").with("tableId", "nowhere").expectRefusal("TABLE_NOT_FOUND");
        join("nowhere", 100).expectRefusal("TABLE_NOT_FOUND");
        api.to("GET /v1/decisions/next").with("wait", "0").expect(204);
        api.to("GET /v1/decisions/next").with("wait", "soon").expectRefusal("MALFORMED_REQUEST");
        api.to("GET /v1/wallet/balance").expect(200);
        api.to("GET /v1/wallet/config").expect(200);
    }

    private void rehearse() {
        JsonNode payload = api.to("POST /v1/rehearsal")
                .body("{'gameType':'european-roulette'}")
                .expect(200)
                .at("/examples/0/payload");
        String cases = """
                {'gameType':'european-roulette','cases':[
                  {'payload':%1$s,'answer':[{'action':'place_bet','betType':'red','amount':5}]},
                  {'payload':%1$s,'answer':{'action':'place_bet'}},
                  {'payload':{'availableActions':[]}}]}""".formatted(payload);
        JsonNode results =
                api.to("POST /v1/rehearsal/check").body(cases).expect(200).path("results");
        assertThat(results.at("/0/prices/0/price").asInt()).isEqualTo(5);
        assertThat(results.at("/1/refusal/code").asString()).isEqualTo("INVALID_PARAMETERS");
        assertThat(results.at("/2/stateErrors")).isNotEmpty();
        api.to("POST /v1/rehearsal/tools")
                .body("{'gameType':'blackjack','availableActions':[{'type':'hit'}]}")
                .expect(200);
        api.to("POST /v1/rehearsal").body("{'gameType':'chess'}").expectRefusal("GAME_NOT_FOUND");
        api.to("POST /v1/rehearsal").body("{'spec':'# Chess'}").expectRefusal("MALFORMED_REQUEST");
    }

    private void playATurn() {
        String tableId = createTable("texas-holdem");
        join(tableId, 301).expectRefusal("LIMIT_EXCEEDED");
        join(tableId, 200).expect(200);
        String turn = nextDecision(tableId);
        api.to("GET /v1/events").with("tableId", tableId).expectStreamUntil("decision");
        api.to("GET /v1/tables").expect(200);
        api.to("GET /v1/tables/{tableId}").with("tableId", tableId).expect(200);
        api.to("GET /v1/decisions").with("tableId", tableId).expect(200);
        JsonNode round =
                about(turn, "GET", "").with("include", "round").expect(200).path("round");
        api.to("GET /v1/rounds/{roundId}")
                .with("roundId", round.path("roundId").asString())
                .expect(200);
        api.to("GET /v1/rounds/{roundId}").with("roundId", "none").expectRefusal("ROUND_NOT_FOUND");
        about(turn, "GET", "/tools").expect(200);
        act(turn, "{'action':'dance'}").expectRefusal("ACTION_NOT_AVAILABLE");
        act(turn, "{'action':'fold','amount':1}").expectRefusal("INVALID_PARAMETERS");
        act(turn, "{'action':").expectRefusal("MALFORMED_REQUEST");
        act(turn, " ".repeat(Requests.MAX_BODY_BYTES + 1)).expectRefusal("REQUEST_TOO_LARGE");
        act("unknown", "{'action':'fold'}").expectRefusal("DECISION_NOT_FOUND");
        act(turn, "{'action':'fold'}").expect(202);
        about(turn, "GET", "/tools").expectRefusal("DECISION_CLOSED");
        about(nextDecision(tableId), "POST", "/pass").expect(202);
        api.to("POST /v1/tables/{tableId}/leave").with("tableId", tableId).expect(200);
    }

    private void betInAWindow() {
        String tableId = createTable("european-roulette");
        join(tableId, 100).expect(200);
        String window = nextDecision(tableId);
        // Only the house knows that 1 and 36 do not adjoin, so it is the one to refuse that bet.
        String bets = """
                [{'action':'place_bet','betType':'split','numbers':[1,36],'amount':1},
                 {'action':'place_bet','betType':'red','amount':2}]""";
        act(window, bets).with("Idempotency-Key", "first").expect(202);
        act(window, bets.replace(":2}", ":3}"))
                .with("Idempotency-Key", "first")
                .expectRefusal("IDEMPOTENCY_KEY_REUSED");
        assertThat(nextDecision(tableId)).isNotEqualTo(window);
    }

    private void playInTheArena() {
        JsonNode arena = api.to("POST /v1/arena")
                .body("{'gameType':'blackjack','seed':2,'luck':true,'include':['round','events'],'keep':['a']}")
                .expect(201);
        String id = arena.path("arenaId").asString();
        api.to("GET /v1/arena").expect(200);
        JsonNode reply = arena;
        for (String action : List.of("'place_bet','amount':1", "'place_bet','amount':5", "'stand'")) {
            JsonNode decision = reply.path("decisions").isEmpty() ? arena.at("/decisions/0") : reply.at("/decisions/0");
            reply = api.to("POST /v1/arena/{arenaId}/step")
                    .with("arenaId", id)
                    .body("{'answers':[{'decisionId':%s,'action':{'action':%s}}]}"
                            .formatted(decision.get("decisionId"), action))
                    .expect(200);
        }
        api.to("GET /v1/rounds/{roundId}")
                .with("roundId", reply.at("/results/0/roundId").asString())
                .expect(200);
        api.to("DELETE /v1/arena/{arenaId}").with("arenaId", id).expect(200);
        api.to("DELETE /v1/arena/{arenaId}").with("arenaId", id).expectRefusal("ARENA_NOT_FOUND");
    }

    private void stopAndStart() {
        api.to("GET /v1/access").expect(200);
        api.to("POST /v1/pause").expect(200);
        join("blackjack-1", 100).expectRefusal("PAUSED");
        api.to("POST /v1/resume").expectRefusal("OWNER_ONLY");
        api.to("POST /v1/resume").token(OWNER_TOKEN).expect(200);
        api.to("POST /v1/drain").expect(200);
        join("blackjack-1", 100).expectRefusal("DRAINING");
        api.to("DELETE /v1/drain").expect(200);
    }

    private void useTheOtherFaces() {
        assertThat(api.to("GET /v1/openapi.json").expect(200)).isEqualTo(document.root);
        api.to("POST /mcp")
                .body("{'jsonrpc':'2.0','id':1,'method':'tools/list'}")
                .expect(200);
        api.to("POST /mcp")
                .body("{'jsonrpc':'2.0','method':'notifications/initialized'}")
                .expect(202);
        api.to("POST /mcp").body("{}").expectRefusal("MALFORMED_REQUEST");
        String meta =
                "{'io.modelcontextprotocol/protocolVersion':'2026-07-28','io.modelcontextprotocol/clientCapabilities':{}}";
        DocumentedCalls.Request unknown = api.to("POST /mcp")
                .with("MCP-Protocol-Version", "2026-07-28")
                .body("{'jsonrpc':'2.0','id':1,'method':'kites/fly','params':{'_meta':" + meta + "}}");
        unknown.expect(400);
        unknown.with("Mcp-Method", "kites/fly").expect(404);
        api.to("GET /").token("none is needed").expect(200);
        for (String name : new String[] {"main.js", "icon.svg"}) {
            api.to("GET /console/{name}").with("name", name).expect(200);
        }
        api.to("GET /console/{name}").with("name", "missing.js").expectRefusal("NOT_FOUND");
    }

    private void readThePast(String beforePlay) {
        assertThat(api.to("GET /v1/rounds")
                        .with("from", "2020-01-01")
                        .expect(200)
                        .path("rounds"))
                .isNotEmpty();
        assertThat(api.to("GET /v1/report").with("by", "day").expect(200).path("groups"))
                .isNotEmpty();
        api.to("GET /v1/events").with("Last-Event-ID", "long-gone").expectStreamUntil("gap");
        for (JsonNode event : api.to("GET /v1/events/poll")
                .with("after", beforePlay)
                .expect(200)
                .path("events")) {
            api.eventsSeen.add(event.path("name").asString());
        }
        assertThat(api.to("GET /v1/history").with("limit", "1000").expect(200).path("entries"))
                .isNotEmpty();
        api.to("GET /v1/history").with("type", "result").expect(200);
        api.to("GET /v1/wallet/transactions").with("limit", "5").expect(200);
    }

    private void awaitState(String state) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> api.to("GET /v1/status").expect(200).path("state").asString(), state::equals);
    }

    private Request signature(String message) {
        Sign.SignatureData signed = Sign.signPrefixedMessage(message.getBytes(StandardCharsets.UTF_8), KEY);
        HexFormat hex = HexFormat.of();
        String signature = hex.formatHex(signed.getR()) + hex.formatHex(signed.getS()) + hex.formatHex(signed.getV());
        return api.to("POST /v1/auth/signature").body("{'signature':'0x%s'}".formatted(signature));
    }

    private String createTable(String gameType) {
        JsonNode room = api.to("POST /v1/lobby")
                .body("{'gameType':'%s'}".formatted(gameType))
                .expect(201);
        return room.path("tableId").asString();
    }

    private Request join(String tableId, int buyIn) {
        return api.to("POST /v1/tables/{tableId}/join").with("tableId", tableId).body("{'buyIn':%d}".formatted(buyIn));
    }

    private String nextDecision(String tableId) {
        Request next = api.to("GET /v1/decisions/next").with("tableId", tableId).with("wait", "60");
        return next.expect(200).path("decisionId").asString();
    }

    private Request about(String decisionId, String method, String verb) {
        return api.to(method + " /v1/decisions/{decisionId}" + verb).with("decisionId", decisionId);
    }

    private Request act(String decisionId, String body) {
        return about(decisionId, "POST", "/action").body(body);
    }
}
