package a2g.sidecar.games.blackjack;

import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.cards.Card;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/**
 * The luck of one round. Each card adds what a hand is worth with it, less the average of that over the cards that could
 * have come. The worths are estimates, but the chances are exact, and that alone makes the mean 0.
 *
 * <p>The hole card counts as unseen until it is turned over, since no player could act on it.
 */
final class BlackjackLuck {
    private static final double AVERAGE_DEAL = averageDeal();

    private final Deal deal;
    private final List<GameSeat> boxes;
    private final int up;
    private final HandOdds odds;

    /** How many cards of each number of points are in the shoe or the hole. */
    private final int[] unseen = newShoe();

    private int unseenCount = Deal.DECKS * Card.DECK.size();

    /** What the peek has shown the hole card not to be, or 0. */
    private final int notInHole;

    /** Counts the first cards. Any box's two and the up card are as likely as the top three of a new shoe. */
    BlackjackLuck(Deal deal, List<GameSeat> boxes) {
        this.deal = deal;
        this.boxes = boxes;
        up = Hand.points(deal.upCard());
        odds = HandOdds.against(up);
        notInHole = HandOdds.completesNatural(up);
        see(up);
        for (int box = 0; box < boxes.size(); box++) {
            Hand hand = deal.hand(box);
            see(points(hand, 0));
            see(points(hand, 1));
            boxes.get(box).addLuck(hand.bet() * (beforePeek(up, points(hand, 0), points(hand, 1)) - AVERAGE_DEAL));
        }
    }

    /** Comes after insurance is bought, and before any move. */
    void peek(Map<GameSeat, Long> insured) {
        double surprise = (deal.dealer().natural() ? 1 : 0) - (double) unseen[notInHole] / unseenCount;
        for (int box = 0; box < boxes.size(); box++) {
            Hand hand = deal.hand(box);
            double swing = (hand.natural() ? 0 : -1) - odds.dealt(points(hand, 0), points(hand, 1));
            boxes.get(box).addLuck(surprise * (hand.bet() * swing + 3 * insured.getOrDefault(boxes.get(box), 0L)));
        }
    }

    /** The hand's last card has just come, by this move. */
    void drew(int box, Hand hand, HandMove move) {
        int last = hand.cards().size() - 1;
        int before = total(hand, last);
        IntToDoubleFunction worth = switch (move) {
            case SPLIT -> card -> odds.afterSplit(points(hand, 0), card);
            case HIT -> card -> odds.playing(HandOdds.add(before, card));
            case DOUBLE_DOWN, STAND -> card -> odds.standing(HandOdds.add(before, card));
        };
        // The shoe has the unseen cards less the one in the hole.
        IntToDoubleFunction chance = card -> (unseen[card] - chanceInHole(card)) / (unseenCount - 1);
        boxes.get(box).addLuck(hand.bet() * beyondAverage(points(hand, last), worth, chance));
        see(points(hand, last));
    }

    /** Counts the hole card and the dealer's draws. */
    void dealerPlayed() {
        Hand dealer = deal.dealer();
        for (int drawn = 1; drawn < dealer.cards().size() && !dealer.natural(); drawn++) {
            int before = total(dealer, drawn);
            IntToDoubleFunction chance = drawn == 1 ? this::chanceInHole : card -> (double) unseen[card] / unseenCount;
            for (int box = 0; box < boxes.size(); box++) {
                for (Hand hand : deal.hands(box)) {
                    if (!hand.natural()) {
                        int mine = total(hand, hand.cards().size());
                        IntToDoubleFunction worth = card -> HandOdds.against(HandOdds.add(before, card), mine);
                        boxes.get(box).addLuck(hand.bet() * beyondAverage(points(dealer, drawn), worth, chance));
                    }
                }
            }
            see(points(dealer, drawn));
        }
    }

    private double chanceInHole(int card) {
        return card == notInHole ? 0 : (double) unseen[card] / (unseenCount - unseen[notInHole]);
    }

    private void see(int card) {
        unseen[card]--;
        unseenCount--;
    }

    private static double beyondAverage(int drawn, IntToDoubleFunction worth, IntToDoubleFunction chance) {
        double luck = worth.applyAsDouble(drawn);
        for (int card = 1; card <= 10; card++) {
            luck -= chance.applyAsDouble(card) * worth.applyAsDouble(card);
        }
        return luck;
    }

    private static double beforePeek(int up, int first, int second) {
        double dealerNatural = up == 1 ? 4 / 13.0 : up == 10 ? 1 / 13.0 : 0;
        double lost = second == HandOdds.completesNatural(first) ? 0 : -1;
        return dealerNatural * lost + (1 - dealerNatural) * HandOdds.against(up).dealt(first, second);
    }

    private static double averageDeal() {
        double sum = 0;
        double ways = 0;
        int[] shoe = newShoe();
        for (int up = 1; up <= 10; up++) {
            for (int first = 1; first <= 10; first++) {
                for (int second = 1; second <= 10; second++) {
                    double these = (double) shoe[up]
                            * (shoe[first] - (first == up ? 1 : 0))
                            * (shoe[second] - (second == up ? 1 : 0) - (second == first ? 1 : 0));
                    sum += these * beforePeek(up, first, second);
                    ways += these;
                }
            }
        }
        return sum / ways;
    }

    private static int[] newShoe() {
        int[] counts = new int[11];
        Arrays.fill(counts, 1, 10, 4 * Deal.DECKS);
        counts[10] = 16 * Deal.DECKS;
        return counts;
    }

    /** Of the hand's first cards. */
    private static int total(Hand hand, int cards) {
        int total = 0;
        for (int i = 0; i < cards; i++) {
            total = HandOdds.add(total, points(hand, i));
        }
        return total;
    }

    private static int points(Hand hand, int index) {
        return Hand.points(hand.cards().get(index));
    }
}
