package a2g.sidecar.games.holdem;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.games.cards.Card;
import a2g.sidecar.games.cards.Cards;
import a2g.sidecar.games.cards.Shoe;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HandValueTest {
    @Test
    void fiveCardHandsHaveTheKnownCounts() {
        long[] counts = new long[HandValue.Category.values().length];
        Set<Integer> distinct = new HashSet<>();
        eachHand(new ArrayList<>(), Card.DECK, 0, score -> {
            counts[HandValue.category(score).ordinal()]++;
            distinct.add(score);
        });
        assertThat(counts).containsExactly(1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 40);
        assertThat(distinct).hasSize(7462);
    }

    @Test
    void sevenCardsAreWorthTheirBestFive() {
        for (int seed = 0; seed < 20_000; seed++) {
            List<Card> seven =
                    Stream.generate(new Shoe(1, "seed " + seed)::draw).limit(7).toList();
            List<Integer> scores = new ArrayList<>();
            eachHand(new ArrayList<>(), seven, 0, scores::add);
            assertThat(HandValue.score(HandValue.set(seven))).as("%s", seven).isEqualTo(Collections.max(scores));
        }
    }

    @Test
    void handsRankInTheirOrder() {
        Stream<String> weakestFirst = Stream.of(
                "7c5d4h3s2c",
                "AcKdQhJs9c",
                "2c2dAhKsQc",
                "3c3d5h4s2c",
                "3c3d6h4s2c",
                "KcKdQhQsAc",
                "AcAd2h2s3c",
                "2c2d2h4s3c",
                "Ac2d3h4s5c",
                "2c3d4h5s6c",
                "AcKdQhJsTc",
                "7c5c4c3c2c",
                "2c2d2hAsAc",
                "3c3d3h2s2c",
                "2c2d2h2s3c",
                "Ac2c3c4c5c",
                "AcKcQcJcTc");
        assertThat(weakestFirst.map(cards -> HandValue.score(HandValue.set(Cards.of(cards)))))
                .isSorted()
                .doesNotHaveDuplicates();
    }

    private static void eachHand(List<Card> hand, List<Card> from, int next, Consumer<Integer> visit) {
        if (hand.size() == 5) {
            visit.accept(HandValue.score(HandValue.set(hand)));
            return;
        }
        for (int i = next; i < from.size(); i++) {
            hand.add(from.get(i));
            eachHand(hand, from, i + 1, visit);
            hand.remove(hand.size() - 1);
        }
    }
}
