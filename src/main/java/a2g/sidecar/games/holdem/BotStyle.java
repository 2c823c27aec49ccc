package a2g.sidecar.games.holdem;

import a2g.sidecar.games.cards.Card;
import a2g.sidecar.games.cards.Draws;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Wire;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The ways in which a bot plays. Each is given only the betting, its own cards, the board and its dice. */
enum BotStyle {
    /** Plays many hands, bets the good ones, gives up weak ones to large bets, and seldom bluffs. */
    STANDARD,
    /** Checks or calls, whatever it holds. */
    CALLER,
    /** Raises the pot on most turns, whatever it holds. */
    MANIAC,
    /** Plays few hands, and bets them hard. */
    TIGHT,
    /** Goes by its chance of winning, the price and its position. */
    STRONG;

    static final List<String> NAMES = Stream.of(values()).map(Wire::name).toList();

    private static final long FOLD = -1;
    private static final int EQUITY_TRIALS = 150;

    static BotStyle named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** The total to have in on this street: more than the current bet raises, less than a call folds. */
    long choose(Betting betting, List<Card> holeCards, List<Card> boardCards, Draws dice) {
        long hole = HandValue.set(holeCards);
        long board = HandValue.set(boardCards);
        return switch (this) {
            case STANDARD -> standard(betting, Strength.of(hole, board), dice);
            case CALLER -> betting.currentBet();
            case MANIAC -> dice.below(10) < 7 ? raise(betting, 1, 1) : betting.currentBet();
            case TIGHT -> tight(betting, Strength.of(hole, board), board == 0);
            case STRONG -> strong(betting, equity(hole, board, new TrialDeck(dice)), board == 0, dice);
        };
    }

    private static long standard(Betting betting, int cards, Draws dice) {
        int strength = cards + dice.below(15) - 7;
        long toCall = betting.toCall();
        long price = 100 * toCall / (betting.pot() + toCall);
        // The larger the bet, the better the hand that it takes to go on.
        long pressure = Math.min(35, betting.currentBet() / (2 * Chips.ONE));
        boolean bluff = toCall == 0 && dice.below(10) == 0;
        if (betting.mayRaise() && (bluff || strength >= 60 + pressure)) {
            return raise(betting, 2, 3);
        }
        return callIf(strength >= price + pressure, betting);
    }

    private static long tight(Betting betting, int strength, boolean preflop) {
        int raises = betting.rivalRaises();
        if (preflop) {
            return strength >= Math.min(90, 58 + 14 * raises)
                    ? raise(betting, 1, 1)
                    : callIf(strength >= Math.min(74, 56 + 6 * raises), betting);
        }
        if (strength >= Strength.TWO_PAIR || (strength >= Strength.TOP_PAIR && betting.toCall() == 0)) {
            return raise(betting, 3, 4);
        }
        return callIf(
                strength >= Strength.TOP_PAIR || (strength >= Strength.WEAK_PAIR && price(betting) < 0.3), betting);
    }

    private static long strong(Betting betting, double equity, boolean preflop, Draws dice) {
        int rivals = 0;
        int later = 0;
        for (int player = 0; player < betting.players(); player++) {
            if (player != betting.turn() && !betting.folded(player)) {
                rivals++;
                later += player > betting.turn() ? 1 : 0;
            }
        }
        int raises = betting.rivalRaises();
        if (preflop && raises == 0) {
            // The fewer who will act after it on later streets, the more hands it opens.
            double needed = rivals == 1 ? 0.42 + 0.1 * later : 0.53 + 0.012 * Math.min(later, 5) + 0.005 * rivals;
            return equity >= needed ? raise(betting, 3, 4) : callIf(price(betting) < equity - 0.25, betting);
        }
        // Each further rival, and each raise by one, counts as part of another random hand to beat.
        double hands = 1 + (preflop ? 0.15 : 0.6) * (rivals - 1) + (preflop ? 0.35 : 0.85) * Math.min(raises, 3);
        double chance = StrictMath.pow(equity, hands) + (later == 0 ? 0.03 : 0);
        if (betting.toCall() > 0) {
            return chance >= (preflop ? 0.55 : 0.75)
                    ? raise(betting, 1, 1)
                    : callIf(chance >= price(betting) + 0.03, betting);
        }
        if (chance >= 0.58) {
            return raise(betting, 3, 4);
        }
        boolean bluff = rivals == 1 && later == 0 && raises <= 1 && dice.below(3) > 0;
        return bluff ? raise(betting, 2, 5) : betting.currentBet();
    }

    /** The share of showdowns that it would take from one random hand. */
    private static double equity(long hole, long board, TrialDeck deck) {
        int lead = 0;
        for (int trial = 0; trial < EQUITY_TRIALS; trial++) {
            long full = board | deck.deal(5 - Long.bitCount(board), hole | board);
            lead += Integer.signum(HandValue.score(hole | full) - HandValue.score(deck.deal(2, hole | full) | full));
        }
        return 0.5 + 0.5 * lead / EQUITY_TRIALS;
    }

    /** The share of the pot that a call would be. */
    private static double price(Betting betting) {
        return (double) betting.toCall() / (betting.pot() + betting.toCall());
    }

    /** By this fraction of the pot, in whole chips. It calls if it may not raise. */
    private static long raise(Betting betting, int numerator, int denominator) {
        if (!betting.mayRaise()) {
            return betting.currentBet();
        }
        long sized = betting.currentBet() + (betting.pot() + betting.toCall()) * numerator / denominator;
        return Math.min(betting.allInTo(), Math.max(betting.minRaiseTo(), sized - sized % Chips.ONE));
    }

    private static long callIf(boolean worthIt, Betting betting) {
        return worthIt || betting.toCall() == 0 ? betting.currentBet() : FOLD;
    }
}
