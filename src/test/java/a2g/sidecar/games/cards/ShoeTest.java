package a2g.sidecar.games.cards;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected values come from a separate program written to the specs' Fairness sections. */
class ShoeTest {
    @ParameterizedTest
    @CsvSource({"1, 3d Kd Qd 9s Th 3c 2d 2c 8c Jd", "6, 3d Jd 3d Ac Ah 2d Ks Js As 6h"})
    void dealsAsTheSpecsSay(int decks, String expected) {
        assertThat(Stream.generate(new Shoe(decks, "abc")::draw).limit(10)).isEqualTo(Cards.of(expected));
    }

    @Test
    void skipsTheWordsThatWouldFavourLowNumbers() {
        Draws draws = new Draws("abc");
        assertThat(IntStream.generate(() -> draws.below(1_500_000_000)).limit(6))
                .containsExactly(97435854, 764303735, 1446489010, 1213403551, 1126616180, 534713120);
    }

    @Test
    void dealsEachCardOnce() {
        assertThat(Stream.generate(new Shoe(1, "abc")::draw).limit(52)).containsExactlyInAnyOrderElementsOf(Card.DECK);
    }
}
