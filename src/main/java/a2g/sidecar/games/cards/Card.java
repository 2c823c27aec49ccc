package a2g.sidecar.games.cards;

import a2g.sidecar.games.wire.Wire;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A playing card. Ranks run from 2 to 14, the ace; suits from 0 to 3 are clubs, diamonds, hearts and spades. */
public record Card(int rank, int suit) {
    public static final int ACE = 14;

    /** A new deck: the clubs from two to ace, then the other suits likewise. */
    public static final List<Card> DECK =
            IntStream.range(0, 52).mapToObj(i -> new Card(2 + i % 13, i / 13)).toList();

    private static final List<String> SUITS = List.of("clubs", "diamonds", "hearts", "spades");

    public ObjectNode toJson() {
        return Wire.object().put("suit", SUITS.get(suit)).put("rank", rank);
    }

    public static ArrayNode toJson(List<Card> cards) {
        return Wire.array(cards, card -> card.toJson());
    }
}
