package a2g.sidecar.support.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SeenIdsTest {
    private final SeenIds seen = new SeenIds(7);

    @Test
    void knowsTheLatestIdsAndForgetsTheOldest() {
        assertThat(IntStream.range(0, 100_000).allMatch(n -> seen.add("id-" + n)))
                .isTrue();
        assertThat(IntStream.range(100_000 - 16_384, 100_000).noneMatch(n -> seen.add("id-" + n)))
                .isTrue();
        assertThat(IntStream.range(0, 100_000 - 16_384).noneMatch(n -> seen.contains("id-" + n)))
                .isTrue();
    }

    @Test
    void aNewSessionStartsEmpty() {
        seen.add("id");
        seen.clear();
        assertThat(seen.contains("id")).isFalse();
    }
}
