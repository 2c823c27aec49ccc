package a2g.sidecar.gamespec.regex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.gamespec.budget.Budget;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class EcmaPatternTest {
    /** Each row is a pattern, a text in which it is found and one in which it is not. */
    static Stream<Arguments> patterns() {
        return Stream.of(
                Arguments.of("b", "abc", "ac"),
                Arguments.of("^a$", "a", "a\n"),
                Arguments.of("^.$", "\u0085", "\u2028"),
                Arguments.of("^.$", "🎲", "\r"),
                Arguments.of("^\\d$", "7", "٧"),
                Arguments.of("^\\w$", "_", "é"),
                Arguments.of("^\\s+$", "\u00a0\uFEFF\u000b", "\u0085"),
                Arguments.of("^[^\\S]$", "\u3000", "a"),
                Arguments.of("a\\b", "aé", "ab"),
                Arguments.of("a\\B", "a1", "aé"),
                Arguments.of("^\\u00e9\\u{1F3B2}\\ud83c\\udfb2\\x41\\cj\\0\\v$", "é🎲🎲A\n\0\u000b", "é"),
                Arguments.of("^\\p{Lu}\\P{Letter}\\p{Script=Greek}$", "É1λ", "É1l"),
                Arguments.of("^[^]$", "\n", ""),
                Arguments.of("a[]|b", "b", "a]"),
                Arguments.of("^[[a&&b]$", "&", "c"),
                Arguments.of("^[\\w-.][\\b]$", "-\b", ",\b"),
                Arguments.of("^a{,2}\\-}]$", "a{,2}-}]", "a-}]"),
                Arguments.of("^(?<pair_1>a|b){2,3}?$", "aba", "a"),
                Arguments.of("^(?=.*\\d)(?!0)", "a1", "01"),
                Arguments.of("(?<=^a+🎲)b", "aa🎲b", "🎲b"),
                Arguments.of("^(?<c>.)\\k<c>\\1$", "aaa", "aab"),
                Arguments.of("^(a)?\\1b$", "b", "ab"),
                Arguments.of("^a{1001}$", "a".repeat(1001), "a"),
                Arguments.of("^((a{100}){100}){100}|b", "b", "a"),
                Arguments.of("^(.*a){25}$", "a".repeat(40), "a".repeat(40) + "!"),
                Arguments.of("^(a|bc)*$", "abc".repeat(20_000), "abc".repeat(20_000) + "!"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("patterns")
    void meansWhatItDoesInEcmaScript(String source, String found, String missed) {
        EcmaPattern pattern = new EcmaPattern(source, EcmaPattern.PROGRAM_ALLOWANCE);
        assertThat(pattern.isFoundIn(found, new Budget())).isTrue();
        assertThat(pattern.isFoundIn(missed, new Budget())).isFalse();
        if (pattern.programSize() > 0 && !source.contains("1001")) {
            var linear = com.google.re2j.Pattern.compile(new EcmaTranslator(source, true).translate());
            assertThat(linear.matcher(found).find()).isTrue();
            assertThat(linear.matcher(missed).find()).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(",
                ")",
                "[a",
                "a\\",
                "*a",
                "a++",
                "a{2,1}",
                "[b-a]",
                "(?i)a",
                "\\Aa",
                "\\1",
                "\\k<a>",
                "\\p{Nope}",
                "\\u12"
            })
    void refusesWhatIsNotEcmaScript(String source) {
        assertThatThrownBy(() -> new EcmaPattern(source, 0)).isInstanceOf(PatternSyntaxException.class);
    }

    static Stream<String> runaways() {
        return Stream.of("^(?=a)(.*a){25}$", "^(a*)*\\1b", "(|)".repeat(60) + "(?!)", "((){9999}){9999}(?!)");
    }

    @ParameterizedTest
    @MethodSource("runaways")
    void backtrackingThatCannotBeMadeLinearRunsOutOfSteps(String source) {
        EcmaPattern pattern = new EcmaPattern(source, EcmaPattern.PROGRAM_ALLOWANCE);
        assertThatThrownBy(() -> pattern.isFoundIn("a".repeat(40) + "!", new Budget()))
                .isInstanceOf(Budget.Spent.class);
    }
}
