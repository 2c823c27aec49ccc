package a2g.sidecar.games.holdem;

/** How good a hand looks to its holder, from 0 to 100, by rules of thumb. Cards are sets, as {@link HandValue#set} makes them. */
final class Strength {
    static final int WEAK_PAIR = 42;
    static final int TOP_PAIR = 68;
    static final int TWO_PAIR = 80;

    private Strength() {}

    static int of(long hole, long board) {
        return board == 0 ? starting(hole) : made(hole, board, HandValue.score(board));
    }

    /** With a board of three cards or more, whose own score is given. */
    static int made(long hole, long board, int shared) {
        int mine = HandValue.score(hole | board);
        HandValue.Category category = HandValue.category(mine);
        if (category == HandValue.category(shared)) {
            return Long.bitCount(board) < 5 && drawsToFlush(hole, board) ? 45 : 15;
        }
        return switch (category) {
            case HIGH_CARD, PAIR -> HandValue.leadingRank(mine) >= HandValue.leadingRank(shared) ? TOP_PAIR : WEAK_PAIR;
            case TWO_PAIR -> HandValue.category(shared) == HandValue.Category.HIGH_CARD ? TWO_PAIR : 55;
            case THREE_OF_A_KIND, STRAIGHT -> 86;
            case FLUSH, FULL_HOUSE, FOUR_OF_A_KIND, STRAIGHT_FLUSH -> 96;
        };
    }

    private static int starting(long hole) {
        int one = Long.numberOfTrailingZeros(hole);
        int other = Long.numberOfTrailingZeros(Long.highestOneBit(hole));
        int high = Math.max(one % HandValue.SUIT_BITS, other % HandValue.SUIT_BITS);
        int low = Math.min(one % HandValue.SUIT_BITS, other % HandValue.SUIT_BITS);
        if (high == low) {
            return 42 + 4 * high;
        }
        int suited = one / HandValue.SUIT_BITS == other / HandValue.SUIT_BITS ? 7 : 0;
        return 3 * high + 2 * low + suited - Math.min(high - low - 1, 4) * 2;
    }

    private static boolean drawsToFlush(long hole, long board) {
        for (int suit = 0; suit < 4; suit++) {
            if (HandValue.ranks(hole, suit) != 0 && Integer.bitCount(HandValue.ranks(hole | board, suit)) == 4) {
                return true;
            }
        }
        return false;
    }
}
