package a2g.sidecar.games.holdem;

import a2g.sidecar.games.cards.Card;
import java.util.ArrayList;
import java.util.List;

/** The best poker hand among up to seven cards. A higher score wins: the category, then five ranks of 4 bits each. */
record HandValue(Category category, int score) {

    /** The kinds of hand, weakest first. */
    enum Category {
        HIGH_CARD(0),
        PAIR(1),
        TWO_PAIR(2),
        THREE_OF_A_KIND(3),
        STRAIGHT(4),
        FLUSH(5),
        FULL_HOUSE(6),
        FOUR_OF_A_KIND(7),
        STRAIGHT_FLUSH(8);

        private final int level;

        Category(int level) {
            this.level = level;
        }
    }

    static HandValue of(List<Card> hole, List<Card> board) {
        List<Card> cards = new ArrayList<>(hole);
        cards.addAll(board);
        return of(cards);
    }

    static HandValue of(List<Card> cards) {
        // Sets of ranks, a bit for each: those of each suit, and those held at least once, twice, and so on.
        int[] suits = new int[4];
        int any = 0;
        int pairs = 0;
        int threes = 0;
        int fours = 0;
        for (Card card : cards) {
            int bit = 1 << card.rank();
            suits[card.suit()] |= bit;
            fours |= threes & bit;
            threes |= pairs & bit;
            pairs |= any & bit;
            any |= bit;
        }
        int flush = 0;
        for (int suit : suits) {
            flush = Integer.bitCount(suit) >= 5 ? suit : flush;
        }
        if (straightTop(flush) != 0) {
            return value(Category.STRAIGHT_FLUSH, straightTop(flush), 0);
        }
        if (fours != 0) {
            return value(Category.FOUR_OF_A_KIND, fours, highest(any & ~fours, 1));
        }
        int three = highest(threes, 1);
        if (three != 0 && pairs != three) {
            return value(Category.FULL_HOUSE, three, highest(pairs & ~three, 1));
        }
        if (flush != 0) {
            return value(Category.FLUSH, highest(flush, 5), 0);
        }
        if (straightTop(any) != 0) {
            return value(Category.STRAIGHT, straightTop(any), 0);
        }
        if (three != 0) {
            return value(Category.THREE_OF_A_KIND, three, highest(any & ~three, 2));
        }
        if (Integer.bitCount(pairs) >= 2) {
            int both = highest(pairs, 2);
            return value(Category.TWO_PAIR, both, highest(any & ~both, 1));
        }
        return pairs != 0
                ? value(Category.PAIR, pairs, highest(any & ~pairs, 3))
                : value(Category.HIGH_CARD, highest(any, 5), 0);
    }

    /** The rank that counts most: the pair's, the straight's top card's, and so on. */
    int leadingRank() {
        return (score >> 16) & 0xF;
    }

    private static int straightTop(int ranks) {
        int withLowAce = ranks | ((ranks >> Card.ACE) << 1);
        int tops = withLowAce;
        for (int below = 1; below < 5; below++) {
            tops &= withLowAce << below;
        }
        return Integer.highestOneBit(tops);
    }

    private static int highest(int ranks, int count) {
        int kept = ranks;
        while (Integer.bitCount(kept) > count) {
            kept &= kept - 1;
        }
        return kept;
    }

    private static HandValue value(Category category, int made, int kickers) {
        int score = category.level << 20;
        int shift = 16;
        for (int ranks : new int[] {made, kickers}) {
            for (int rest = ranks; rest != 0; rest ^= Integer.highestOneBit(rest)) {
                score |= (31 - Integer.numberOfLeadingZeros(rest)) << shift;
                shift -= 4;
            }
        }
        return new HandValue(category, score);
    }
}
