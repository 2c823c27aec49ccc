package a2g.sidecar.games.blackjack;

import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * What a hand is worth against one up card, in bets, under basic strategy with an endless shoe, once the dealer is known
 * to have no natural. A card is given by its points, an ace as 1. A total is a hard total, with {@link #ACE} added if it
 * holds one.
 */
final class HandOdds {
    private static final int ACE = 32;
    private static final int TOTALS = 2 * ACE;
    private static final int BUST = Hand.BEST + 1;

    /** By the dealer's total, and the value that the player stands on. */
    private static final double[][] SHOWDOWN = showdowns();

    private static final HandOdds[] BY_UP_CARD =
            IntStream.rangeClosed(1, 10).mapToObj(HandOdds::new).toArray(HandOdds[]::new);

    private final double[] standing = new double[TOTALS];
    private final double[] playing = new double[TOTALS];
    private final double[] mayDouble = new double[TOTALS];

    private HandOdds(int up) {
        int natural = completesNatural(up);
        for (int total = 0; total < TOTALS; total++) {
            int mine = total;
            standing[total] = average(hole -> hole == natural ? 0 : against(add(add(0, up), hole), mine))
                    / average(hole -> hole == natural ? 0 : 1);
        }
        fromHighest(total -> {
            if (value(total) >= Hand.BEST) {
                playing[total] = standing[total];
                mayDouble[total] = standing[total];
            } else {
                playing[total] = Math.max(standing[total], average(card -> playing[add(total, card)]));
                mayDouble[total] = Math.max(playing[total], 2 * average(card -> standing[add(total, card)]));
            }
        });
    }

    static HandOdds against(int up) {
        return BY_UP_CARD[up - 1];
    }

    /** The hole card that would make a natural of this up card, or 0. */
    static int completesNatural(int up) {
        return up == 1 || up == 10 ? 11 - up : 0;
    }

    static int add(int total, int card) {
        return Math.min(total % ACE + card, BUST) + (total >= ACE || card == 1 ? ACE : 0);
    }

    /** What a finished hand is worth while the dealer, who holds two cards or more, plays on. */
    static double against(int dealerTotal, int total) {
        return SHOWDOWN[dealerTotal][value(total)];
    }

    /** The first two cards of a box. */
    double dealt(int first, int second) {
        int total = add(add(0, first), second);
        if (value(total) == Hand.BEST) {
            return 1.5;
        }
        return first == second ? pair(first) : mayDouble[total];
    }

    /** One half of a split pair, with its new card. */
    double afterSplit(int kept, int card) {
        return card == kept && kept != 1 ? pair(kept) : withoutResplit(kept, card);
    }

    /** A hand that may still hit. */
    double playing(int total) {
        return playing[total];
    }

    double standing(int total) {
        return standing[total];
    }

    private double pair(int kept) {
        return Math.max(mayDouble[add(add(0, kept), kept)], 2 * average(card -> withoutResplit(kept, card)));
    }

    private double withoutResplit(int kept, int card) {
        return (kept == 1 ? standing : mayDouble)[add(add(0, kept), card)];
    }

    private static double[][] showdowns() {
        double[][] worth = new double[TOTALS][BUST + 1];
        fromHighest(dealer -> Arrays.setAll(worth[dealer], mine -> {
            if (mine == BUST) {
                return -1;
            }
            if (value(dealer) < Deal.DEALER_STANDS) {
                return average(card -> worth[add(dealer, card)][mine]);
            }
            return value(dealer) == BUST ? 1 : Integer.signum(mine - value(dealer));
        }));
        return worth;
    }

    private static int value(int total) {
        int hard = Math.min(total % ACE, BUST);
        return total >= ACE && hard + 10 <= Hand.BEST ? hard + 10 : hard;
    }

    /** Visits each total after all that a card can make of it. */
    private static void fromHighest(IntConsumer visit) {
        for (int hard = BUST; hard > 0; hard--) {
            visit.accept(hard);
            visit.accept(hard + ACE);
        }
    }

    private static double average(IntToDoubleFunction worth) {
        double sum = 3 * worth.applyAsDouble(10);
        for (int card = 1; card <= 10; card++) {
            sum += worth.applyAsDouble(card);
        }
        return sum / 13;
    }
}
