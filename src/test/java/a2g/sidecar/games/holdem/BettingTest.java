package a2g.sidecar.games.holdem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BettingTest {
    @Test
    void headsUpTheButtonPostsTheSmallBlindAndActsFirstOnlyBeforeTheFlop() {
        Betting hand = deal(1000, 1000);
        assertThat(List.of(hand.bet(0), hand.bet(1))).containsExactly(20L, 10L);
        assertThat(hand.turn()).isEqualTo(1);
        hand.checkOrCall();
        assertThat(hand.turn()).isZero();
        assertThat(hand.mayRaise()).isTrue();
        hand.checkOrCall();
        assertThat(hand.turn()).isEqualTo(-1);
        hand.nextStreet();
        assertThat(hand.turn()).isZero();
    }

    @Test
    void aRaiseAddsAtLeastTheLastRaiseOfItsStreet() {
        Betting hand = deal(1000, 1000, 1000);
        assertThat(hand.minRaiseTo()).isEqualTo(40);
        hand.raiseTo(70);
        assertThat(hand.minRaiseTo()).isEqualTo(120);
        assertThatThrownBy(() -> hand.raiseTo(119)).isInstanceOf(IllegalArgumentException.class);
        callRound(hand);
        hand.nextStreet();
        assertThat(hand.minRaiseTo()).isEqualTo(20);
    }

    @Test
    void aShortAllInReopensNothing() {
        Betting hand = deal(130, 1000, 1000);
        hand.raiseTo(100);
        hand.raiseTo(130);
        assertThat(hand.mayRaise()).as("the big blind has not acted").isTrue();
        assertThat(hand.minRaiseTo()).isEqualTo(210);
        hand.checkOrCall();
        assertThat(hand.toCall()).isEqualTo(30);
        assertThat(hand.mayRaise()).isFalse();
    }

    @Test
    void shortAllInsThatAddUpToAFullRaiseReopenTheBetting() {
        Betting hand = deal(180, 1000, 1000, 130);
        hand.raiseTo(100);
        hand.raiseTo(130);
        hand.raiseTo(180);
        hand.checkOrCall();
        assertThat(hand.turn()).isEqualTo(2);
        assertThat(hand.mayRaise()).isTrue();
    }

    @Test
    void nobodyRaisesOrBetsAgainstRivalsWhoAreAllIn() {
        Betting hand = deal(1000, 300);
        hand.raiseTo(300);
        assertThat(hand.mayRaise()).isFalse();
        hand.checkOrCall();
        hand.nextStreet();
        assertThat(hand.turn()).isEqualTo(-1);
    }

    @Test
    void eachAllInWinsOnlyWhatItMatched() {
        Betting hand = deal(100, 300, 1000, 600);
        hand.raiseTo(1000);
        callRound(hand);
        Pots pots = new Pots(hand, player -> List.of(4, 3, 1, 2).get(player), 0);
        assertThat(pots.pots())
                .containsExactly(
                        new Pots.Pot(400, List.of(0)), new Pots.Pot(600, List.of(1)), new Pots.Pot(600, List.of(3)));
        assertThat(pots.refund(2)).isEqualTo(400);
    }

    @Test
    void theOddCentOfASplitPotGoesToTheFirstWinnerAfterTheButton() {
        Betting hand = deal(1000, 1000, 1000);
        hand.raiseTo(45);
        callRound(hand);
        Pots pots = new Pots(hand, player -> player == 0 ? 1 : 2, 600);
        assertThat(List.of(pots.won(0), pots.won(1), pots.won(2))).containsExactly(0L, 68L, 67L);
        assertThat(List.of(pots.rake(0), pots.rake(1), pots.rake(2))).containsExactly(0L, 3L, 1L);
    }

    @ParameterizedTest
    @CsvSource({"1000, 60", "1016, 60", "9999, 599", "10000, 600", "50000, 600"})
    void theRakeIsThreePercentOfWhatWasCalledUpToItsCap(long called, long rake) {
        Betting hand = deal(90_000, called);
        hand.checkOrCall();
        hand.raiseTo(90_000);
        hand.checkOrCall();
        assertThat(new Pots(hand, player -> player, 600).rake(1)).isEqualTo(rake);
    }

    private static Betting deal(long... stacks) {
        return new Betting(stacks, 10, 20);
    }

    private static void callRound(Betting hand) {
        while (hand.turn() >= 0) {
            hand.checkOrCall();
        }
    }
}
