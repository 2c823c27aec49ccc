package a2g.sidecar.support.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PriceDeclarationsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "prices:\n  Slots.v2:\n    max-Spin: amount * lines + 2.5\n    off: 0\n",
                "---\r\nPrices:\r\n  'Slots.v2':\r\n    max-Spin: amount*lines\u00a0+2.5 # checked\r\n    \"off\": '0'\r\n---\r\n",
                "{\"prices\": {\"Slots.v2\": {\"max-Spin\": \"amount * lines + 2.5\", \"off\": 0}}, \"paused\": false}",
                "prices:\n  a: &a {off: 0}\n  Slots.v2:\n    <<: *a\n    max-Spin: >\n      amount * lines\n      + 2.5\n"
            })
    void namesKeepTheirSpellingInEveryFormOfYaml(String text) {
        assertThat(ControlFile.parse(text).prices().of("Slots.v2"))
                .isEqualTo(
                        Map.of("max-Spin", PriceFormula.parse("amount * lines + 2.5"), "off", PriceFormula.parse("0")));
    }

    @Test
    void namesThatSpringWouldTakeForOneStayApart() {
        Control control = ControlFile.parse("prices: {dice: {all_in: 1, allIn: 2, 7: 3}, Dice: {}}\npaused: true");

        assertThat(control.prices().of("dice")).containsOnlyKeys("all_in", "allIn", "7");
        assertThat(control.prices().of("Dice")).isEmpty();
        assertThat(control.paused()).isTrue();
        assertThat(ControlFile.parse("prices: {}").prices()).isEqualTo(PriceDeclarations.NONE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-1",
                "0100",
                "1e3",
                "0x10",
                "1_000",
                "'1,5'",
                "5 USDC",
                "a - b",
                "(a + b) * c",
                "a +",
                "''",
                "true",
                "[a]"
            })
    void aBadPriceIsRefusedByGameAndAction(String price) {
        assertThatThrownBy(() -> ControlFile.parse("prices:\n  dice:\n    roll: " + price))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining("the price of 'roll' in 'dice' must be")
                .hasMessageContaining("Write it like");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            prices:                            | prices must list games by name
            prices: [dice]                     | prices must list games by name
            prices: {dice: 5}                  | prices of 'dice' must list actions by name
            prices: {dice: {roll: }}           | 'roll' in 'dice' has no value. Write 0
            prices: {dice: {'': 1}}            | in 1 to 128 characters
            prices: {dice: {7: 1, '7': 2}}     | '7' twice
            prices: {dice: {roll: 1, roll: 2}} | 'roll' twice
            prices.dice.roll: 0                | prices must be nested
            {prices: {}, Prices: {}}           | prices is given again
            price: {dice: {roll: 0}}           | The nearest is prices
            """)
    void aBadShapeIsRefusedWithItsCure(String text, String message) {
        assertThatThrownBy(() -> ControlFile.parse(text))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(message);
    }

    @Test
    void itsSizeIsBounded() {
        String many = IntStream.rangeClosed(0, PriceDeclarations.MAX_PRICES)
                .mapToObj(n -> "a" + n + ": 1")
                .collect(Collectors.joining(", ", "prices: {dice: {", "}}"));

        assertThatThrownBy(() -> ControlFile.parse(many)).hasMessageContaining("more than 1000 prices");
        assertThat(PriceFormula.parse("a*".repeat(31) + "a")).isNotNull();
        assertThat(PriceFormula.parse("a*".repeat(32) + "a")).isNull();
    }
}
