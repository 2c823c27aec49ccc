package a2g.sidecar.games.holdem;

import a2g.sidecar.games.cards.Card;
import a2g.sidecar.games.cards.Draws;
import java.util.SplittableRandom;

/** Deals cards that might come, for estimates. Its randomness is its own, so it tells nothing of the real deck's order. */
final class TrialDeck {
    static final long ALL = HandValue.set(Card.DECK);

    private final SplittableRandom random;

    TrialDeck(Draws seed) {
        random = new SplittableRandom(seed.below(Integer.MAX_VALUE));
    }

    /** A set of this many cards, with none of those that are gone. */
    long deal(int count, long gone) {
        long left = ALL & ~gone;
        long dealt = 0;
        while (Long.bitCount(dealt) < count) {
            // Each six random bits name a place in the set, which may hold no card.
            long bits = random.nextLong();
            for (int used = 0; used < 60 && Long.bitCount(dealt) < count; used += 6) {
                dealt |= (1L << ((bits >>> used) & 63)) & left;
            }
        }
        return dealt;
    }
}
