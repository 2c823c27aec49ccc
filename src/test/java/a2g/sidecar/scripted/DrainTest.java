package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.RunningSidecar.Response;
import a2g.sidecar.testing.Stage;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A drain finishes the rounds in play and leaves every table. */
class DrainTest {
    private static final String PATIENT = "a2g.shutdown.drain-timeout=50s";

    @AutoClose
    private final Stage stage = new Stage();

    @Test
    void aDrainPlaysTheRoundOutAndCanBeUndone() throws Exception {
        KiteTable playing = stage.ready(PATIENT).seat();
        KiteTable resting = stage.seat();
        playing.turn();

        CompletableFuture<Response> drained = CompletableFuture.supplyAsync(() -> stage.sidecar.post("/v1/drain", ""));

        assertHas(resting.event("table_left"), "{'reason':'shutdown'}");
        assertRefused(resting.join(""), 503, "DRAINING");
        assertThat(stage.sidecar.manage("/actuator/health/readiness").status()).isEqualTo(503);
        playing.assertServerGot();
        assertThat(drained).isNotDone();
        playing.result();
        assertHas(drained.get().json(), "{'state':'DRAINING'}");
        assertThat(stage.server.calls(playing.room("leave"))).hasSize(1);

        assertHas(
                stage.sidecar.call("DELETE", stage.sidecar.uri("/v1/drain"), "").json(), "{'state':'READY'}");
        resting.sit();
    }

    @Test
    void aRoundThatOutlastsTheTimeoutIsLeft() {
        KiteTable table = stage.ready("a2g.shutdown.drain-timeout=100ms").seat();
        table.turn();

        assertThat(stage.sidecar.post("/v1/drain", "").status()).isEqualTo(200);

        assertHas(table.event("decision_closed"), "{'reason':'cancelled'}");
        assertHas(table.event("table_left"), "{'reason':'shutdown'}");
    }

    @Test
    void stoppingDrainsForGoodAndThenEndsTheStreams() throws Exception {
        KiteTable table = stage.ready(PATIENT).seat();
        table.turn();

        CompletableFuture<Void> stopped = CompletableFuture.runAsync(stage.sidecar::close);

        stage.sidecar.awaitState("DRAINING");
        assertRefused(stage.sidecar.call("DELETE", stage.sidecar.uri("/v1/drain"), ""), 503, "DRAINING");
        table.assertServerGot();
        table.result();
        stopped.get();
        assertHas(table.event("table_left"), "{'reason':'shutdown'}");
        assertThat(stage.events.ended.get()).as("a proper end").isTrue();
    }
}
