package a2g.sidecar.record.books.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CurveTest {

    @ParameterizedTest
    @CsvSource({"1, 256", "255, 256", "256, 256", "257, 256", "100001, 256", "1000, 2", "1000, 7"})
    void itsPointsAreEvenlySpacedBoundedAndEndAtTheLastRound(int rounds, int most) {
        Curve curve = new Curve();
        for (int round = 1; round <= rounds; round++) {
            curve.add(new Curve.Point(round, 0, BigDecimal.ONE), most);
        }
        List<Integer> kept = curve.view()
                .valueStream()
                .map(point -> point.path("rounds").asInt())
                .toList();

        assertThat(kept)
                .hasSizeBetween(Math.min(rounds, most / 2), most)
                .endsWith(rounds)
                .doesNotHaveDuplicates();
        for (int i = 0; i < kept.size() - 1; i++) {
            assertThat(kept.get(i)).isEqualTo((i + 1) * kept.get(0));
        }
    }
}
