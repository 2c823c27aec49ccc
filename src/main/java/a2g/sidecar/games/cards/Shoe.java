package a2g.sidecar.games.cards;

import java.util.ArrayList;
import java.util.List;

/** One or more decks, from which each card is drawn by a round's seed. */
public final class Shoe {
    private final List<Card> cards;
    private final Draws draws;

    public Shoe(int decks, String seed) {
        cards = new ArrayList<>(decks * Card.DECK.size());
        for (int deck = 0; deck < decks; deck++) {
            cards.addAll(Card.DECK);
        }
        draws = new Draws(seed);
    }

    public Card draw() {
        return cards.remove(draws.below(cards.size()));
    }

    public int remaining() {
        return cards.size();
    }
}
