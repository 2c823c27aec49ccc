package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.assertRefused;
import static a2g.sidecar.testing.Jsons.quoted;
import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.Stage;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Rounds and the books, as an agent gets them. */
class RoundsTest {
    @AutoClose
    private final Stage stage = new Stage().ready();

    @Test
    void aRoundHasEveryStepAndTheAgentsOwnKeysStayWithUs() {
        KiteTable table = stage.table();
        table.join("{'buyIn':10,'$agent':'tight-v2'}");
        table.say("seed_commitment", "{'handId':1,'seedHash':'00'}");
        table.say("player_action_broadcast", "{'payload':{'action':'climb'}}");
        JsonNode decision = table.turn();
        assertThat(types(get(Stage.path(decision) + "?include=round").path("round")))
                .containsExactly("table_joined", "player_action", "decision");
        stage.act(decision, "{'action':'climb','amount':1}");
        stage.act(decision, "{'action':'follow','$note':{'why':'wind'}}");
        JsonNode last = table.turn();
        stage.sidecar.post(Stage.path(last) + "/pass", quoted("{'$note':'enough'}"));
        end(table, "-30");
        table.say("seed_reveal", "{'handId':1,'seed':'x'}");
        table.event("fairness");

        JsonNode round = get("/v1/rounds/" + text(decision, "/roundId"));
        assertHas(round, "{'agent':'tight-v2','state':'ended','staked':30,'net':-30,'netSource':'result'}");
        assertThat(types(round))
                .containsSubsequence(
                        "decision", "action_refused", "action", "decision", "action", "result", "fairness");
        assertThat(round.findValues("note")).extracting(Json::text).contains("{\"why\":\"wind\"}", "\"enough\"");
        assertThat(round.findValuesAsString("seed")).containsExactly("x");
        assertThat(stage.server.calls(table.room("join")).get(0).body()).isEqualTo("{\"buyIn\":10}");
        table.assertServerGot("{'action':'follow'}", "{'action':'land'}");
        assertThat(stage.sidecar.manage("/actuator/prometheus").text())
                .contains("a2g_net{game=\"kite-duel\"} -30", "a2g_staked{game=\"kite-duel\"} 30", "a2g_at_stake 0");
        assertThat(get("/v1/history?roundId=" + text(decision, "/roundId")).path("entries"))
                .hasSameSizeAs(round.path("steps"));
    }

    @Test
    void aSeatThatIsTakenOverCountsEachPlayedRoundUnderWhoeverPlayedIt() {
        KiteTable table = stage.table();
        table.join("{'$agent':'old'}");
        stage.act(table.turn(), "{'action':'follow'}");
        table.join("{'$agent':'new'}");
        end(table, "-5");
        table.turn();
        table.say("round_result", "{'payload':{'winners':[]}}");
        JsonNode decision = table.turn();
        table.join("{}");
        stage.sidecar.post(Stage.path(decision) + "/pass", "{}");
        end(table, "0");

        assertThat(get("/v1/rounds").findValuesAsString("agent")).containsExactly("new", "old");
        assertThat(stage.server.calls(table.room("join"))).hasSize(1);
        assertThat(stage.sidecar.manage("/actuator/prometheus").text())
                .contains("a2g_rounds_total{game=\"kite-duel\"} 2");
    }

    @Test
    void csvHasEveryRoundAndNoFormula() {
        KiteTable table = stage.table();
        table.join("{'$agent':' =1+1;@x,y'}");
        for (String net : List.of("-1.5", "100")) {
            stage.act(table.turn(), "{'action':'follow'}");
            end(table, net);
        }

        assertThat(stage.sidecar.get("/v1/rounds", "Accept", "text/csv").text().lines())
                .satisfiesExactly(
                        header -> assertThat(header).startsWith("roundId,tableId,gameType,agent,"),
                        win -> assertThat(win).contains(",\"' =1+1;'@x,y\",").endsWith(",30,100,0,result"),
                        loss -> assertThat(loss).endsWith(",30,-1.5,0,result"));
        assertThat(stage.sidecar
                        .get("/v1/rounds?limit=1", "Accept", "text/csv")
                        .text()
                        .lines())
                .hasSize(2);
        assertThat(stage.sidecar
                        .get("/v1/rounds?agent=none", "Accept", "text/csv")
                        .text()
                        .lines())
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"win, 100 9 9 -1.5 -20", "loss, -20 -1.5 9 9 100", "newest, 9 -20 100 -1.5 9"})
    void pagesKeepTheirOrderAndMissNothing(String sort, String nets) {
        KiteTable table = stage.seat();
        for (String net : List.of("9", "-1.5", "100", "-20", "9")) {
            stage.act(table.turn(), "{'action':'follow'}");
            end(table, net);
        }
        List<String> seen = new ArrayList<>();
        for (String before = ""; before != null; ) {
            JsonNode page = get("/v1/rounds?limit=1&sort=" + sort + before);
            seen.addAll(page.findValuesAsString("net"));
            before = page.hasNonNull("next") ? "&before=" + text(page, "/next") : null;
        }

        assertThat(String.join(" ", seen)).isEqualTo(nets);
        assertThat(get("/v1/report?by=game&include=curve").at("/groups/0/curve").findValuesAsString("net"))
                .containsExactly("9", "7.5", "107.5", "87.5", "96.5");
    }

    @Test
    void whatIsNotUnderstoodIsRefused() {
        for (String path : List.of(
                "history?table=a",
                "history?type=results",
                "history?before=x",
                "history?from=noon",
                "rounds?game=a",
                "rounds?before=1",
                "rounds?sort=size",
                "history?after=x",
                "report?include=all",
                "report?by=colour",
                "decisions/next?include=all")) {
            assertRefused(stage.sidecar.get("/v1/" + path), 400, "MALFORMED_REQUEST");
        }
        assertRefused(stage.table().join("{'$agent':'%s'}".formatted("x".repeat(65))), 400, "MALFORMED_REQUEST");
        assertRefused(
                stage.act(stage.seat().turn(), "{'action':'check','$note':'%s'}".formatted("x".repeat(8192))),
                400,
                "MALFORMED_REQUEST");
    }

    private void end(KiteTable table, String net) {
        table.say(
                "round_result",
                "{'payload':{'winners':[],'players':[{'playerId':'%s','net':%s}]}}",
                Stage.ADDRESS,
                net);
        table.event("round_booked");
    }

    private JsonNode get(String path) {
        return stage.sidecar.get(path).json();
    }

    private static List<String> types(JsonNode round) {
        return round.path("steps")
                .valueStream()
                .map(step -> text(step, "/type"))
                .toList();
    }
}
