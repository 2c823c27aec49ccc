package a2g.sidecar.games.blackjack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import a2g.sidecar.games.cards.Card;
import a2g.sidecar.games.cards.Cards;
import a2g.sidecar.games.cards.Shoe;
import a2g.sidecar.house.SpecFile;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DealTest {
    private static final long BET = 1000;

    @Test
    void basicStrategyComesOutNearTheEdgeThatTheSpecStates() {
        int rounds = 1_000_000;
        long net = 0;
        for (int round = 0; round < rounds; round++) {
            Deal deal = new Deal(new Shoe(Deal.DECKS, "round " + round)::draw, List.of(BET));
            while (deal.turn() == 0) {
                deal.play(0, basicStrategy(deal.hand(0), deal.upCard(), deal.moves(0, Long.MAX_VALUE)));
            }
            net += net(deal);
        }
        double percent = -100.0 * net / BET / rounds;
        System.out.printf("House edge over %d rounds: %.3f%%%n", rounds, percent);
        double stated = Double.parseDouble(
                new SpecFile("blackjack").frontMatter("houseEdge").replace("%", ""));
        // Two standard errors: a round's result has a deviation of about 1.15 bets.
        assertThat(percent).isCloseTo(stated, within(0.23));
    }

    /** The cards come in the order of the deal: player, dealer's up card, player, hole card, then the draws. */
    @ParameterizedTest
    @CsvSource({
        "As 9c Kd 7c, '', 1500",
        "As Ac Kd Kc, '', 0",
        "Ts Kc Td Ac, '', -1000",
        "Ts Ac 8d 6c, STAND, 1000",
        "Ts Tc 6d 6c 6h, HIT, -1000",
        "6s 6c 5d Tc 2h Kh, DOUBLE_DOWN, 2000",
        "As Tc Ad 9c Kh 5h, SPLIT, 0",
        "8s Tc 8d 8c 3h Th 9h, SPLIT DOUBLE_DOWN STAND, 2000"
    })
    void aRoundPaysByTheRules(String cards, String moves, long net) {
        Iterator<Card> shoe = Cards.of(cards).iterator();
        Deal deal = new Deal(shoe::next, List.of(BET));
        Stream.of(moves.split(" "))
                .filter(move -> !move.isEmpty())
                .forEach(move -> deal.play(0, HandMove.valueOf(move)));
        assertThat(deal.turn()).isEqualTo(-1);
        assertThat(net(deal)).isEqualTo(net);
        assertThat(shoe).isExhausted();
    }

    @Test
    void splittingNeedsChipsAndStopsAtFourHands() {
        Deal deal = new Deal(() -> new Card(8, 0), List.of(BET));
        assertThat(deal.moves(0, BET - 1)).containsExactly(HandMove.HIT, HandMove.STAND);
        while (deal.moves(0, BET).contains(HandMove.SPLIT)) {
            deal.play(0, HandMove.SPLIT);
        }
        assertThat(deal.hands(0)).hasSize(4);
    }

    private static long net(Deal deal) {
        deal.playDealer();
        return deal.hands(0).stream()
                .mapToLong(hand -> HandResult.of(hand, deal.dealer()).returns(hand.bet()) - hand.bet())
                .sum();
    }

    /** The table in the spec's Strategy Hints. */
    static HandMove basicStrategy(Hand hand, Card upCard, List<HandMove> moves) {
        int up = upCard.rank() == Card.ACE ? 11 : Hand.points(upCard);
        int value = hand.value();
        boolean split = switch (Hand.points(hand.cards().get(0))) {
            case 1, 8 -> true;
            case 9 -> up <= 9 && up != 7;
            case 2, 3, 7 -> up <= 7;
            case 6 -> up <= 6;
            case 4 -> up == 5 || up == 6;
            default -> false;
        };
        if (split && moves.contains(HandMove.SPLIT)) {
            return HandMove.SPLIT;
        }
        boolean doubleDown = hand.soft()
                ? value >= 13 && value <= 18 && up <= 6 && up >= 5 - (value - 13) / 2
                : (value == 11 && up <= 10) || (value == 10 && up <= 9) || (value == 9 && up >= 3 && up <= 6);
        if (doubleDown && moves.contains(HandMove.DOUBLE_DOWN)) {
            return HandMove.DOUBLE_DOWN;
        }
        boolean stand = hand.soft()
                ? value >= 19 || (value == 18 && up <= 8)
                : value >= 17 || (value >= 13 && up <= 6) || (value == 12 && up >= 4 && up <= 6);
        return stand ? HandMove.STAND : HandMove.HIT;
    }
}
