package a2g.sidecar.games.holdem;

import a2g.sidecar.games.cards.Card;
import java.util.List;

/**
 * The best poker hand among up to seven cards. A higher score wins: the category, then the set of ranks that make it,
 * then the set of kickers. A set of cards is a {@code long}, so that thousands of boards can be tried in each hand.
 */
final class HandValue {
    static final int SUIT_BITS = 16;

    private static final int RANKS = 13;
    private static final Category[] CATEGORIES = Category.values();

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

    private HandValue() {}

    /** A card's bit is its rank, counted from the start of its suit's bits. */
    static long set(List<Card> cards) {
        long set = 0;
        for (Card card : cards) {
            set |= 1L << (card.suit() * SUIT_BITS + card.rank());
        }
        return set;
    }

    static int ranks(long cards, int suit) {
        return (int) (cards >>> (suit * SUIT_BITS)) & 0xFFFF;
    }

    static int score(List<Card> hole, List<Card> board) {
        return score(set(hole) | set(board));
    }

    static int score(long cards) {
        int clubs = ranks(cards, 0);
        int diamonds = ranks(cards, 1);
        int hearts = ranks(cards, 2);
        int spades = ranks(cards, 3);
        // Seven cards with a flush in them hold no full house and no four of a kind.
        int flush = ifFlush(clubs) | ifFlush(diamonds) | ifFlush(hearts) | ifFlush(spades);
        if (flush != 0) {
            return straightTop(flush) != 0
                    ? pack(Category.STRAIGHT_FLUSH, straightTop(flush), 0)
                    : pack(Category.FLUSH, highest(flush, 5), 0);
        }
        // The ranks that are held at least once, twice, and so on.
        int any = clubs | diamonds | hearts | spades;
        int pairs = (clubs & diamonds) | (hearts & spades) | ((clubs | diamonds) & (hearts | spades));
        int threes = (clubs & diamonds & (hearts | spades)) | (hearts & spades & (clubs | diamonds));
        int fours = clubs & diamonds & hearts & spades;
        if (fours != 0) {
            return pack(Category.FOUR_OF_A_KIND, fours, highest(any & ~fours, 1));
        }
        int three = Integer.highestOneBit(threes);
        if (three != 0 && pairs != three) {
            return pack(Category.FULL_HOUSE, three, highest(pairs & ~three, 1));
        }
        int straight = straightTop(any);
        if (straight != 0) {
            return pack(Category.STRAIGHT, straight, 0);
        }
        if (three != 0) {
            return pack(Category.THREE_OF_A_KIND, three, highest(any & ~three, 2));
        }
        if (Integer.bitCount(pairs) >= 2) {
            int both = highest(pairs, 2);
            return pack(Category.TWO_PAIR, both, highest(any & ~both, 1));
        }
        return pairs != 0
                ? pack(Category.PAIR, pairs, highest(any & ~pairs, 3))
                : pack(Category.HIGH_CARD, highest(any, 5), 0);
    }

    static Category category(int score) {
        return CATEGORIES[score >> (2 * RANKS)];
    }

    /** The rank that counts most: the pair's, the straight's top card's, and so on. */
    static int leadingRank(int score) {
        return 2 + Integer.numberOfTrailingZeros(Integer.highestOneBit((score >> RANKS) % (1 << RANKS)));
    }

    private static int ifFlush(int ranks) {
        return Integer.bitCount(ranks) >= 5 ? ranks : 0;
    }

    private static int straightTop(int ranks) {
        int all = ranks | ((ranks >> Card.ACE) << 1);
        return Integer.highestOneBit(all & (all << 1) & (all << 2) & (all << 3) & (all << 4));
    }

    private static int highest(int ranks, int count) {
        int kept = ranks;
        for (int extra = Integer.bitCount(ranks) - count; extra > 0; extra--) {
            kept &= kept - 1;
        }
        return kept;
    }

    private static int pack(Category category, int made, int kickers) {
        return (category.level << (2 * RANKS)) | ((made >> 2) << RANKS) | (kickers >> 2);
    }
}
