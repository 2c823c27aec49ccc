package a2g.sidecar.games.holdem;

import a2g.sidecar.games.Bot;
import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.cards.Card;
import a2g.sidecar.games.cards.Draws;
import a2g.sidecar.games.wire.Chips;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The luck of one hand. Each deal of cards adds what a seat's hand is worth after it, less the average of that over the
 * cards that could have come. A hand is worth its share of each pot, were all the cards shown, and its share of the bets
 * that are likely to follow.
 *
 * <p>A worth is linear in the boards that are tried for it, so trying only some adds a little noise and no bias.
 */
final class HoldemLuck {
    /** How many hands are scored for the hole cards, among all the players. */
    private static final int HOLE_TRIALS = 256;

    private static final int OTHER_FLOPS = 96;
    private static final int TRIALS_OF_THE_BOARD = 96;
    private static final int TRIALS_OF_ANOTHER_BOARD = 2;

    // The bets that follow the flop, the turn and the river: a least-squares fit to several players' hands against the
    // bots.
    private static final double[] CHIPS_TO_COME = {125, 80, 37};
    private static final double MOST_OF_A_STACK = 0.85;
    private static final double POTS_IF_PASSIVE = 1.35;

    private final List<GameSeat> seats;
    private final Betting betting;
    private final long[] holes;
    private final long allHoles;
    private final TrialDeck deck;

    // The deal in hand: who is in it, and the pots that they play for, after rake.
    private int[] live;
    private double[] amounts;
    private int[][] contenders;

    /** What two of the strongest hands would go on to bet. */
    private double laterBets;

    private final int[] scores;
    private final double[] willing;
    private final double[] shares;

    /** Counts the hole cards. */
    HoldemLuck(List<GameSeat> seats, Betting betting, List<List<Card>> holeCards, String roundSeed) {
        this.seats = seats;
        this.betting = betting;
        holes = holeCards.stream().mapToLong(HandValue::set).toArray();
        allHoles = Arrays.stream(holes).sum();
        deck = new TrialDeck(new Draws(roundSeed + ":luck"));
        scores = new int[holes.length];
        willing = new double[holes.length];
        shares = new double[holes.length];

        // A guess at how many will pay the big blind. Any seat is as likely to get any cards, so the average is an
        // equal share.
        live = IntStream.range(0, holes.length).toArray();
        long paying =
                Arrays.stream(live).filter(player -> !isBotThatBets(player)).count();
        amounts = new double[] {(double) betting.currentBet() * Math.max(2, paying)};
        contenders = new int[][] {live};
        double[] luck = new double[holes.length];
        Arrays.fill(luck, -amounts[0] / holes.length);
        addWorth(luck, 1, 0, HOLE_TRIALS / holes.length);
        credit(luck);
    }

    /** Counts the cards that have just been added to the board. */
    void dealt(List<Card> boardCards, long rakeCap) {
        live = IntStream.range(0, holes.length)
                .filter(player -> !betting.folded(player))
                .toArray();
        if (Arrays.stream(live).noneMatch(this::isAgent)) {
            return;
        }
        // When all tie, each pot's winners are all who contend for it.
        Pots pots = new Pots(betting, player -> 0, rakeCap);
        amounts = pots.pots().stream()
                .mapToDouble(pot -> pot.amount() * pots.shareAfterRake())
                .toArray();
        contenders = pots.pots().stream()
                .map(pot -> pot.winners().stream().mapToInt(Integer::intValue).toArray())
                .toArray(int[][]::new);

        laterBets =
                Chips.ONE * CHIPS_TO_COME[boardCards.size() - 3] * StrictMath.cbrt((double) betting.pot() / Chips.ONE);
        double[] luck = new double[holes.length];
        addWorth(luck, 1, HandValue.set(boardCards), TRIALS_OF_THE_BOARD);
        if (boardCards.size() == 3) {
            for (int flop = 0; flop < OTHER_FLOPS; flop++) {
                addWorth(luck, -1.0 / OTHER_FLOPS, deck.deal(3, allHoles), TRIALS_OF_ANOTHER_BOARD);
            }
        } else {
            long before = HandValue.set(boardCards.subList(0, boardCards.size() - 1));
            long left = TrialDeck.ALL & ~allHoles & ~before;
            for (long rest = left; rest != 0; rest &= rest - 1) {
                addWorth(luck, -1.0 / Long.bitCount(left), before | Long.lowestOneBit(rest), TRIALS_OF_ANOTHER_BOARD);
            }
        }
        credit(luck);
    }

    /** Adds each hand's worth on this board, times the weight. It tries every way to end the board if they are few enough. */
    private void addWorth(double[] sums, double weight, long board, int trials) {
        Arrays.fill(shares, 0);
        int missing = 5 - Long.bitCount(board);
        long left = TrialDeck.ALL & ~allHoles & ~board;
        if (missing == 0) {
            showDown(sums, weight, board);
        } else if (missing == 1 && Long.bitCount(left) <= trials) {
            for (long rest = left; rest != 0; rest &= rest - 1) {
                showDown(sums, weight / Long.bitCount(left), board | Long.lowestOneBit(rest));
            }
        } else {
            for (int trial = 0; trial < trials; trial++) {
                showDown(sums, weight / trials, board | deck.deal(missing, allHoles | board));
            }
        }
        if (board != 0) {
            addLaterBets(sums, board);
        }
    }

    private void showDown(double[] sums, double weight, long board) {
        for (int player : live) {
            scores[player] = HandValue.score(holes[player] | board);
        }
        for (int pot = 0; pot < amounts.length; pot++) {
            int best = 0;
            int winners = 0;
            for (int player : contenders[pot]) {
                winners = scores[player] > best ? 1 : winners + (scores[player] == best ? 1 : 0);
                best = Math.max(best, scores[player]);
            }
            for (int player : contenders[pot]) {
                if (scores[player] == best) {
                    sums[player] += weight / winners * amounts[pot];
                    shares[player] += pot == 0 ? weight / winners : 0;
                }
            }
        }
    }

    /**
     * An agent and a bot go on to bet more, the larger the pot and the better that both hands look, and that goes to
     * whichever wins. Little is expected of an agent that has not yet raised, and nothing of two agents, who may never bet.
     */
    private void addLaterBets(double[] sums, long board) {
        int shared = HandValue.score(board);
        for (int player : live) {
            double strength = Strength.made(holes[player], board, shared) / 100.0;
            willing[player] = strength * strength;
        }
        for (int player : live) {
            for (int rival : live) {
                if (isAgent(player) && isBotThatBets(rival)) {
                    double most = MOST_OF_A_STACK * Math.min(betting.stack(player), betting.stack(rival));
                    if (!betting.hasRaised(player)) {
                        most = Math.min(most, POTS_IF_PASSIVE * betting.pot());
                    }
                    sums[player] += Math.min(most, laterBets * willing[player] * willing[rival])
                            * (shares[player] - shares[rival]);
                }
            }
        }
    }

    private void credit(double[] luck) {
        for (int player : live) {
            if (isAgent(player)) {
                seats.get(player).addLuck(luck[player]);
            }
        }
    }

    private boolean isAgent(int player) {
        return !(seats.get(player).player() instanceof Bot);
    }

    private boolean isBotThatBets(int player) {
        return seats.get(player).player() instanceof Bot bot && BotStyle.named(bot.style()) != BotStyle.CALLER;
    }
}
