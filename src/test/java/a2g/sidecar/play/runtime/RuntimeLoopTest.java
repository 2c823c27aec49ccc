package a2g.sidecar.play.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import a2g.sidecar.support.time.Time;
import a2g.sidecar.testing.StillTime;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RuntimeLoopTest {
    @Test
    void isHungAfterTenSecondsInOneBatchAndNotWhileIdleOrAfterwards() throws InterruptedException {
        StillTime time = new StillTime();
        RuntimeLoop loop = new RuntimeLoop(time);
        CompletableFuture<Boolean> began = new CompletableFuture<>();
        CompletableFuture<Boolean> disk = new CompletableFuture<>();
        time.pass(Time.MINUTE);
        assertThat(loop.isHung()).isFalse();

        loop.execute(() -> {
            began.complete(true);
            disk.join();
        });
        loop.start(queuedAt -> Time.NEVER);
        began.join();
        time.pass(10 * Time.SECOND - 1);
        assertThat(loop.isHung()).isFalse();
        time.pass(1);
        assertThat(loop.isHung()).isTrue();

        disk.complete(true);
        await().until(() -> !loop.isHung());
        loop.stop();
    }
}
