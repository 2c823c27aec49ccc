package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.assertRefused;
import static a2g.sidecar.testing.Jsons.json;
import static a2g.sidecar.testing.Jsons.quoted;
import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.Stage;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Turns and windows: what the agent is shown, what is let through, and how each decision ends. */
class DecisionsTest {
    private static final String CLIMB = "{'action':'climb','amount':10}";
    private static final String TEAL = "{'action':'wager','colour':'teal','amount':2}";
    private static final String AMBER = "{'action':'wager','colour':'amber','amount':3}";

    @AutoClose
    private static final Stage STAGE = new Stage().ready();

    private final KiteTable table = STAGE.seat();

    @Test
    void aTurnBecomesADecisionWithNoEnvelope() {
        JsonNode decision = table.turn();

        assertThat(decision.propertyNames())
                .containsExactlyInAnyOrder(
                        "decisionId",
                        "kind",
                        "gameType",
                        "tableId",
                        "roundId",
                        "gameState",
                        "availableActions",
                        "timeoutSeconds",
                        "deadline",
                        "defaultAction");
        assertHas(
                decision,
                "{'kind':'turn','gameType':'kite-duel','gameState':{'wind':4},'defaultAction':'land',"
                        + "'availableActions':%s}",
                json(KiteTable.TURN).get("availableActions"));
    }

    @Test
    void theAgentGetsFourFifthsOfTheTimeout() {
        assertThat(table.turn(1000, KiteTable.TURN).get("timeoutSeconds").doubleValue())
                .isBetween(760.0, 800.0);
    }

