package a2g.sidecar.record.books.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StepsTest {
    @ParameterizedTest
    @ValueSource(ints = {2000, 2001, 3799, 3800, 3801, 9000})
    void aLongRoundKeepsItsFirstStepsAndItsLatestAlsoThroughASave(int added) {
        Steps steps = new Steps();
        LongStream.range(0, added - 1).forEach(steps::add);
        Steps read = new Steps(steps.bytes(), steps.omitted());

        for (Steps each : new Steps[] {steps, read}) {
            each.add(added - 1);
            assertThat(IntStream.range(0, each.count())
                            .mapToLong(each::position)
                            .toArray())
                    .isEqualTo(LongStream.concat(LongStream.range(0, 200), LongStream.range(added - 1800, added))
                            .toArray());
            assertThat(each.last()).isEqualTo(added - 1);
            assertThat(each.omitted()).isEqualTo(added - 2000);
        }
    }
}
