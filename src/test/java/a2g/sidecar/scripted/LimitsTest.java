package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.RunningSidecar.Response;
import a2g.sidecar.testing.ScriptedServer;
import a2g.sidecar.testing.ScriptedServer.Scripted;
import a2g.sidecar.testing.Stage;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The limits on spending, from the settings and the server's permissions through to the wire. */
class LimitsTest {
    private static final String TRANSACTIONS = "/api/wallet/transactions";

    @AutoClose
    private final Stage stage = new Stage();

    @Test
    void stakesAddUpOverARoundAndAcrossACrash() throws IOException {
        stage.socket.authenticated = "{'permissions':{'maxStakePerRound':40}}";
        KiteTable table = stage.ready("a2g.limits.max-stake-per-round=45").seat();
        assertExceeds("maxStakePerRound", stage.table().join("{'buyIn':41}"));
        stage.act(table.turn(), "{'action':'follow'}");
        table.turn();
        stage.crash();
        stage.socket.on("reconnect", message -> table.report());
        JsonNode decision =
                stage.ready("a2g.limits.max-stake-per-round=45").events.take("decision", table.id());

        assertHas(
                stage.sidecar.get("/v1/status").json().get("limits"),
                "{'maxStakePerRound':{'limit':40,'used':30,'source':'server'}}");
        assertExceeds("maxStakePerRound", stage.act(decision, "{'action':'climb','amount':10.01}"));
        stage.act(decision, "{'action':'climb','amount':10}");
        table.result();
        JsonNode window = table.window();
        String bet = "{'action':'wager','colour':'teal','amount':21}";
        assertExceeds("maxStakePerRound", stage.act(window, "[" + bet + "," + bet + "]"));
        stage.act(window, bet);

        table.assertServerGot("{'action':'follow'}", "{'action':'climb','amount':10}", bet);
    }

    @Test
    void aRealWalletJoinsOnlyUnderALossLimit() {
        stage.ready("a2g.play-without-loss-limit=");
        assertExceeds("dailyLoss", stage.table().join("{'buyIn':10}"));
        assertThat(stage.sidecar.get("/v1/status").json().at("/warnings/0").asString())
                .contains("A2G_LIMITS_DAILY_LOSS");

        stage.socket.authenticated = "{'permissions':{'dailyLossLimit':1000}}";
        stage.ready("a2g.play-without-loss-limit=").seat();
        assertThat(stage.sidecar.get("/v1/status").json().get("warnings")).isEmpty();
    }

    @Test
    void deniedActionsAndOtherGamesAreRefusedAndTheHistorySaysSo() {
        KiteTable table = stage.ready("a2g.limits.denied-actions=dive, follow", "a2g.limits.allowed-games=kite-duel")
                .seat();
        stage.server.publish("kite-race", "1.0", ScriptedServer.spec().replace("kite-duel", "kite-race"));
        KiteTable other = stage.table("kite-race");

        assertExceeds("deniedActions", stage.act(table.turn(), "{'action':'dive'}"));
        assertExceeds("allowedGames", other.join(""));

        assertThat(stage.server.calls(other.room("join"))).isEmpty();
        assertThat(stage.sidecar.get("/v1/history?type=action_refused").json().findValuesAsString("limit"))
                .containsExactly("allowedGames", "deniedActions");
        table.assertServerGot();
    }

    @Test
    void atTheDaysLossEachTableIsLeftWhenItsRoundEnds() {
        KiteTable playing = stage.ready("a2g.limits.daily-loss=100").seat();
        KiteTable resting = stage.seat();
        JsonNode decision = playing.turn();
        stage.server.always(
                TRANSACTIONS,
                Scripted.ok("{'total':3,'transactions':[{'type':'game_loss','amount':-120},"
                        + "{'type':'rake','amount':5},{'type':'game_win','amount':25}]}"));

        resting.result();

        assertHas(resting.event("table_left"), "{'reason':'limit'}");
        assertExceeds("dailyLoss", stage.act(decision, "{'action':'dive'}"));
        assertExceeds("dailyLoss", resting.join(""));
        assertThat(stage.act(decision, "{'action':'land'}").status()).isEqualTo(202);
        assertThat(stage.server.calls(playing.room("leave"))).isEmpty();
        playing.result();
        assertHas(playing.event("table_left"), "{'reason':'limit'}");
    }

    @Test
    void anActionWithNoPriceCostsWhatTheSeatMayHoldAndItsRefusalShowsTheLinesToAdd() {
        KiteTable table = stage.ready("a2g.limits.max-stake-per-round=15", "a2g.limits.unpriced-actions=dive")
                .seat();

        JsonNode refusal = stage.act(table.turn(), "{'action':'dive'}").json();

        assertHas(refusal, "{'limit':'maxStakePerRound','price':50,'priceBasis':'whole_seat'}");
        assertThat(refusal.path("detail").asString()).contains("prices:", "kite-duel:", "dive:");
    }

    @Test
    void underALimitAJoinNamesItsBuyIn() {
        KiteTable table = stage.ready("a2g.limits.daily-loss=100").table();

        assertExceeds("dailyLoss", table.join("{'seat':{'chips':'500'}}"));
        table.join("");

        assertThat(stage.server.calls(table.room("join")))
                .singleElement()
                .matches(call -> call.body().equals("{\"buyIn\":10}"));
        assertHas(stage.sidecar.get("/v1/status").json(), "{'atTables':10}");
    }

    @Test
    void aTableWhoseTurnsTimeOutInARowIsLeftAtItsResult() {
        KiteTable table = stage.ready("a2g.limits.max-timeouts=2").seat();
        for (boolean answers : List.of(false, true, false, false)) {
            assertThat(stage.server.calls(table.room("leave"))).isEmpty();
            JsonNode decision = table.turn();
            if (answers) {
                stage.pass(decision);
            } else {
                table.say("game_error", "{'code':'TIMEOUT'}");
            }
            table.result();
        }

        assertHas(table.event("table_left"), "{'reason':'limit'}");
    }

    @Test
    void aSecondJoinDoesNotLowerTheBuyInOfOneWhoseReplyWasLost() {
        KiteTable table = stage.ready(
                        "a2g.limits.max-stake-per-round=15",
                        "a2g.limits.max-buy-in=900",
                        "a2g.limits.unpriced-actions=dive")
                .table();
        stage.server.next(table.room("join"), Scripted.LOST);
        table.join("{'buyIn':900}");

        assertHas(stage.act(table.sit().turn(), "{'action':'dive'}").json(), "{'price':900}");
    }

    @Test
    void aLossThatCannotBeReadStopsPlay() {
        stage.socket.authenticated = "{'permissions':{'dailyLossLimit':100}}";
        stage.server.always(TRANSACTIONS, Scripted.error(404, "NOT_FOUND"));

        assertExceeds("dailyLoss", stage.ready().table().join(""));
    }

    private static void assertExceeds(String limit, Response response) {
        assertHas(assertRefused(response, 403, "LIMIT_EXCEEDED"), "{'limit':'%s'}", limit);
    }
}
