package a2g.sidecar.gamespec.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class SpecVersionTest {
    @ParameterizedTest
    @ValueSource(strings = {"1", "1.0", "v1.0.0", " V1.0 ", "1.0.0+build.7"})
    void spellingsOfOneVersionAreEqual(String text) {
        assertThat(SpecVersion.parse(text))
                .isEqualTo(new SpecVersion(1, 0, 0, ""))
                .hasToString("1.0.0");
    }

    @Test
    void ordersAsSemverDoes() {
        List<SpecVersion> rising = Stream.of(
                        "1.0.0-2",
                        "1.0.0-10",
                        "1.0.0-a",
                        "1.0.0-a.1",
                        "1.0.0-a.b",
                        "1.0.0-b",
                        "1.0",
                        "1.0.1",
                        "1.9",
                        "1.10",
                        "2")
                .map(SpecVersion::parse)
                .toList();
        for (int i = 1; i < rising.size(); i++) {
            assertThat(rising.get(i - 1)).isLessThan(rising.get(i));
        }
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(strings = {"latest", "1.", "1.2.3.4", "-1", "99999999999999999999"})
    void otherTextIsNoVersion(String text) {
        assertThat(SpecVersion.parse(text)).isNull();
    }
}
