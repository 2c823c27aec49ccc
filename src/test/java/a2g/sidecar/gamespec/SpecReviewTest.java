package a2g.sidecar.gamespec;

import static a2g.sidecar.gamespec.Specs.ACTIONS;
import static a2g.sidecar.gamespec.Specs.PLAIN;
import static a2g.sidecar.gamespec.Specs.block;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SpecReviewTest {
    private static List<String> warnings(String markdown) {
        return Specs.parse(markdown)
                .describe()
                .get("warnings")
                .valueStream()
                .map(JsonNode::stringValue)
                .toList();
    }

    private static String die(String schema) {
        return Specs.spec(
                block("{'type':'object','required':['die'],'properties':{'die':" + schema + "}}"), block(ACTIONS));
    }

    private static String prose(String actions) {
        return PLAIN.replace("A player may roll, or:\n- `quit`: leave the round.", actions);
    }

    private static String example(String markdown) {
        return PLAIN.replace("## Rake", markdown + "\n## Rake");
    }

    static Stream<Arguments> flawed() {
        return Stream.of(
                Arguments.of(
                        PLAIN.replace(": quit", ": fold"), "line 11: the defaultTimeoutAction \"fold\" is not allowed"),
                Arguments.of(PLAIN.replace(": quit", ": no_bet"), "\"no_bet\" is not allowed"),
                Arguments.of(PLAIN.replace(": quit", ": roll"), "fails the Action Schema: amount is required"),
                Arguments.of(prose("- `quit`\n- `roll`\n- `double`: twice."), "lists \"double\""),
                Arguments.of(prose("| Action | Use |\n|---|---|\n| `quit` | |\n| `Roll` | |"), "lists \"Roll\""),
                Arguments.of(prose("### Quit\n\nLeave."), "has \"roll\", which the Actions section does not mention"),
                Arguments.of(
                        die("{'type':'integer','minimum':7,'maximum':6}"),
                        "properties/die: minimum is 7 and maximum is 6"),
                Arguments.of(die("{'allOf':[{'type':'string'},{'type':'number'}]}"), "its types exclude each other"),
                Arguments.of(die("{'type':'string','enum':[1]}"), "its const or enum has no value"),
                Arguments.of(
                        die("{'required':['a'],'additionalProperties':false}"),
                        "a is required, but additionalProperties"),
                Arguments.of(
                        die("{'additionalProperties':false,'oneOf':[{},{'required':['a']}]}"),
                        "properties/die/oneOf/1"),
                Arguments.of(die("false"), "die is required, but it forbids every value"),
                Arguments.of(die("{'type':'integer','examples':['six']}"), "the example \"six\" fails properties/die"),
                Arguments.of(die("{'type':'integer','nullable':true}"), "write \"null\" among the types"),
                Arguments.of(example(block("{'action':'roll'}")), "fails the Action Schema: amount is required"),
                Arguments.of(example(block("{'die':7,'availableActions':[]}")), "fails the State Schema: die must be"),
                Arguments.of(
                        example(block("{'type':'round_result','payload':{'a':1}}")),
                        "Result Schema: winners is required"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("flawed")
    void warnsOnce(String markdown, String expected) {
        assertThat(warnings(markdown)).singleElement().asString().contains(expected);
    }

    static Stream<String> sound() {
        return Stream.of(
                PLAIN.replace(": quit", ": no_bet").replace("turn_based", "phase_based"),
                prose(
                        "- **Quit**: go.\n- **Roll**: throw.\n  - `odd`: wins.\n- **Note**: be quick.\n\nSides:\n- `even`: loses."),
                prose("### `quit`\n### `roll`\n- `amount`: the stake.\n### Timeouts"),
                die("{'type':['integer','null'],'minimum':6,'maximum':6,'properties':{'a':false,'b':{'not':{}}}}"),
                example("This is rejected:\n\n" + block("{'action':'roll'}")),
                example(block("{'type':'player_action_broadcast','payload':{'action':'roll'}}")
                        + block("{'availableActions':[{'type':'quit'}]}")),
                example(block("{'type':'round_result','winners':[],'payload':{}}")));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("sound")
    void raisesNoFalseAlarm(String markdown) {
        assertThat(warnings(markdown)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"blackjack", "european-roulette", "texas-holdem"})
    void aPracticeSpecHasNoWarning(String game) throws IOException {
        assertThat(warnings(Files.readString(Path.of("src/main/resources/games", game + ".md"))))
                .isEmpty();
    }
}
