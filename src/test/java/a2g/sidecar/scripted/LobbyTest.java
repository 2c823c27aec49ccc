package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.assertRefused;
import static a2g.sidecar.testing.Jsons.quoted;
import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.RunningSidecar;
import a2g.sidecar.testing.RunningSidecar.Response;
import a2g.sidecar.testing.ScriptedServer;
import a2g.sidecar.testing.ScriptedServer.Scripted;
import a2g.sidecar.testing.Stage;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The REST side: specs, rooms, joins and the wallet. */
class LobbyTest {
    @AutoClose
    private static final Stage STAGE = new Stage().ready();

    private final ScriptedServer server = STAGE.server;
    private final RunningSidecar sidecar = STAGE.sidecar;

    @Test
    void aSpecIsFetchedOnceAndBeforeTheBuyIn() {
        String markdown = publish("kite-once", "1.0", UnaryOperator.identity());
        KiteTable table = STAGE.table("kite-once").sit();
        STAGE.table("kite-once").sit();

        assertHas(sidecar.get("/v1/games").json(), "{'games':[{'gameType':'kite-once','specVersion':'1.0'}]}");
        assertThat(sidecar.get("/v1/games/kite-once/spec").text()).isEqualTo(markdown);
        JsonNode game = sidecar.get("/v1/games/kite-once").json();
        assertHas(game.path("prices"), "{'climb':'stated','dive':'whole_seat','land':'free'}");
        assertHas(game, "{'defaultTimeoutAction':'land','players':{'min':1,'max':2}}");
        assertThat(game.get("schemas").propertyNames()).containsExactlyInAnyOrder("state", "action", "result");
        assertThat(server.requests.all(request -> true))
                .extracting(ScriptedServer.Request::path)
                .containsOnlyOnce("/api/games/kite-once/spec")
                .containsSubsequence("/api/games/kite-once/spec", table.room("join"));
    }

    @Test
    void aNewerListedVersionIsFetched() {
        publish("kite-listed", "1.0", UnaryOperator.identity());
        sidecar.get("/v1/games/kite-listed");
        publish("kite-listed", "1.1", spec -> spec.replace("1.0.0", "1.1.0"));

        sidecar.get("/v1/games");

        assertHas(sidecar.get("/v1/games/kite-listed").json(), "{'version':'1.1.0'}");
    }

    @Test
    void aPayloadThatFailsIsJudgedByANewerSpec() {
        publish("kite-stormy", "1.0", UnaryOperator.identity());
        KiteTable table = STAGE.table("kite-stormy").sit();
        publish("kite-stormy", "2.0", spec -> spec.replace("1.0.0", "2.0.0").replace(": 12", ": 17"));

        JsonNode decision = table.turn(600, KiteTable.TURN.replace("'wind':4", "'wind':15"));

        assertHas(decision, "{'gameState':{'wind':15}}");
        assertThat(STAGE.events.all("violation", table.id())).isEmpty();
    }

    @Test
    void anUnusableSpecCostsNoBuyInAndSparesOtherGames() {
        publish("kite-torn", "1.0", spec -> spec.replace("\"integer\"", "\"breezy\""));
        KiteTable table = STAGE.table("kite-torn");

        assertThat(text(assertRefused(table.join(""), 502, "INVALID_SPEC"), "/detail"))
                .contains("State Schema");

        assertThat(server.calls(table.room("join"))).isEmpty();
        STAGE.seat().assertServerGot();
    }

    @Test
    void aTableWhoseRulesHaveFailedIsLeftInTheMiddleOfItsRound() {
        KiteTable table = STAGE.seat().sit();
        table.turn();

        table.say("game_error", "{'code':'RULES_FAILED','message':'Closed.'}");

        assertHas(table.event("decision_closed"), "{'reason':'cancelled'}");
        assertHas(table.event("table_left"), "{'reason':'left'}");
    }

