package a2g.sidecar.house;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.arena.Plugins;
import a2g.sidecar.games.FaultyGame;
import a2g.sidecar.games.GameCatalog;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class FailingGameTest extends HouseFixture {
    private static final String PASS = "{'action':'pass'}";

    @Override
    GameCatalog games(Path folder) throws IOException {
        FaultyGame.jar(folder.resolve("a.jar"));
        return Plugins.load(folder.toString());
    }

    @AfterEach
    void mend() {
        FaultyGame.fault = "";
    }

    /** {@code play} and {@code view} are reached by a timer, after a round that costs 1. */
    @ParameterizedTest
    @ValueSource(strings = {"action", "play", "view"})
    void aGameThatThrowsClosesItsOwnTableAndReturnsTheChips(String place) {
        Line line = visitor.enter();
        ObjectNode request = sit(line, "faulty-1");
        ObjectNode elsewhere = sit(line, "faulty-2");
        FaultyGame.fault = place;
        line.answer(request, PASS);
        if (!place.equals("action")) {
            line.next("round_result");
            advance(0);
        }
        ObjectNode error = line.next("game_error");
        FaultyGame.fault = "";
        assertThat(error.path("code").asString()).isEqualTo("RULES_FAILED");
        assertThat(error.path("tableId").asString()).isEqualTo("faulty-1");
        assertThat(error.path("message").asString()).contains("kuhn-poker", "broken " + place);
        assertThat(visitor.balance()).isEqualByComparingTo(place.equals("action") ? "900" : "899");
        assertThat(visitor.get("/api/lobby").text()).doesNotContain("faulty-1").contains("faulty-3");

        line.answer(elsewhere, PASS);
        assertThat(line.next("round_result").path("tableId").asString()).isEqualTo("faulty-2");
    }
}
