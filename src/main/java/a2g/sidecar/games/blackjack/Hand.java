package a2g.sidecar.games.blackjack;

import a2g.sidecar.games.cards.Card;
import a2g.sidecar.games.wire.Wire;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** A player's or the dealer's cards, and the bet on them. */
final class Hand {
    static final int BEST = 21;

    private final List<Card> cards = new ArrayList<>();
    private long bet;
    private boolean fromSplit;
    private boolean stood;

    Hand(long bet) {
        this.bet = bet;
    }

    /** An ace counts 1 here. */
    static int points(Card card) {
        return card.rank() == Card.ACE ? 1 : Math.min(card.rank(), 10);
    }

    List<Card> cards() {
        return cards;
    }

    long bet() {
        return bet;
    }

    void take(Card card) {
        cards.add(card);
    }

    void stand() {
        stood = true;
    }

    void doubleDown(Card card) {
        bet *= 2;
        take(card);
        stand();
    }

    /** Moves the second card to a new hand. */
    Hand split() {
        Hand other = new Hand(bet);
        other.take(cards.remove(1));
        other.fromSplit = true;
        fromSplit = true;
        return other;
    }

    int value() {
        return hardValue() + (soft() ? 10 : 0);
    }

    boolean soft() {
        boolean hasAce = false;
        for (Card card : cards) {
            hasAce |= card.rank() == Card.ACE;
        }
        return hasAce && hardValue() + 10 <= BEST;
    }

    boolean bust() {
        return hardValue() > BEST;
    }

    boolean natural() {
        return !fromSplit && cards.size() == 2 && value() == BEST;
    }

    boolean pair() {
        return cards.size() == 2 && points(cards.get(0)) == points(cards.get(1));
    }

    boolean finished() {
        return stood || value() >= BEST || (fromSplit && cards.get(0).rank() == Card.ACE);
    }

    ObjectNode toJson() {
        return Wire.object().put("value", value()).set("cards", Card.toJson(cards));
    }

    private int hardValue() {
        int value = 0;
        for (Card card : cards) {
            value += points(card);
        }
        return value;
    }
}
