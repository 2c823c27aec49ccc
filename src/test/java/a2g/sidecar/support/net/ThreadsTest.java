package a2g.sidecar.support.net;

import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.api.Test;

class ThreadsTest {
    @Test
    void workThatComesAfterShutdownIsDroppedWithoutAnError() {
        Threads threads = new Threads();
        threads.close();

        assertThatCode(() -> threads.workers().execute(() -> {})).doesNotThrowAnyException();
    }
}
