package a2g.sidecar.arena;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.testing.Jsons;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ArenaTest {
    private static final String RED = "{'action':'place_bet','betType':'red','amount':5}";

    @AutoClose
    private final ArenaRig rig = new ArenaRig();

    @ParameterizedTest
    @ValueSource(strings = {"blackjack", "texas-holdem", "european-roulette"})
    void aDealIsTheSameInAnyLaneAndAnyPartOfARun(String game) {
        String options = "{'gameType':'" + game + "','seed':5,'luck':true,%s}";
        List<String> whole = seen(rig.play(options.formatted("'deals':60"), ArenaRig::plainly), 1);
        assertThat(seen(rig.play(options.formatted("'deals':60,'lanes':16"), ArenaRig::plainly), 1))
                .isEqualTo(whole);
        assertThat(seen(rig.play(options.formatted("'firstDeal':41,'deals':20,'lanes':3"), ArenaRig::plainly), 41))
                .isNotEmpty()
                .isSubsetOf(whole);
    }

    @Test
    void seatsOfOneCallerPlayEachOtherAndAreShownNoSeedOrHiddenCard() {
        ArenaRig.Run run = rig.play(
                "{'gameType':'texas-holdem','seed':'hidden','deals':20,'seats':3,'bots':0,'rake':false,'luck':true,'include':['round','events']}",
                ArenaRig::plainly);
        assertThat(run.results()).hasSize(60);
        assertThat(run.results().stream()
                        .map(result -> result.path("net").decimalValue())
                        .reduce(BigDecimal::add))
                .hasValueSatisfying(sum -> assertThat(sum).isZero());
        for (JsonNode decision : run.decisions()) {
            assertThat(decision.toString()).doesNotContain("seed", "luck");
            run.decisions().stream()
                    .filter(other -> other.get("deal").equals(decision.get("deal"))
                            && !other.get("seat").equals(decision.get("seat")))
                    .flatMap(other -> other.at("/gameState/holeCards").valueStream())
                    .forEach(card -> assertThat(decision.toString()).doesNotContain(card.toString()));
        }
    }

    @Test
    void theRoundAndOtherPlayersMovesComeOnlyOnRequest() {
        String options = "{'gameType':'texas-holdem','seed':1,'deals':5,'include':[%s]}";
        assertThat(rig.play(options.formatted(""), ArenaRig::plainly).decisions())
                .noneMatch(decision -> decision.has("round") || decision.has("events"));
        JsonNode second = rig.play(options.formatted("'round','events'"), ArenaRig::plainly)
                .decisions()
                .get(1);
        assertThat(second.at("/round/steps")
                        .valueStream()
                        .map(step -> step.path("type").asString()))
                .contains("table_update", "player_action", "action")
                .endsWith("decision");
        assertHas(second.at("/events/0/data/payload"), "{'playerId':%s}", second.get("playerId"));
    }

    @Test
    void aSeatThatHasFoldedHearsAllOfTheLongestHand() {
        ArenaRig.Run run = rig.play(
                "{'gameType':'texas-holdem','seed':1,'deals':1,'seats':3,'bots':0,'buyIn':1000,'include':['events']}",
                decision -> decision.path("seat").intValue() == 0 ? "{'action':'fold'}" : leastRaise(decision));
        JsonNode folded = run.results().get(0);
        assertHas(folded, "{'seat':0,'eventsOmitted':0}");
        assertThat(folded.path("events").findValuesAsString("action")).hasSizeGreaterThan(490);
    }

    private static String leastRaise(JsonNode decision) {
        JsonNode least = decision.path("availableActions").findValue("minAmount");
        return least == null ? ArenaRig.plainly(decision) : "{'action':'raise','amount':%s}".formatted(least);
    }

    @Test
    void anOpeningAnswerPlaysTheSameRoundsWithFewerDecisions() {
        String options = "{'gameType':'blackjack','seed':3,'deals':100,'lanes':7%s}";
        ArenaRig.Run asked = rig.play(options.formatted(""), ArenaRig::plainly);
        ArenaRig.Run opened = rig.play(
                options.formatted(",'opening':{'action':'place_bet','amount':10},'payloads':false"), ArenaRig::plainly);
        assertThat(opened.decisions()).hasSize(asked.decisions().size() - 100);
        assertThat(opened.results()).noneMatch(result -> result.has("payload"));
        assertThat(opened.results().stream().map(result -> result.get("net")))
                .containsExactlyElementsOf(asked.results().stream()
                        .map(result -> result.get("net"))
                        .toList());
    }

    @Test
    void anOpeningThatEndsEveryRoundIsRefusedAsTheCallersMistake() {
        assertThatThrownBy(() -> rig.open("{'gameType':'texas-holdem','opening':{'action':'fold'}}"))
                .satisfies(failure -> assertThat(Problem.of(failure).code()).isEqualTo(Code.MALFORMED_REQUEST))
                .hasMessageContaining("Leave out opening");
    }

    @Test
    void aPassNeedsNoOfferAndLeavesTheOtherSeatItsTime() {
        JsonNode arena = rig.open("{'gameType':'blackjack','seed':2,'deals':1,'seats':2}");
        JsonNode afterPass = rig.answer(arena, arena.at("/decisions/0"), "null");
        assertHas(afterPass, "{'decisions':[],'results':[],'refusals':[]}");

        JsonNode dealt = rig.answer(arena, arena.at("/decisions/1"), "{'action':'place_bet','amount':10}");
        assertHas(dealt.at("/decisions/0"), "{'seat':1}");
        JsonNode last = rig.answer(arena, dealt.at("/decisions/0"), "null");
        assertThat(last.at("/results/0/net").intValue()).isZero();
        assertThat(last.at("/results/1/payload/hands/0/cards")).hasSize(2);
        assertHas(last, "{'done':true}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'action':'dance'}                      | ACTION_NOT_AVAILABLE
            {'action':'place_bet','amount':9999}    | INVALID_PARAMETERS
            [{'action':'place_bet','amount':5}]     | MALFORMED_REQUEST
            'stand'                                 | MALFORMED_REQUEST
            """)
    void aRefusalHasTheLiveCodeAndLeavesItsDecisionOpen(String action, String code) {
        JsonNode arena = rig.open("{'gameType':'blackjack'}");
        JsonNode decision = arena.at("/decisions/0");
        assertHas(rig.answer(arena, decision, action).at("/refusals/0"), "{'code':'%s'}", code);
        assertThat(rig.answer(arena, decision, ArenaRig.plainly(decision)).get("refusals"))
                .isEmpty();
        assertHas(rig.answer(arena, decision, "null").at("/refusals/0"), "{'code':'DECISION_CLOSED'}");
    }

    @Test
    void whenTheGameRefusesOneBetTheOthersStand() {
        JsonNode arena = rig.open("{'gameType':'european-roulette','luck':true}");
        JsonNode window = arena.at("/decisions/0");
        String apart = "{'action':'place_bet','betType':'split','numbers':[1,36],'amount':1}";
        JsonNode refused = rig.answer(arena, window, "[%s,%s,%s]".formatted(apart, RED, apart));
        assertThat(refused.get("refusals")).hasSize(1);
        assertHas(refused.at("/refusals/0"), "{'code':'INVALID_ACTION','betsStanding':1}");

        JsonNode result = rig.answer(arena, window, "null").at("/results/0");
        assertThat(result.at("/payload/bets")).hasSize(1);
        assertThat(result.path("net").doubleValue() - result.path("luck").doubleValue())
                .isCloseTo(-5.0 / 37, Offset.offset(1e-6));
    }

    @Test
    void aRepeatedStepGetsItsReplyAgainAndPlaysNothing() {
        JsonNode arena = rig.open("{'gameType':'european-roulette'}");
        JsonNode first = rig.answer(arena, arena.at("/decisions/0"), RED);
        assertThat(rig.answer(arena, arena.at("/decisions/0"), RED)).isEqualTo(first);
        assertThat(rig.answer(arena, arena.at("/decisions/0"), "{'amount':5.0, 'betType':'red', 'action':'place_bet'}"))
                .isEqualTo(first);
        assertHas(rig.answer(arena, first.at("/decisions/0"), RED).at("/results/0"), "{'deal':2}");
    }

    @Test
    void answersThatAFullReplyHasNoRoomForAreRefusedAndCanBeSentAgain() {
        JsonNode arena = rig.open("{'gameType':'european-roulette','seats':8,'lanes':20,'deals':20,'buyIn':200}");
        String bets = Collections.nCopies(40, RED).toString();
        List<JsonNode> windows = List.copyOf(arena.get("decisions").values());
        JsonNode full = rig.step(arena, windows, window -> bets);
        assertThat(full.get("refusals")).isNotEmpty().allSatisfy(refusal -> assertHas(refusal, "{'code':'TOO_MANY'}"));

        JsonNode rest = rig.step(arena, List.copyOf(full.get("refusals").values()), refusal -> bets);
        assertHas(rest, "{'done':true,'refusals':[]}");
        assertThat(full.get("results").size() + rest.get("results").size()).isEqualTo(160);
        assertThat(rest.at("/results/0/payload/bets")).hasSize(320);
    }

    @Test
    void lanesOfLargeTablesCountForMore() {
        assertRefused(() -> rig.open("{'gameType':'texas-holdem','bots':9,'lanes':4096}"), Code.TOO_MANY);
        assertRefused(() -> rig.open("{'gameType':'european-roulette','seats':8,'lanes':500}"), Code.TOO_MANY);
    }

    @Test
    void aBrokenStepPlaysNoneOfItsAnswers() {
        JsonNode arena = rig.open("{'gameType':'european-roulette'}");
        String good = "{'decisionId':%s,'action':%s}".formatted(arena.at("/decisions/0/decisionId"), RED);
        assertRefused(() -> rig.step(arena, "{'answers':[" + good + ",{}]}"), Code.MALFORMED_REQUEST);
        JsonNode reply = rig.step(arena, "{'answers':[" + good + ",{'decisionId':'x','action':null}]}");
        assertHas(reply.at("/results/0"), "{'deal':1}");
        assertHas(reply.at("/refusals/0"), "{'code':'DECISION_NOT_FOUND'}");
    }

    @Test
    void aKeptRoundHasItsStepsAndNotes() {
        JsonNode arena = rig.open("{'gameType':'european-roulette','keep':['reds']}");
        JsonNode result = rig.answer(arena, arena.at("/decisions/0"), RED.replace("}", ",'$note':'why'}"))
                .at("/results/0");
        JsonNode round = Jsons.parse(
                new String(rig.arenas.keptRound(result.path("roundId").asString()), StandardCharsets.US_ASCII));
        assertHas(round, "{'agent':'reds','state':'ended','staked':5,'net':%s}", result.get("net"));
        assertThat(round.findValuesAsString("note")).containsExactly("why");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'lanes':4097",
                "'lanes':1.5",
                "'deals':0",
                "'seats':11",
                "'seats':5,'bots':9",
                "'bots':0",
                "'buyIn':1",
                "'luck':1",
                "'lane':2",
                "'include':['cards']",
                "'keep':['a','b']"
            })
    void aWrongOptionIsRefused(String option) {
        assertRefused(() -> rig.open("{'gameType':'texas-holdem'," + option + "}"), Code.MALFORMED_REQUEST);
    }

    @Test
    void lanesBeyondTheHeapAreRefusedUntilAnIdleArenaGoes() {
        String large = "{'gameType':'european-roulette','lanes':400,'include':['events']}";
        JsonNode first = rig.open(large);
        assertRefused(() -> rig.open(large), Code.TOO_MANY);
        rig.time.pass(Arenas.LONGEST_IDLE - 1);
        rig.step(first, "{'answers':[]}");
        rig.time.pass(Arenas.LONGEST_IDLE - 1);
        assertThat(rig.arenas.list().get("arenas")).hasSize(1);
        rig.time.pass(1);
        rig.open(large);
        assertRefused(() -> rig.step(first, "{'answers':[]}"), Code.ARENA_NOT_FOUND);
    }

    @Test
    void theNumberOfArenasHasALimit() {
        IntStream.range(0, Arenas.MAX_ARENAS).forEach(count -> rig.open("{'gameType':'european-roulette'}"));
        assertRefused(() -> rig.open("{'gameType':'european-roulette'}"), Code.TOO_MANY);
    }

    @Test
    void thereIsNoneAtARealServer() {
        try (Arenas none = new Arenas(GameCatalog.builtIn(), () -> false, 1 << 20, rig.time)) {
            assertRefused(() -> none.create(json("{'gameType':'blackjack'}")), Code.NOT_FOUND);
        }
    }

    private static List<String> seen(ArenaRig.Run run, int firstDeal) {
        assertThat(run.results().get(0).path("deal").intValue()).isEqualTo(firstDeal);
        return Stream.concat(run.decisions().stream(), run.results().stream())
                .map(entry -> entry.asObject()
                        .without(List.of("decisionId", "tableId", "roundId"))
                        .toString())
                .toList();
    }

    private static void assertRefused(ThrowingCallable call, Code code) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        Problem.class, problem -> assertThat(problem.code()).isEqualTo(code));
    }
}
