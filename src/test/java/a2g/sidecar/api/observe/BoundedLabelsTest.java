package a2g.sidecar.api.observe;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundedLabelsTest {
    private final BoundedLabels<String> labels = new BoundedLabels<>("[\\w-]+", List.of("TIMEOUT"), value -> value);

    @ParameterizedTest
    @ValueSource(strings = {"", "two words", "a\"} 1\nforged 1", "\u00e9"})
    void oddTextCountsAsOther(String value) {
        assertThat(labels.get(value)).isEqualTo("other");
    }

    @Test
    void aFloodOfValuesMakesFewSeriesAndCrowdsOutNoReservedOne() {
        assertThat(IntStream.range(0, 1000)
                        .mapToObj(number -> labels.get("code-" + number))
                        .distinct())
                .hasSize(65);

        assertThat(labels.get("code-0")).isEqualTo("code-0");
        assertThat(labels.get("TIMEOUT")).isEqualTo("TIMEOUT");
    }
}