    @Test
    void anActionLeavesInAFullEnvelopeWithItsDigits() {
        String action = "{'action':'climb','amount':10.100000000000000000010}";

        assertHas(STAGE.act(table.turn(), action).json(), "{'status':'sent'}");

        JsonNode message = table.received("submit_action");
        assertHas(message, "{'gameType':'kite-duel','protocolVersion':'1.0'}");
        assertThat(message.get("timestamp").longValue()).isGreaterThan(1_000_000_000_000L);
        assertHas(table.event("decision_closed"), "{'reason':'answered','action':%s}", quoted(action));
        table.assertServerGot(action);
        List<JsonNode> all = STAGE.socket.received.all(any -> true);
        assertThat(all.stream().map(one -> UUID.fromString(text(one, "/messageId"))))
                .doesNotHaveDuplicates()
                .allMatch(id -> id.version() == 4 && id.variant() == 2);
        assertThat(all.stream().map(one -> one.get("sequence").intValue()))
                .isEqualTo(IntStream.rangeClosed(1, all.size()).boxed().toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'action':'wager','colour':'teal','amount':2} | 422 | ACTION_NOT_AVAILABLE | land, check, dive, follow, climb
            {'action':'climb','amount':50.01}             | 422 | INVALID_PARAMETERS   | 50
            {'action':'climb','amount':4}                 | 422 | INVALID_PARAMETERS   | 5
            {'action':'climb','amount':'10'}              | 422 | INVALID_PARAMETERS   | amount
            {'action':'climb'}                            | 422 | INVALID_PARAMETERS   | amount
            {'action':'land','softly':true}               | 422 | INVALID_PARAMETERS   | softly
            [{'action':'land'}]                           | 400 | MALFORMED_REQUEST    | array
            {'action':'climb','amount':NaN}               | 400 | MALFORMED_REQUEST    | NaN
            {'action':'land','action':'dive'}             | 400 | MALFORMED_REQUEST    | repeated
            {'type':'land'}                               | 400 | MALFORMED_REQUEST    | action
            """)
    void aRefusedActionSendsNothingAndLeavesTheDecisionOpen(String action, int status, String code, String hint) {
        JsonNode decision = table.turn();

        assertThat(text(assertRefused(STAGE.act(decision, action), status, code), "/detail"))
                .contains(hint);

        assertThat(STAGE.act(decision, CLIMB).status()).isEqualTo(202);
        table.assertServerGot(CLIMB);
    }

    @Test
    void aRefusalCarriesWhatTheNextTryNeeds() {
        JsonNode decision = table.turn();

        JsonNode problem = STAGE.act(decision, "{'action':'climb','amount':99}").json();

        assertHas(problem, "{'availableActions':%s}", decision.get("availableActions"));
        assertThat(problem.get("timeoutSeconds").doubleValue()).isPositive();
        assertThat(problem.get("errors").findValuesAsString("path")).containsExactly("/amount");
        assertRefused(STAGE.act(decision, "'" + "x".repeat(66_000) + "'"), 413, "REQUEST_TOO_LARGE");
        assertRefused(STAGE.act(json("{'decisionId':'never-made'}"), CLIMB), 404, "DECISION_NOT_FOUND");
    }

    @Test
    void aRepeatedAnswerIsSentOnceAndALateOneNever() {
        JsonNode decision = table.turn();
        STAGE.act(decision, CLIMB);
        table.turn();

        assertThat(STAGE.act(decision, "{'amount':10.0,'action':'climb'}").status())
                .isEqualTo(202);
        assertHas(
                assertRefused(STAGE.act(decision, "{'action':'dive'}"), 409, "DECISION_CLOSED"),
                "{'reason':'answered'}");

        table.assertServerGot(CLIMB);
    }

    @Test
    void aNewRequestEndsTheOneBeforeIt() {
        JsonNode old = table.turn();
        table.turn();

        assertHas(table.event("decision_closed"), "{'decisionId':%s,'reason':'superseded'}", old.get("decisionId"));
        assertRefused(STAGE.act(old, CLIMB), 409, "DECISION_CLOSED");
        table.assertServerGot();
    }

    @Test
    void aTimeoutSendsTheDefaultAndTellsTheAgent() {
        // Long enough that a busy machine does not miss the last fifth, in which the default must leave.
        JsonNode decision = table.turn(10, KiteTable.TURN);

        assertHas(table.event("decision_closed"), "{'reason':'timeout','action':{'action':'land'}}");
        assertHas(assertRefused(STAGE.act(decision, CLIMB), 409, "DECISION_CLOSED"), "{'reason':'timeout'}");
        table.assertServerGot("{'action':'land'}");
    }

    @Test
    void eachTableHasItsOwnStateAndTimer() {
        KiteTable hurried = STAGE.seat();
        JsonNode patient = table.turn();

        hurried.turn(0.2, KiteTable.TURN);

        assertHas(hurried.event("decision_closed"), "{'reason':'timeout'}");
        assertHas(hurried.view(), "{'state':'IDLE'}");
        assertHas(table.view(), "{'state':'DECIDING','decisionId':%s}", patient.get("decisionId"));
        STAGE.act(patient, CLIMB);
        table.assertServerGot(CLIMB);
    }

    @Test
    void aWindowTakesBetsUntilItCloses() {
        JsonNode window = table.window();
        assertHas(window, "{'kind':'window'}");

        STAGE.act(window, TEAL);
        STAGE.act(window, "[" + TEAL + "," + AMBER + "]");
        JsonNode problem = STAGE.act(window, "[" + AMBER + "," + TEAL.replace("teal", "plaid") + "]")
                .json();
        assertThat(problem.get("errors").findValuesAsString("path")).containsExactly("/1/colour");
        assertHas(table.view(), "{'state':'BETTING'}");
        table.say("betting_window_closed", "{}");

        assertHas(table.event("decision_closed"), "{'reason':'window_closed'}");
        assertRefused(STAGE.act(window, AMBER), 409, "DECISION_CLOSED");
        table.assertServerGot(TEAL, TEAL, AMBER);
    }

    @Test
    void anIdempotencyKeyMakesABetSafeToRepeat() {
        JsonNode window = table.window();
        STAGE.act(window, TEAL, "Idempotency-Key", "first");

        assertThat(STAGE.act(window, TEAL, "Idempotency-Key", "first").status()).isEqualTo(202);
        assertRefused(STAGE.act(window, AMBER, "Idempotency-Key", "first"), 422, "IDEMPOTENCY_KEY_REUSED");
        table.result();
        assertThat(STAGE.act(window, TEAL, "Idempotency-Key", "first").status()).isEqualTo(202);

        table.assertServerGot(TEAL);
    }

    @Test
    void anAnswerThatTheServerRefusesIsAskedAgain() {
        JsonNode first = table.turn();
        STAGE.act(first, CLIMB);

        table.say(
                "game_error",
                "{'code':'INVALID_AMOUNT','message':'Gusty.','relatedMessageId':%s}",
                table.received("submit_action").get("messageId"));

        assertHas(
                table.event("action_failed"),
                "{'decisionId':%s,'code':'INVALID_AMOUNT','action':%s}",
                first.get("decisionId"),
                quoted(CLIMB));
        JsonNode again = table.event("decision");
        assertHas(again, "{'rejection':{'code':'INVALID_AMOUNT','message':'Gusty.'}}");
        assertThat(text(again, "/decisionId")).isNotEqualTo(text(first, "/decisionId"));
        STAGE.act(again, "{'action':'dive'}");
        table.assertServerGot(CLIMB, "{'action':'dive'}");
    }

    @ParameterizedTest
    @CsvSource({"RATE_LIMITED, false", "INTERNAL_ERROR, true"})
    void aPassingErrorIsRetriedUnderTheSameIdIfTheActionMayHaveCounted(String code, boolean sameId) {
        STAGE.act(table.turn(), CLIMB);
        JsonNode first = table.received("submit_action");

        STAGE.socket.send("error", "{'code':'%s','relatedMessageId':%s}", code, first.get("messageId"));

        JsonNode second = table.received("submit_action");
        assertHas(second, "{'payload':%s}", quoted(CLIMB));
        assertThat(second.get("messageId").equals(first.get("messageId"))).isEqualTo(sameId);
    }

    @Test
    void theServersTimeoutEndsTheDecision() {
        table.turn();

        table.say("game_error", "{'code':'TIMEOUT','message':'Too slow.'}");

        assertHas(table.event("server_error"), "{'code':'TIMEOUT','message':'Too slow.'}");
        assertHas(table.event("decision_closed"), "{'reason':'timeout','action':null}");
        table.assertServerGot();
    }

    @Test
    void toolsCarryTheOffersBounds() {
        JsonNode tools =
                STAGE.sidecar.get(Stage.path(table.turn()) + "/tools").json().get("tools");

        assertThat(tools.valueStream().map(tool -> text(tool, "/name")))
                .containsExactly("land", "check", "dive", "follow", "climb");
        assertHas(tools.at("/4/inputSchema/properties/amount"), "{'minimum':5,'maximum':50}");
    }
}
