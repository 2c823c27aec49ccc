package a2g.sidecar.games.holdem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.Rig;
import a2g.sidecar.games.cards.Cards;
import a2g.sidecar.games.cards.Draws;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class HoldemTableTest {
    private final Rig rig = new Rig(HoldemTable.GAME, 2, "1", true);
    private final GameSeat button = rig.seat("button", 100);
    private final GameSeat blind = rig.seat("blind", 100);

    @BeforeEach
    void deal() {
        rig.timers.advance(0);
    }

    @Test
    void refusesWhatWasNotOfferedAndKeepsTheTurn() {
        assertThatThrownBy(() -> rig.act(blind, "{'action':'fold'}"))
                .hasFieldOrPropertyWithValue("code", "NOT_YOUR_TURN");
        assertThatThrownBy(() -> rig.act(button, "{'action':'check'}"))
                .hasFieldOrPropertyWithValue("code", "INVALID_ACTION");
        assertThatThrownBy(() -> rig.act(button, "{'action':'call','amount':1}"))
                .hasFieldOrPropertyWithValue("code", "INVALID_ACTION");
        for (String amount : List.of("3.99", "100.01", "4.001", "'4'", "1e999999999", "1e-999999999", "-4")) {
            assertThatThrownBy(() -> rig.act(button, "{'action':'raise','amount':" + amount + "}"))
                    .hasFieldOrPropertyWithValue("code", "INVALID_AMOUNT");
        }
        rig.act(button, "{'action':'raise','amount':4.50}");
        assertThat(button.staked()).isEqualTo(450);
    }

    @Test
    void aHandThatEndsBeforeTheFlopPaysNoRakeAndShowsNoCards() {
        rig.act(button, "{'action':'all_in'}");
        rig.act(blind, "{'action':'fold'}");
        rig.timers.step();
        JsonNode result = Rig.player(blind).payloads("round_result").get(0);
        assertThat(result.path("totalRake").intValue()).isZero();
        assertThat(result.path("showdown")).isEmpty();
        assertThat(button.chips()).isEqualTo(10_200);
    }

    @Test
    void aPlayerWhoLeavesAllInStillWinsOrLosesThePot() {
        rig.act(button, "{'action':'all_in'}");
        rig.table.leave(button);
        rig.act(blind, "{'action':'call'}");
        while (rig.table.playing()) {
            rig.timers.step();
        }
        assertThat(Rig.player(blind).payloads("round_result").get(0).path("showdown"))
                .hasSize(2);
        assertThat(rig.bank.cents()).isEqualTo(600);
        assertThat(button.player().purse().cents() - Rig.BALANCE + blind.chips())
                .isEqualTo(10_000 - 600);
    }

    @Test
    void theButtonMovesAndABotTakesAnEmptySeat() {
        assertThat(Rig.player(button).request.findValuesAsString("address")).containsExactly("blind", "button");
        rig.table.leave(button);
        rig.timers.advance(0);
        assertThat(Rig.player(blind).request.findValuesAsString("address")).containsExactly("house-bot-1", "blind");
    }

    @Test
    void botsPlayAcesAndFoldRubbishToARaise() {
        Betting hand = new Betting(new long[] {20_000, 20_000}, 100, 200);
        hand.raiseTo(2000);
        Draws whims = new Draws("whims");
        for (int i = 0; i < 50; i++) {
            assertThat(BotStyle.STANDARD.choose(hand, Cards.of("AsAd"), List.of(), whims))
                    .isGreaterThan(2000);
            assertThat(BotStyle.STANDARD.choose(hand, Cards.of("7s2d"), List.of(), whims))
                    .isNegative();
        }
    }
}
