package a2g.sidecar.games.blackjack;

import a2g.sidecar.games.cards.Card;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The cards and rules of one round. Each player has a box, numbered in the order of play. */
final class Deal {
    static final int DECKS = 6;
    static final int DEALER_STANDS = 17;

    private static final int MAX_HANDS = 4;

    private final Supplier<Card> shoe;
    private final List<List<Hand>> boxes = new ArrayList<>();
    private final Hand dealer = new Hand(0);

    Deal(Supplier<Card> shoe, List<Long> bets) {
        this.shoe = shoe;
        bets.forEach(bet -> boxes.add(new ArrayList<>(List.of(new Hand(bet)))));
        for (int pass = 0; pass < 2; pass++) {
            boxes.forEach(box -> box.get(0).take(shoe.get()));
            dealer.take(shoe.get());
        }
    }

    Hand dealer() {
        return dealer;
    }

    Card upCard() {
        return dealer.cards().get(0);
    }

    List<Hand> hands(int box) {
        return boxes.get(box);
    }

    /** The box's first unfinished hand, or else its last. */
    Hand hand(int box) {
        List<Hand> hands = hands(box);
        for (Hand hand : hands) {
            if (!hand.finished()) {
                return hand;
            }
        }
        return hands.get(hands.size() - 1);
    }

    /** The box to play, or -1 once only the dealer is left. */
    int turn() {
        if (!dealer.natural()) {
            for (int box = 0; box < boxes.size(); box++) {
                if (!hand(box).finished()) {
                    return box;
                }
            }
        }
        return -1;
    }

    /** What the box may do, with this many chips behind. */
    List<HandMove> moves(int box, long chips) {
        Hand hand = hand(box);
        if (hand.finished()) {
            return List.of(HandMove.STAND);
        }
        List<HandMove> moves = new ArrayList<>(List.of(HandMove.HIT, HandMove.STAND));
        if (hand.cards().size() == 2 && chips >= hand.bet()) {
            moves.add(HandMove.DOUBLE_DOWN);
            if (hand.pair() && hands(box).size() < MAX_HANDS) {
                moves.add(HandMove.SPLIT);
            }
        }
        return moves;
    }

    /** Returns the hands that took a card, in that order. */
    List<Hand> play(int box, HandMove move) {
        Hand hand = hand(box);
        switch (move) {
            case HIT -> hand.take(shoe.get());
            case STAND -> hand.stand();
            case DOUBLE_DOWN -> hand.doubleDown(shoe.get());
            case SPLIT -> {
                Hand other = hand.split();
                hands(box).add(hands(box).indexOf(hand) + 1, other);
                hand.take(shoe.get());
                other.take(shoe.get());
                return List.of(hand, other);
            }
        }
        return move == HandMove.STAND ? List.of() : List.of(hand);
    }

    /** The dealer draws only if some hand still depends on it. */
    void playDealer() {
        boolean contested = boxes.stream().flatMap(List::stream).anyMatch(hand -> !hand.bust() && !hand.natural());
        while (contested && dealer.value() < DEALER_STANDS) {
            dealer.take(shoe.get());
        }
    }
}
