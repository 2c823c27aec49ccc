package a2g.sidecar.games.blackjack;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.Rig;
import a2g.sidecar.games.cards.Card;
import a2g.sidecar.games.cards.Shoe;
import a2g.sidecar.games.wire.Wire;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlackjackTableTest {
    private Rig rig;
    private GameSeat seat;

    @Test
    void noBetSitsTheRoundOutWithoutAnError() {
        sit(Rig.withFirstSeed(BlackjackTable.GAME, seed -> true));
        assertThat(Rig.player(seat).offered()).containsExactly("place_bet");
        rig.timers.advance(10_000);
        assertThat(Rig.player(seat).all("game_error")).isEmpty();
        assertThat(firstNet()).isZero();
    }

    @Test
    void insurancePaysTwoToOne() {
        betUnderAnAce(true);
        rig.act(seat, "{'action':'insurance'}");
        assertThat(firstNet()).isZero();
    }

    @Test
    void aDealersNaturalTakesOnlyTheOpeningBet() {
        betUnderAnAce(true);
        rig.act(seat, "{'action':'double_down'}");
        assertThat(firstNet()).isEqualTo(-10);
    }

    @Test
    void lostInsuranceIsFollowedByTheUsualTurn() {
        betUnderAnAce(false);
        rig.act(seat, "{'action':'insurance'}");
        assertThat(seat.staked()).isEqualTo(1500);
        assertThat(Rig.player(seat).offered()).contains("hit", "stand").doesNotContain("insurance");
    }

    @Test
    void aMoveDeclinesInsuranceAndIsPlayed() {
        betUnderAnAce(false);
        rig.act(seat, "{'action':'double_down'}");
        assertThat(seat.staked()).isEqualTo(2000);
    }

    @Test
    void aTurnThatTimesOutStands() {
        betUnderAnAce(false);
        rig.timers.advance(30_000);
        assertThat(Rig.player(seat).all("game_error"))
                .extracting(error -> Wire.text(error, "code"))
                .containsExactly("TIMEOUT");
        assertThat(Rig.player(seat).payloads("round_result").get(0).at("/hands/0/cards"))
                .hasSize(2);
    }

    private void betUnderAnAce(boolean dealerNatural) {
        sit(Rig.withFirstSeed(BlackjackTable.GAME, seed -> {
            Deal deal = new Deal(new Shoe(Deal.DECKS, seed)::draw, List.of(1L));
            return deal.upCard().rank() == Card.ACE
                    && deal.dealer().natural() == dealerNatural
                    && !deal.hand(0).natural();
        }));
        rig.act(seat, "{'action':'place_bet','amount':10}");
        assertThat(Rig.player(seat).offered()).contains("hit", "stand", "insurance");
    }

    private void sit(Rig at) {
        rig = at;
        seat = rig.seat("player", 100);
        rig.timers.advance(0);
    }

    private int firstNet() {
        rig.timers.advance(0);
        return Rig.player(seat)
                .payloads("round_result")
                .get(0)
                .at("/players/0/net")
                .intValue();
    }
}
