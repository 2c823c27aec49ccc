package a2g.sidecar.games.roulette;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.games.wire.Wire;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BetTest {
    @ParameterizedTest
    @CsvSource({
        "STRAIGHT,37",
        "SPLIT,60",
        "STREET,14",
        "CORNER,23",
        "LINE,11",
        "DOZEN,3",
        "COLUMN,3",
        "RED,1",
        "BLACK,1",
        "ODD,1",
        "EVEN,1",
        "LOW,1",
        "HIGH,1"
    })
    void everyBetReturns36Of37OverTheWheel(BetType type, int places) {
        assertThat(type.places()).hasSize(places).doesNotHaveDuplicates();
        for (Set<Integer> place : type.places()) {
            Bet bet = new Bet(type, place, 101);
            assertThat(IntStream.rangeClosed(0, 36).mapToLong(bet::returns).sum())
                    .as("%s", place)
                    .isEqualTo(36 * 101);
        }
    }

    @ParameterizedTest
    @CsvSource({"SPLIT,2", "STREET,3", "CORNER,4", "LINE,6"})
    void insideBetsWithoutZeroFillARectangleOfTheLayout(BetType type, int area) {
        assertThat(type.places()).filteredOn(place -> !place.contains(0)).allSatisfy(place -> {
            var rows = place.stream().mapToInt(n -> (n - 1) / 3).summaryStatistics();
            var columns = place.stream().mapToInt(n -> (n - 1) % 3).summaryStatistics();
            assertThat((rows.getMax() - rows.getMin() + 1) * (columns.getMax() - columns.getMin() + 1))
                    .isEqualTo(area);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'split','numbers':[3,0]      | 0  | 1
            'corner','numbers':[5,1,4,2] | 4  | 3
            'dozen','dozen':2            | 24 | 25
            'column','column':1.0        | 34 | 36
            'red'                        | 19 | 10
            'black'                      | 11 | 0
            'even'                       | 2  | 0
            'odd'                        | 35 | 36
            'low'                        | 18 | 0
            'high'                       | 19 | 18
            """)
    void aBetCoversItsNumbers(String place, int wins, int loses) {
        assertThat(read(place).returns(wins)).isPositive();
        assertThat(read(place).returns(loses)).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'split','numbers':[3,4]",
                "'split','numbers':[1,5]",
                "'split','numbers':[0,4]",
                "'split','numbers':[1,2,2]",
                "'street','numbers':[2,3,4]",
                "'street','numbers':[0,1,3]",
                "'corner','numbers':[3,4,6,7]",
                "'line','numbers':[2,3,4,5,6,7]",
                "'straight','numbers':[37]",
                "'straight','numbers':[1.5]",
                "'straight','numbers':{'a':1}",
                "'straight'",
                "'dozen','dozen':4",
                "'column','dozen':1",
                "'red','numbers':[1]",
                "'green'"
            })
    void aBetThatIsNotOnTheLayoutIsRefused(String place) {
        assertThatThrownBy(() -> read(place)).hasFieldOrPropertyWithValue("code", "INVALID_ACTION");
    }

    private static Bet read(String place) {
        return Bet.read(Wire.read(("{'amount':1,'betType':" + place + "}").replace('\'', '"')), 100, 500);
    }
}
