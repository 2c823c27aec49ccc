package a2g.sidecar.games.blackjack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.RecordingPlayer;
import a2g.sidecar.games.Trial;
import a2g.sidecar.games.cards.Card;
import a2g.sidecar.games.cards.Cards;
import a2g.sidecar.games.wire.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class BlackjackLuckTest {
    private static final int ROUNDS = 100_000;

    @Test
    void basicStrategyIsLeftWithLittleButTheHouseEdge() {
        Trial trial = new Trial(BlackjackTable.GAME, "{'seed':'good'}", ROUNDS, staking(BlackjackLuckTest::basic), 500);
        trial.assertFair("Blackjack, basic strategy");
        assertThat(trial.noiseLeft()).isLessThan(0.03);
        assertThat(trial.skill.mean() / 10).isCloseTo(-0.004, within(0.0005));
    }

    @Test
    void isFairToAPlayerWhoInsuresSplitsAndDoublesEverything() {
        Trial trial = new Trial(
                BlackjackTable.GAME,
                "{'seed':'bad'}",
                ROUNDS,
                staking(request -> {
                    List<String> offered = offered(request);
                    return offered.get(offered.size() - 1);
                }),
                500);
        trial.assertFair("Blackjack, every stake");
        assertThat(trial.noiseLeft()).isLessThan(0.5);
    }

    @Test
    void isFairToRandomPlayersWhoShareAShoe() {
        Random random = new Random(1);
        new Trial(
                        BlackjackTable.GAME,
                        "{'seed':'random'}",
                        ROUNDS,
                        staking(request -> {
                            List<String> offered = offered(request);
                            return offered.get(random.nextInt(offered.size()));
                        }),
                        50,
                        50)
                .assertFair("Blackjack, random");
    }

    /** A fault in the count of the shoe is too small for a sample to show, so this weighs every way that a round can go. */
    @ParameterizedTest
    @CsvSource({"As Ts Ad, SPLIT", "5s Ts 6d, DOUBLE_DOWN", "Ts As 2d, HIT", "As 9s Kd, STAND"})
    void averagesExactlyNothingAfterTheFirstCards(String first, HandMove move) {
        assertThat(averageLuck(new ArrayList<>(Cards.of(first)), move)).isCloseTo(0, within(1e-9));
    }

    /** The cards are the player's first, the up card, the player's second, and then the rest in the order of the shoe. */
    private static double averageLuck(List<Card> cards, HandMove move) {
        double luck = luckAfterTheDeal(cards, move);
        if (!Double.isNaN(luck)) {
            return luck;
        }
        double sum = 0;
        for (Card next : Cards.of("As 2s 3s 4s 5s 6s 7s 8s 9s Ts")) {
            long left = (next.rank() == 10 ? 96 : 24)
                    - cards.stream()
                            .filter(card -> Hand.points(card) == Hand.points(next))
                            .count();
            double chance = left / (312.0 - cards.size());
            cards.add(next);
            sum += chance * averageLuck(cards, move);
            cards.remove(cards.size() - 1);
        }
        return sum;
    }

    /** Insures, makes the one move and stands. It is NaN if the round needs more cards than these. */
    private static double luckAfterTheDeal(List<Card> cards, HandMove move) {
        int[] drawn = {0};
        Deal deal =
                new Deal(() -> drawn[0]++ < cards.size() ? cards.get(drawn[0] - 1) : new Card(9, 0), List.of(1000L));
        GameSeat seat = new GameSeat(new RecordingPlayer("p", 0), 0, 0);
        BlackjackLuck luck = new BlackjackLuck(deal, List.of(seat));
        double dealt = seat.luck();
        luck.peek(deal.upCard().rank() == Card.ACE ? Map.of(seat, 500L) : Map.of());
        if (deal.turn() == 0) {
            deal.play(0, move).forEach(hand -> luck.drew(0, hand, move));
        }
        deal.playDealer();
        luck.dealerPlayed();
        return drawn[0] > cards.size() ? Double.NaN : seat.luck() - dealt;
    }

    private static Trial.Strategy staking(Function<JsonNode, String> move) {
        return (table, request) -> request.has("playerHand")
                ? Wire.object().put("action", move.apply(request))
                : Wire.object().put("action", "place_bet").put("amount", 10);
    }

    private static String basic(JsonNode request) {
        Hand hand = new Hand(0);
        Cards.of(request.path("playerHand")).forEach(hand::take);
        List<HandMove> moves = Stream.of(HandMove.values())
                .filter(move -> offered(request).contains(Wire.name(move)))
                .toList();
        return Wire.name(DealTest.basicStrategy(
                hand, new Card(request.at("/dealerUpCard/rank").intValue(), 0), moves));
    }

    private static List<String> offered(JsonNode request) {
        return request.path("availableActions").findValuesAsString("type");
    }
}
