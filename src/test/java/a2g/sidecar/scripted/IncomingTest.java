package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.json;
import static a2g.sidecar.testing.Jsons.quoted;
import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.Stage;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.web3j.crypto.Hash;
import tools.jackson.databind.JsonNode;

/** What the server says: tracked, checked, answered, and reported where it breaks the protocol. */
class IncomingTest {
    @AutoClose
    private static final Stage STAGE = new Stage().ready();

    private final KiteTable table = STAGE.seat();

    @Test
    void updatesAndBroadcastsDoNotEndATurn() {
        JsonNode decision = table.turn();

        table.say("game_state_update", "{'payload':{'wind':9}}");
        table.say("player_action_broadcast", "{'payload':{'who':'rival'}}");

        assertHas(table.event("table_update"), "{'payload':{'wind':9}}");
        assertHas(table.event("player_action"), "{'payload':{'who':'rival'}}");
        assertHas(
                table.view(),
                "{'state':'DECIDING','gameState':{'wind':9},'decisionId':%s}",
                decision.get("decisionId"));
        assertHas(table.result(), "{'payload':%s}", quoted(KiteTable.RESULT));
        assertHas(table.view(), "{'state':'IDLE','decisionId':null,'availableActions':[]}");
    }

    @Test
    void anInvalidRequestIsReportedBothWaysAndNeverShown() {
        table.turn();

        JsonNode request = STAGE.socket.send(table.request(60, KiteTable.TURN.replace("'wind':4", "'wind':13")));

        JsonNode violation = table.event("violation");
        assertHas(violation, "{'code':'INVALID_PAYLOAD'}");
        assertThat(text(violation, "/message")).containsOnlyOnce("wind");
        assertHas(
                table.received("game_error"),
                "{'code':'INVALID_PAYLOAD','relatedMessageId':%s}",
                request.get("messageId"));
        assertHas(table.event("decision_closed"), "{'reason':'superseded'}");
        assertThat(STAGE.events.all("decision", table.id())).hasSize(1);
        table.assertServerGot();
    }

    @Test
    void anInvalidResultIsWithheldAndStillEndsTheRound() {
        table.turn();

        table.say("round_result", "{'payload':{'winners':'all'}}");

        assertThat(text(table.event("violation"), "/message")).contains("Result Schema: winners must");
        assertHas(table.view(), "{'state':'IDLE'}");
        assertThat(STAGE.events.all("round_result", table.id())).isEmpty();
    }

    @Test
    void aWrongRakeIsReportedAndTheResultDelivered() {
        table.say("round_result", "{'payload':%s}", quoted(KiteTable.RESULT.replace("19", "18")));

        assertHas(table.event("violation"), "{'code':'RAKE_MISMATCH'}");
        assertThat(text(table.event("round_result"), "/payload/winners/0/netAmount"))
                .isEqualTo("18");
    }

    @ParameterizedTest
    @CsvSource({"breeze, true", "gale, false"})
    void aRevealedSeedIsHeldAgainstItsCommitment(String seed, boolean verified) {
        table.say(
                "seed_commitment",
                "{'handId':'h','seedHash':'%s'}",
                HexFormat.of().formatHex(Hash.sha256("breeze".getBytes(StandardCharsets.UTF_8))));
        table.say("seed_reveal", "{'handId':'h','seed':'%s','algorithm':'sha256'}", seed);

        assertHas(table.event("fairness"), "{'handId':'h','verified':%s}", verified);
    }

    @Test
    void unknownTypesAndRepeatedIdsAreSkipped() {
        JsonNode request = STAGE.socket.send(table.request(600, KiteTable.TURN).put("novelty", true));
        STAGE.socket.send(request);
        table.say("weather_report", "{}");

        table.result();

        assertThat(STAGE.events.all("decision", table.id())).hasSize(1);
        assertThat(STAGE.events.all("violation", table.id())).isEmpty();
    }

    @Test
    void aBareRequestWithItsTimeoutInThePayloadIsRead() {
        STAGE.socket.send(json(
                "{'type':'game_action_request','tableId':'%s','payload':{'timeoutSeconds':500.5,"
                        + "'wind':1,'availableActions':[{'type':'land'}]}}",
                table.id()));

        assertThat(table.event("decision").get("timeoutSeconds").doubleValue()).isBetween(360.0, 400.4);
    }

    @Test
    void brokenFramesAreReportedAndPlayGoesOn() {
        STAGE.socket.sendText("{\"type\":");
        assertHas(STAGE.events.take("violation", ""), "{'code':'MALFORMED_MESSAGE'}");

        STAGE.socket.send("weather_report", "{'sequence':1}");
        STAGE.socket.send("weather_report", "{'sequence':5}");
        assertHas(STAGE.events.take("violation", ""), "{'code':'SEQUENCE_GAP'}");

        table.say("game_state_update", "{'payload':{'sky':'%s'}}", "x".repeat(66_000));
        assertHas(table.event("violation"), "{'code':'MESSAGE_TOO_LARGE'}");

        KiteTable strange = STAGE.table();
        STAGE.socket.send(strange.request(60, KiteTable.TURN));
        assertHas(strange.event("violation"), "{'code':'UNEXPECTED_MESSAGE'}");

        table.assertServerGot();
        assertThat(STAGE.socket.all("authenticate")).hasSize(1);
    }

    @Test
    void bothKindsOfPingAreAnswered() {
        STAGE.socket.ping();
        STAGE.socket.send("heartbeat", "{'direction':'ping'}");

        STAGE.socket.take("(pong)");
        assertHas(STAGE.socket.take("heartbeat"), "{'direction':'pong'}");
    }

    @Test
    void aWarningIsAnsweredWithAnExtension() {
        STAGE.socket.send("session_expiring", "{}");

        assertThat(STAGE.socket.take("session_extend").propertyNames()).doesNotContain("tableId", "gameType");
    }

    @Test
    void theBalanceFollowsResultsWithFewQueries() {
        int queries = STAGE.socket.all("balance_query").size();
        STAGE.socket.balance = 1019;

        IntStream.range(0, 80).forEach(round -> table.result());

        STAGE.sidecar.awaitStatus(status -> text(status, "/balance").equals("1019"));
        assertThat(STAGE.socket.all("balance_query").size() - queries).isBetween(1, 20);
    }
}
