package a2g.sidecar.house;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.RandomAgent;
import a2g.sidecar.games.RecordingPlayer;
import a2g.sidecar.games.Rig;
import a2g.sidecar.games.cards.Draws;
import a2g.sidecar.games.cards.Shoe;
import a2g.sidecar.games.wire.Wire;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Whole tables of every game, played by random agents on manual time. */
class SeededPlayTest {
    static List<Game> games() {
        return SpecsTest.games();
    }

    @ParameterizedTest
    @MethodSource("games")
    void aStackThatRunsDryIsToppedUpFromTheBalance(Game game) {
        RecordingPlayer player = play(game, "7", 3, 400);
        assertThat(player.all("game_error")).isEmpty();
        assertThat(player.purse().cents())
                .isLessThan(Rig.BALANCE - game.stakes().minBuyIn());
    }

    @ParameterizedTest
    @MethodSource("games")
    void aSeedRepeatsARun(Game game) {
        List<ObjectNode> run = play(game, "1", 1, 30).heard;
        assertThat(play(game, "1", 1, 30).heard).isEqualTo(run);
        assertThat(play(game, "2", 1, 30).heard).isNotEqualTo(run);
    }

    @ParameterizedTest
    @MethodSource("games")
    void eachRoundIsDealtFromTheSeedThatWasCommittedTo(Game game) {
        RecordingPlayer player = play(game, "3", 1, 100);
        for (int round = 0; round < 100; round++) {
            String seed = Wire.text(player.all("seed_reveal").get(round), "seed");
            assertThat(Draws.sha256Hex(seed))
                    .isEqualTo(Wire.text(player.all("seed_commitment").get(round), "seedHash"));
            JsonNode result = player.payloads("round_result").get(round);
            if (result.has("winningNumber")) {
                assertThat(result.path("winningNumber").intValue()).isEqualTo(new Draws(seed).below(37));
            } else if (result.has("dealer")) {
                List<JsonNode> cards = dealt(6, seed, 4);
                assertThat(result.at("/dealer/cards")).startsWith(cards.get(1), cards.get(3));
                assertThat(result.at("/hands/0/cards")).startsWith(cards.get(0));
            } else {
                JsonNode board = result.path("communityCards");
                assertThat(board.valueStream())
                        .isEqualTo(dealt(1, seed, 12 + board.size()).subList(12, 12 + board.size()));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("games")
    void aRoundAgainstAPromptAgentTakesUnder20SecondsOfHouseTime(Game game) {
        Rig rig = new Rig(game, game.seats().usual(), "5", false);
        GameSeat seat = rig.seat("prompt", 100);
        Random random = new Random(5);
        for (int round = 0; round < 500; round++) {
            long start = rig.timers.now();
            playRound(rig, seat, random);
            assertThat(rig.timers.now() - start).as("round %d", round).isLessThan(20_000);
        }
    }

    @ParameterizedTest
    @MethodSource("games")
    void aFastTableRestsWhileItsPlayerIsAway(Game game) {
        Rig rig = new Rig(game, game.seats().usual(), "1", true);
        RecordingPlayer player = Rig.player(rig.seat("away", 100));
        rig.timers.step();
        player.present = false;
        rig.timers.advance(31_000);
        assertThat(player.all("round_result")).hasSize(1);
        assertThat(rig.timers.step()).isFalse();
    }

    private static RecordingPlayer play(Game game, String secret, int agents, int rounds) {
        Rig rig = new Rig(game, game.seats().usual(), secret, true);
        IntStream.range(0, agents)
                .forEach(i -> rig.table.join(
                        new RecordingPlayer("p" + i, Rig.BALANCE), game.stakes().minBuyIn()));
        GameSeat first = rig.table.seats().get(0);
        Random random = new Random(0);
        IntStream.range(0, rounds).forEach(round -> playRound(rig, first, random));
        return Rig.player(first);
    }

    private static void playRound(Rig rig, GameSeat watcher, Random random) {
        List<ObjectNode> heard = Rig.player(watcher).heard;
        do {
            Optional<GameSeat> asked = rig.table.seats().stream()
                    .filter(seat -> Rig.player(seat).request != null)
                    .findFirst();
            if (asked.isPresent()) {
                ObjectNode action = RandomAgent.answer(Rig.player(asked.get()).request, random);
                rig.act(asked.get(), action);
            } else {
                assertThat(rig.timers.step()).as("the table has a next step").isTrue();
            }
        } while (!heard.get(heard.size() - 1).has("seed"));
    }

    private static List<JsonNode> dealt(int decks, String seed, int count) {
        return Stream.generate(new Shoe(decks, seed)::draw)
                .limit(count)
                .<JsonNode>map(card -> card.toJson())
                .toList();
    }
}
