package a2g.sidecar;

import static a2g.sidecar.testing.Jsons.assertRefused;
import static a2g.sidecar.testing.Jsons.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.record.store.PrivateFiles;
import a2g.sidecar.support.net.Threads;
import a2g.sidecar.testing.EventReader;
import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.RunningSidecar;
import a2g.sidecar.testing.Stage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.blockhound.BlockHound;
import tools.jackson.databind.JsonNode;

/** BlockHound changes the JDK's classes for good, so the build runs this in a JVM of its own. */
class NoBlockingIT {
    private static final int DECISIONS = 300;
    private static final List<Throwable> FOUND = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void arm() {
        // Calls are recorded, not failed: the code under test might swallow an exception.
        BlockHound.install(builder -> builder.blockingMethodCallback(method ->
                FOUND.add(new Throwable(method + " on " + Thread.currentThread().getName()))));
    }

    @BeforeEach
    void forget() {
        FOUND.clear();
    }

    @Test
    void aPlantedCallOnTheEventLoopIsFound(@TempDir Path directory) throws Exception {
        try (Threads threads = new Threads()) {
            FutureTask<Path> write = new FutureTask<>(() -> {
                Thread.sleep(1);
                PrivateFiles.append(directory.resolve("planted")).write(new byte[1]);
                return directory;
            });
            threads.io().execute(write);
            write.get();
        }

        assertThat(FOUND.toString()).contains("Thread.sleep", "FileOutputStream", "a2g-io");
    }

    @Test
    void playingEveryPracticeGameBlocksNoNettyThread(@TempDir Path directory) throws IOException {
        try (RunningSidecar sidecar =
                        new RunningSidecar(directory, "a2g.practice.ledger-file=" + directory.resolve("ledger"));
                EventReader stream = new EventReader(sidecar, "")) {
            sidecar.awaitState("READY");
            List<String> tables = sidecar.get("/v1/lobby").json().findValuesAsString("tableId");
            tables.forEach(table -> assertThat(
                            sidecar.post("/v1/tables/" + table + "/join", "").status())
                    .isEqualTo(200));
            for (int i = 0; i < DECISIONS; i++) {
                JsonNode decision = sidecar.get("/v1/decisions/next?wait=30").json();
                assertThat(sidecar.post(Stage.path(decision) + "/action", cheapest(decision))
                                .status())
                        .isEqualTo(202);
            }
            tables.forEach(table -> stream.take("round_result", table));
            for (String path : List.of(
                    "/v1/rounds",
                    "/v1/report",
                    "/v1/games",
                    "/v1/history",
                    "/v1/events/poll",
                    "/v1/wallet/transactions")) {
                assertThat(sidecar.get(path).status()).as(path).isEqualTo(200);
            }
            assertThat(sidecar.post(
                                    "/mcp",
                                    quoted(
                                            "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'get_status'}}"))
                            .text())
                    .contains("READY");
            assertThat(sidecar.manage("/actuator/prometheus").status()).isEqualTo(200);
            assertThat(sidecar.post("/v1/pause", "").status()).isEqualTo(200);
            assertNoneFound();
        }
    }

    @Test
    void refusalsViolationsAndAResumeBlockNoNettyThread() throws IOException {
        try (Stage stage = new Stage().ready("a2g.api.token=the-agents-token")) {
            KiteTable table = stage.seat();
            JsonNode decision = table.turn();
            assertRefused(stage.act(decision, "{'action':"), 400, "MALFORMED_REQUEST");
            assertRefused(stage.act(decision, "{'action':'climb'}"), 422, "INVALID_PARAMETERS");
            assertThat(stage.sidecar.get(Stage.path(decision) + "/tools").status())
                    .isEqualTo(200);
            stage.socket.send(table.request(60, "{}"));
            table.event("violation");
            stage.socket.cut();
            stage.socket.take("reconnect");
            table.report();
            table.assertServerGot();

            // The scripted server's own threads are not the product's.
            FOUND.removeIf(call -> !call.getMessage().contains(" on a2g-"));
            assertNoneFound();
        }
    }

    private static void assertNoneFound() {
        if (!FOUND.isEmpty()) {
            throw new AssertionError("Blocking calls: " + FOUND, FOUND.get(0));
        }
    }

    private static String cheapest(JsonNode decision) {
        for (JsonNode offer : decision.get("availableActions")) {
            if (offer.has("minBet")) {
                return quoted(
                        "{'action':%s,'amount':%s%s}",
                        offer.get("type"),
                        offer.get("minBet"),
                        offer.has("betTypes") ? quoted(",'betType':'red'") : "");
            }
        }
        return quoted("{'action':%s}", decision.get("defaultAction"));
    }
}
