package a2g.sidecar.house;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.RandomAgent;
import a2g.sidecar.games.RecordingPlayer;
import a2g.sidecar.games.Rig;
import a2g.sidecar.games.blackjack.BlackjackTable;
import a2g.sidecar.games.holdem.HoldemTable;
import a2g.sidecar.games.wire.Wire;
import com.networknt.schema.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class TableOptionsTest {
    private static final String FIXED = "{'seed':5,'resetStacks':true,'pace':'fast','rounds':40,'sitOut':true}";

    static List<Game> games() {
        return SpecsTest.games();
    }

    @ParameterizedTest
    @MethodSource("games")
    void aRoundIsTheSameWhateverHappenedBeforeIt(Game game) {
        // The two differ in their first 20 rounds, and then play alike.
        List<JsonNode> first = play(new Rig(game, "one", FIXED), round -> round).payloads("round_result");
        List<JsonNode> second = play(new Rig(game, "two", FIXED), round -> round < 20 ? -round : round)
                .payloads("round_result");
        Stream.concat(first.stream(), second.stream()).forEach(result -> ((ObjectNode) result).remove("handId"));

        assertThat(first).hasSize(40);
        assertThat(second.subList(0, 20)).isNotEqualTo(first.subList(0, 20));
        assertThat(second.subList(20, 40)).isEqualTo(first.subList(20, 40));
    }

    @ParameterizedTest
    @MethodSource("games")
    void aFastTableThatOffersToSitOutSpendsLittleTimeAndFitsItsSpec(Game game) {
        Rig rig = new Rig(game, "t", FIXED);
        long start = rig.timers.now();
        RecordingPlayer player = play(rig, round -> round);
        Schema state = new SpecFile(game.type()).schema("State");

        assertThat(rig.timers.now() - start).isLessThan(1000);
        assertThat(player.heard)
                .filteredOn(message -> message.has("timeoutSeconds"))
                .allSatisfy(request ->
                        assertThat(state.validate(request.path("payload"))).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 9})
    void seatsThatManyBotsAndTakesNoRake(int bots) {
        RecordingPlayer player = play(
                new Rig(HoldemTable.GAME, "t", "{'seed':1,'rounds':30,'rake':false,'bots':" + bots + "}"),
                round -> round);

        assertThat(player.payloads("round_result")).hasSize(30).allSatisfy(result -> {
            assertThat(result.path("players")).hasSize(bots + 1);
            assertThat(result.path("totalRake").decimalValue()).isZero();
        });
    }

    @Test
    void botsSitInTheOrderOfTheirStylesWhichTheLobbyLists() {
        Rig rig = new Rig(HoldemTable.GAME, "t", "{'seed':1,'rounds':30,'bots':['maniac','caller']}");
        List<JsonNode> moves = play(rig, round -> round).payloads("player_action_broadcast");
        Function<String, List<String>> movesOf = id -> moves.stream()
                .filter(move -> Wire.text(move, "playerId").equals(id))
                .map(move -> Wire.text(move, "action"))
                .toList();

        assertThat(movesOf.apply("house-bot-5")).contains("raise").doesNotContain("fold");
        assertThat(movesOf.apply("house-bot-6")).contains("call").doesNotContain("raise", "fold");
        assertThat(rig.table.options().toJson().path("bots")).hasToString("[\"maniac\",\"caller\"]");
    }

    @Test
    void aGameWithoutBotsSaysSo() {
        assertThatThrownBy(() -> new Rig(BlackjackTable.GAME, "t", "{'bots':['caller']}"))
                .hasMessageContaining("no bots");
    }

    @Test
    void withNoBotsAHandWaitsForASecondAgent() {
        Rig rig = new Rig(HoldemTable.GAME, "t", "{'bots':0}");
        GameSeat first = rig.seat("first", 100);
        rig.timers.advance(60_000);
        assertThat(rig.table.playing()).isFalse();

        rig.seat("second", 100);
        rig.timers.advance(2000);
        assertThat(rig.table.stateFor(first).findValuesAsString("address")).containsExactly("second", "first");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{'sead':1}|'sead' is not an option",
                "{'seed':1.5}|seed must be",
                "{'rake':0}|rake must be true or false",
                "{'bots':10}|bots must be a whole number from 0 to 9",
                "{'bots':['caller','Maniac']}|of these styles: standard, caller, maniac, tight, strong.",
                "{'bots':[1]}|of these styles",
                "{'bots':'caller'}|of these styles",
                "{'bots':{'a':'caller'}}|of these styles",
                "{'bots':['tight','tight'],'maxPlayers':2}|no room for these bots",
                "{'bots':2,'maxPlayers':2}|no room for these bots",
                "{'pace':'slow'}|pace must be",
                "{'rounds':0}|rounds must be",
                "{'selfPlay':true,'bots':1}|selfPlay is for"
            })
    void refusesWhatItDoesNotKnow(String options, String message) {
        assertThatThrownBy(() -> new Rig(HoldemTable.GAME, "t", options)).hasMessageContaining(message);
    }

    /** Plays until the table rests, with the random answers that each round's seed gives. */
    private static RecordingPlayer play(Rig rig, IntUnaryOperator seedOfRound) {
        GameSeat seat = rig.seat("agent", 200);
        RecordingPlayer player = Rig.player(seat);
        Map<Integer, Random> randoms = new HashMap<>();
        while (player.request != null || rig.timers.step()) {
            if (player.request != null) {
                Random random = randoms.computeIfAbsent(
                        player.all("round_result").size(), round -> new Random(seedOfRound.applyAsInt(round) * 7919L));
                ObjectNode answer = RandomAgent.answer(player.request, random);
                rig.act(seat, answer);
                if (answer.has("betType")) {
                    rig.act(seat, "{'action':'no_bet'}");
                }
            }
        }
        return player;
    }
}
