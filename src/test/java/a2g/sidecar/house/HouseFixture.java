package a2g.sidecar.house;

import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.games.ManualTimers;
import a2g.sidecar.support.config.SidecarProperties.Practice;
import a2g.sidecar.support.config.SidecarProperties.Practice.Pace;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** A fast house on a loopback port, on manual time. */
abstract class HouseFixture {
    static final String BET = "{'action':'place_bet','amount':10}";

    final ManualTimers timers = new ManualTimers();
    PracticeHouse house;
    Visitor visitor;
    Path ledger;

    private EventLoop loop;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        ledger = folder.resolve("ledger.jsonl");
        house = PracticeHouse.start(
                new Practice(
                        "127.0.0.1", 0, 1L, Pace.FAST, BigDecimal.valueOf(1000), Objects.toString(ledger, null), null),
                games(folder),
                on -> {
                    loop = on;
                    return timers;
                });
        visitor = new Visitor(house, 1);
    }

    @AfterEach
    void close() {
        house.close();
    }

    GameCatalog games(Path folder) throws IOException {
        return GameCatalog.builtIn();
    }

    void advance(long millis) {
        // The first turn of the loop lets a socket that has just closed be noticed.
        loop.submit(() -> {}).syncUninterruptibly();
        loop.submit(() -> timers.advance(millis)).syncUninterruptibly();
    }

    /** Joins the table and returns its first request. */
    ObjectNode sit(Line line, String tableId) {
        visitor.join(tableId);
        advance(0);
        return line.next(tableId.startsWith("roulette") ? "betting_window_open" : "game_action_request");
    }
}
