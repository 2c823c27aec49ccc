package a2g.sidecar.api.observe;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.play.runtime.Vitals;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RuntimeGaugesTest {
    @Test
    void aRuntimeThatHangsIsAskedOnceAndItsLastValuesStay() {
        MeterRegistry registry = new SimpleMeterRegistry();
        CompletableFuture<Vitals> hanging = new CompletableFuture<>();
        Queue<CompletableFuture<Vitals>> answers = new ArrayDeque<>(List.of(
                CompletableFuture.completedFuture(withTables(3)),
                hanging,
                CompletableFuture.completedFuture(withTables(5))));
        RuntimeGauges gauges = new RuntimeGauges(registry, answers::remove);

        for (int scrape = 0; scrape < 4; scrape++) {
            gauges.refresh(Duration.ZERO);
            assertThat(registry.get("a2g.tables").gauge().value()).isEqualTo(3);
        }

        hanging.complete(withTables(4));
        gauges.refresh(Duration.ZERO);
        assertThat(registry.get("a2g.tables").gauge().value()).isEqualTo(5);
    }

    private static Vitals withTables(int tables) {
        return new Vitals(true, true, tables, 0, 0, 0, 0, 0, 0, Map.of(), List.of(), null, false, null, true);
    }
}
