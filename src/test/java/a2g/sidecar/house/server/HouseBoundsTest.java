package a2g.sidecar.house.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.games.ManualTimers;
import a2g.sidecar.games.Rig;
import a2g.sidecar.games.wire.Wire;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class HouseBoundsTest {
    private final ManualTimers timers = new ManualTimers();
    private final House house;

    HouseBoundsTest() throws IOException {
        house = new House(GameCatalog.builtIn(), timers, 1L, true, Rig.BALANCE, new LedgerFile(null));
    }

    @Test
    void aFullLobbyReusesAnEmptyRoomAndOtherwiseRefuses() {
        HouseSession session = signIn("wallet");
        ObjectNode roulette = Wire.object().put("gameType", "european-roulette");
        for (int room = 3; room < 2000; room++) {
            session.join(Wire.text(house.lobby().create(roulette), "id"), Wire.object());
        }
        assertThatThrownBy(() -> house.lobby().create(roulette)).hasFieldOrPropertyWithValue("code", "TOO_MANY_ROOMS");
        session.leave("roulette-9");
        house.lobby().create(roulette);
        assertThat(house.lobby().listing().findValuesAsString("id"))
                .hasSize(2000)
                .doesNotContain("roulette-9");
    }

    @Test
    void eachGameKeepsATableWithAFreeSeat() {
        IntStream.range(0, 6).forEach(i -> signIn("wallet " + i).join("holdem-1", Wire.object()));
        HouseSession late = signIn("late");
        assertThatThrownBy(() -> late.join("holdem-1", Wire.object()))
                .hasFieldOrPropertyWithValue("code", "TABLE_FULL");
        assertThat(late.join("holdem-2", Wire.object()).path("chips").intValue())
                .isEqualTo(40);
    }

    @Test
    void aNewWalletWaitsUntilOneOfAThousandHasGone() {
        house.open();
        IntStream.range(0, 1000).forEach(i -> signIn("wallet " + i));
        assertThatThrownBy(() -> signIn("late")).hasFieldOrPropertyWithValue("code", "RATE_LIMITED");
        timers.advance(30 * 60_000);
        assertThat(signIn("late").account().address()).isEqualTo("late");
    }

    private HouseSession signIn(String address) {
        return house.sessionByToken(Wire.text(house.signIn(address), "token"));
    }
}
