package a2g.sidecar.games.holdem;

import a2g.sidecar.games.Player;
import a2g.sidecar.games.Purse;
import a2g.sidecar.games.cards.Card;
import a2g.sidecar.games.cards.Draws;
import a2g.sidecar.games.wire.Chips;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A house player. It sees only its own cards and the board, and plays with the house's chips. */
final class Bot implements Player {
    private static final long USUAL_STACK = 200 * Chips.ONE;

    private final String id;
    private final Purse bank;
    private long stack = USUAL_STACK;

    Bot(int number, Purse bank) {
        id = "house-bot-" + number;
        this.bank = bank;
    }

    /** What it brings to the next hand: what it had after the last, unless that is very little or very much. */
    long nextStack(boolean reset) {
        if (reset || stack < USUAL_STACK / 5 || stack > USUAL_STACK * 3) {
            stack = USUAL_STACK;
        }
        return stack;
    }

    /** The total to have in on this street: more than the current bet raises, less than a call folds. */
    static long choose(Betting betting, List<Card> hole, List<Card> board, Draws whims) {
        int strength = (board.isEmpty() ? startingStrength(hole) : strength(hole, board)) + whims.below(15) - 7;
        long toCall = betting.toCall();
        long price = 100 * toCall / (betting.pot() + toCall);
        // The larger the bet, the better the hand that it takes to go on.
        long pressure = Math.min(35, betting.currentBet() / (2 * Chips.ONE));
        boolean bluff = toCall == 0 && whims.below(10) == 0;
        if (betting.mayRaise() && (bluff || strength >= 60 + pressure)) {
            long sized = betting.currentBet() + (betting.pot() + toCall) * 2 / 3;
            return Math.min(betting.allInTo(), Math.max(betting.minRaiseTo(), sized - sized % Chips.ONE));
        }
        return toCall == 0 || strength >= price + pressure ? betting.currentBet() : -1;
    }

    /** From 0 to 100, as is {@link #strength}. */
    private static int startingStrength(List<Card> hole) {
        int high = Math.max(hole.get(0).rank(), hole.get(1).rank());
        int low = Math.min(hole.get(0).rank(), hole.get(1).rank());
        if (high == low) {
            return 42 + 4 * high;
        }
        int suited = hole.get(0).suit() == hole.get(1).suit() ? 7 : 0;
        return 3 * high + 2 * low + suited - Math.min(high - low - 1, 4) * 2;
    }

    private static int strength(List<Card> hole, List<Card> board) {
        HandValue mine = HandValue.of(hole, board);
        HandValue shared = HandValue.of(board);
        if (mine.category() == shared.category()) {
            return board.size() < 5 && drawsToFlush(hole, board) ? 45 : 15;
        }
        boolean plainBoard = shared.category() == HandValue.Category.HIGH_CARD;
        return switch (mine.category()) {
            case HIGH_CARD, PAIR -> mine.leadingRank() >= shared.leadingRank() ? 68 : 42;
            case TWO_PAIR -> plainBoard ? 80 : 55;
            case THREE_OF_A_KIND, STRAIGHT -> 86;
            case FLUSH, FULL_HOUSE, FOUR_OF_A_KIND, STRAIGHT_FLUSH -> 96;
        };
    }

    private static boolean drawsToFlush(List<Card> hole, List<Card> board) {
        return hole.stream()
                .anyMatch(own -> Stream.concat(hole.stream(), board.stream())
                                .filter(card -> card.suit() == own.suit())
                                .count()
                        == 4);
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Purse purse() {
        return bank;
    }

    @Override
    public boolean present() {
        return true;
    }

    @Override
    public boolean watches() {
        return false;
    }

    @Override
    public String tell(String type, ObjectNode fields) {
        return "";
    }

    @Override
    public void settled(long gain, long rake) {
        stack += gain - rake;
    }
}