    @Test
    void joiningAgainBuysNothingAndLeavingCancels() {
        KiteTable table = STAGE.seat().sit();
        table.turn();

        assertThat(table.leave().status()).isEqualTo(200);

        assertThat(server.calls(table.room("join"))).singleElement().satisfies(call -> {
            assertThat(call.body()).isEqualTo("{\"buyIn\":10}");
            assertThat(call.authorization()).isEqualTo("Bearer " + server.token());
        });
        assertHas(table.event("decision_closed"), "{'reason':'cancelled'}");
        assertHas(table.event("table_left"), "{'reason':'left'}");
        assertRefused(table.leave(), 404, "TABLE_NOT_FOUND");
    }

    @ParameterizedTest
    @CsvSource({"TABLE_FULL, 409", "INSUFFICIENT_BALANCE, 409", "TABLE_NOT_FOUND, 404", "RATE_LIMITED, 429"})
    void theServersRefusalOfAJoinReachesTheAgent(String code, int status) {
        KiteTable table = STAGE.table();
        server.next(table.room("join"), Scripted.error(400, code));

        assertRefused(table.join(""), status, code);

        assertHas(table.view(), "{'code':'TABLE_NOT_FOUND'}");
    }

    @Test
    void aJoinWhoseReplyIsLostIsNotRepeated() {
        KiteTable table = STAGE.table();
        server.next(table.room("join"), Scripted.LOST);

        assertThat(text(assertRefused(table.join(""), 502, "UPSTREAM_ERROR"), "/detail"))
                .contains("may have bought in");

        table.assertServerGot();
        table.sit();
        assertThat(server.calls(table.room("join"))).hasSize(1);
    }

    @Test
    void aCreatedRoomCanBeJoined() {
        server.next("/api/rooms", Scripted.ok("{'id':'hilltop','seats':2}"));

        Response made = sidecar.post("/v1/lobby", quoted("{'gameType':'kite-duel'}"));

        assertThat(made.status()).isEqualTo(201);
        assertHas(made.json(), "{'tableId':'hilltop','seats':2}");
        new KiteTable(STAGE, "hilltop", "kite-duel").sit().assertServerGot();
    }

    @Test
    void aReadIsTriedThreeTimes() {
        String path = "/api/wallet/config";
        server.next(path, Scripted.LOST, new Scripted(429, "", "Retry-After", "0"), Scripted.ok("{'chain':1}"));
        assertHas(sidecar.get("/v1/wallet/config").json(), "{'chain':1}");

        server.always(path, Scripted.error(503, "INTERNAL_ERROR"));
        assertRefused(sidecar.get("/v1/wallet/config"), 502, "UPSTREAM_ERROR");

        assertThat(server.calls(path)).hasSize(6);
    }

    @Test
    void aRedirectIsNotFollowed() {
        try (ScriptedServer elsewhere = new ScriptedServer()) {
            server.next("/api/lobby", new Scripted(307, "", "Location", elsewhere.url() + "/api/lobby"));

            assertThat(text(assertRefused(sidecar.get("/v1/lobby"), 502, "UPSTREAM_ERROR"), "/detail"))
                    .contains("redirect");

            assertThat(elsewhere.requests.all(request -> true)).isEmpty();
        }
    }

    @Test
    void anIdCannotChangeThePathOfACall() {
        server.openRoom("a/b?c#d e", ScriptedServer.GAME);
        server.openRoom("../wallet", ScriptedServer.GAME);

        assertThat(sidecar.post("/v1/tables/a%2Fb%3Fc%23d%20e/join", "").status())
                .isEqualTo(200);
        assertRefused(sidecar.post("/v1/tables/..%2Fwallet/join", ""), 404, "TABLE_NOT_FOUND");
        assertRefused(STAGE.table("..").join(""), 404, "GAME_NOT_FOUND");
        sidecar.get("/v1/wallet/transactions?limit=5%26address%3Dother&unknown=1");

        assertThat(server.requests.all(request -> true))
                .extracting(ScriptedServer.Request::target)
                .contains("/api/rooms/a%2Fb%3Fc%23d%20e/join", "/api/wallet/transactions?limit=5%26address%3Dother")
                .noneMatch(target -> target.contains(".."));
    }

    private String publish(String gameType, String version, UnaryOperator<String> edit) {
        String markdown = edit.apply(ScriptedServer.spec().replace(ScriptedServer.GAME, gameType));
        server.publish(gameType, version, markdown);
        return markdown;
    }
}
