package a2g.sidecar.house;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.games.RandomAgent;
import a2g.sidecar.games.wire.Wire;
import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.config.SidecarProperties.Practice;
import a2g.sidecar.support.config.SidecarProperties.Practice.Pace;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** The house as it is started for real, on real time. */
class PracticeHouseTest {
    private static final BigDecimal BALANCE = BigDecimal.valueOf(100_000);

    @Test
    void aPromptAgentPlaysAHundredFastTablesWithoutAnError() {
        try (PracticeHouse house = start(0, BALANCE, null)) {
            Visitor visitor = new Visitor(house, 1);
            Line line = visitor.enter();
            Map<String, Integer> roundsLeft = new HashMap<>();
            for (int room = 0; room < 100; room++) {
                String gameType = SpecsTest.games().get(room % 3).type();
                String id = Wire.text(
                        visitor.post("/api/rooms", "{'gameType':'" + gameType + "'}")
                                .json(),
                        "id");
                visitor.join(id);
                roundsLeft.put(id, 5);
            }
            Random random = new Random(1);
            while (!roundsLeft.isEmpty()) {
                ObjectNode message = line.next();
                String tableId = Wire.text(message, "tableId");
                assertThat(Wire.text(message, "type")).as("%s", message).doesNotContain("error");
                if (message.has("timeoutSeconds")) {
                    line.answer(message, Wire.write(RandomAgent.answer(message.path("payload"), random)));
                } else if (message.has("seed")) {
                    roundsLeft.computeIfPresent(tableId, (id, left) -> left == 1 ? null : left - 1);
                }
            }
        }
    }

    @Test
    void closingEndsItsSocketsAndFreesItsPort() {
        PracticeHouse house = start(0, BALANCE, null);
        int port = house.port();
        Line line = new Visitor(house, 1).dial();
        assertThatThrownBy(() -> start(port, BALANCE, null))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining("A2G_PRACTICE_PORT");
        house.close();
        line.awaitClosed();
        try (PracticeHouse again = start(port, BALANCE, null)) {
            assertThat(again.url()).isEqualTo("http://127.0.0.1:" + port);
        }
    }

    @Test
    void aBrokenSettingIsNamed(@TempDir Path folder) {
        assertThatThrownBy(() -> start(70_000, BALANCE, null)).hasMessageContaining("A2G_PRACTICE_PORT");
        assertThatThrownBy(() -> start(0, BALANCE, folder)).hasMessageContaining("A2G_PRACTICE_LEDGER_FILE");
        for (String balance : List.of("-1", "0.001", "1e13")) {
            assertThatThrownBy(() -> start(0, new BigDecimal(balance), null))
                    .hasMessageContaining("A2G_PRACTICE_BALANCE");
        }
    }

    private static PracticeHouse start(int port, BigDecimal balance, Path ledger) {
        return PracticeHouse.start(
                new Practice("127.0.0.1", port, 1L, Pace.FAST, balance, Objects.toString(ledger, null), null),
                GameCatalog.builtIn());
    }
}
