package a2g.sidecar.games.roulette;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.Rig;
import a2g.sidecar.games.cards.Draws;
import a2g.sidecar.games.wire.Wire;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RouletteTableTest {
    private static final String RED = "{'action':'place_bet','betType':'red','amount':1}";

    private final Rig rig = Rig.withFirstSeed(RouletteTable.GAME, seed -> new Draws(seed).below(37) == 19);
    private final GameSeat first = rig.seat("first", 100);
    private final GameSeat second = rig.seat("second", 100);

    @BeforeEach
    void openTheWindow() {
        rig.timers.advance(0);
    }

    @Test
    void aFastWindowClosesOnceEveryoneHasBetAndGoneQuiet() {
        rig.act(first, RED);
        rig.timers.advance(5000);
        for (int bet = 0; bet < 5; bet++) {
            rig.act(second, RED);
            rig.timers.advance(39);
        }
        assertThat(Rig.player(first).all("betting_window_closed")).isEmpty();
        rig.timers.advance(1);
        assertThat(Rig.player(first).all("betting_window_closed")).hasSize(1);
        rig.act(second, RED);
        rig.timers.advance(10);
        assertThat(second.chips())
                .as("the bet that crossed the early close stands too")
                .isEqualTo(10_600);
    }

    @Test
    void aBetAfterTheFullWindowIsRefused() {
        rig.timers.advance(10_000);
        assertThatThrownBy(() -> rig.act(first, RED)).hasFieldOrPropertyWithValue("code", "BETTING_WINDOW_CLOSED");
    }

    @Test
    void betsAreBoundedByTheStackAndInNumber() {
        rig.act(first, RED.replace("1", "99.5"));
        assertThatThrownBy(() -> rig.act(first, RED)).hasFieldOrPropertyWithValue("code", "INVALID_AMOUNT");
        IntStream.range(0, 40).forEach(bet -> rig.act(second, RED));
        assertThatThrownBy(() -> rig.act(second, RED)).hasMessageContaining("40 bets");
    }

    @Test
    void theWinningsOfAPlayerWhoLeftGoToTheBalance() {
        rig.act(first, RED);
        rig.table.leave(first);
        assertThat(first.player().purse().cents()).isEqualTo(Rig.BALANCE - 100);
        rig.timers.advance(11_000);
        assertThat(first.player().purse().cents()).isEqualTo(Rig.BALANCE + 100);
    }

    @Test
    void aSeatWithNothingLeftIsToldOnceAndPlaysWhenTheBalanceAllows() {
        first.player().purse().take(first.player().purse().cents());
        rig.table.leave(second);
        rig.act(first, "{'action':'place_bet','betType':'black','amount':100}");
        rig.timers.advance(60_000);
        assertThat(Rig.player(first).all("game_error"))
                .extracting(error -> Wire.text(error, "code"))
                .containsExactly("INSUFFICIENT_BALANCE");
        first.player().purse().add(25_000);
        rig.timers.advance(1000);
        assertThat(Rig.player(first).request.path("chips").intValue()).isEqualTo(100);
    }
}
