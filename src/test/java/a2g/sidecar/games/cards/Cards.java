package a2g.sidecar.games.cards;

import java.util.List;
import java.util.stream.IntStream;

/** Cards written as "AsTd". */
public final class Cards {
    private Cards() {}

    public static List<Card> of(String text) {
        String packed = text.replace(" ", "");
        return IntStream.range(0, packed.length() / 2)
                .mapToObj(i -> new Card(
                        "23456789TJQKA".indexOf(packed.charAt(2 * i)) + 2, "cdhs".indexOf(packed.charAt(2 * i + 1))))
                .toList();
    }
}
