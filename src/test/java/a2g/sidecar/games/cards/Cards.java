package a2g.sidecar.games.cards;

import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Cards written as "AsTd". */
public final class Cards {
    private Cards() {}

    public static List<Card> of(JsonNode cards) {
        return cards.valueStream()
                .map(card -> new Card(
                        card.path("rank").intValue(),
                        "cdhs".indexOf(card.path("suit").stringValue().charAt(0))))
                .toList();
    }

    public static List<Card> of(String text) {
        String packed = text.replace(" ", "");
        return IntStream.range(0, packed.length() / 2)
                .mapToObj(i -> new Card(
                        "23456789TJQKA".indexOf(packed.charAt(2 * i)) + 2, "cdhs".indexOf(packed.charAt(2 * i + 1))))
                .toList();
    }
}
