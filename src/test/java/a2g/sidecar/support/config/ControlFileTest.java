package a2g.sidecar.support.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ControlFileTest {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "paused: true\nlimits:\n  dailyLoss: 100.5\n  deniedActions: [all_in, split]\n",
                "\uFEFF---\r\n# Tight\r\npaused: yes\r\ndrain: off\r\nlimits:\r\n  dailyLoss: '100.50'\r\n  deniedActions:\r\n  - all_in\r\n  - split",
                "{\"paused\": \"true\", \"limits\": {\"dailyLoss\": 100.5, \"deniedActions\": [\"all_in\", \"split\"]}}",
                "paused: True\nlimits:\n  daily-loss: 100.5\n  denied_actions: all_in, split\n  allowedGames: []\n---\n"
            })
    void everySpellingGivesTheSame(String text) throws IOException {
        for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16)) {
            Control control = read(text.getBytes(charset));

            assertThat(control.paused()).isTrue();
            assertThat(control.drain()).isFalse();
            assertThat(control.limits().dailyLoss()).isEqualByComparingTo("100.5");
            assertThat(control.limits().maxTables()).isNull();
            assertThat(control.limits().deniedActions()).containsExactly("all_in", "split");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "# Nothing yet\n{}\n", "limits: {}\n", "paused: false\nlimits: {allowedGames: []}"})
    void aFileMayHoldNothing(String text) throws IOException {
        Control control = read(text.getBytes(StandardCharsets.UTF_8));

        assertThat(control)
                .isEqualTo(new Control(false, false, LimitSettings.NONE, PriceDeclarations.NONE, control.version()));
    }

    @Test
    void theVersionIsTheStartOfTheSha256() throws IOException {
        assertThat(read(new byte[] {'{', '}'}).version()).isEqualTo("44136fa355b3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pasued: true                              | The nearest is paused
            dailyLoss: 5                              | The nearest is limits.dailyLoss
            limits: {dailyLos: 5}                     | The nearest is limits.dailyLoss
            limits: {dailyLoss: [5]}                  | limits.dailyLoss
            limits: {dailyLoss: {hunter: 5}}          | limits.dailyLoss
            limits: {dailyLoss: hunter-two}           | limits.dailyLoss must be a number
            limits: {dailyLoss: -5}                   | limits.dailyLoss must be an amount of 0 or more
            limits: {dailyLoss: .inf}                 | limits.dailyLoss must be a number
            limits: {maxTimeouts: 0}                  | limits.maxTimeouts must be a whole number of 1
            limits: {maxTables: 2.5}                  | limits.maxTables must be a whole number
            limits: {dailyLoss: 5, daily-loss: 9}     | limits.dailyLoss is given again
            limits: {totalLossSince: 2026-01-01}      | A2G_LIMITS_TOTAL_LOSS_SINCE
            ''                                        | write {}
            '# Nothing yet~'                          | write {}
            ---~                                      | write {}
            paused:                                   | paused has no value
            paused: null                              | paused has no value
            paused: ""                                | paused has no value
            paused: true~limits:~                     | limits has no value
            limits:~  dailyLoss:                      | limits.dailyLoss has no value
            limits:~  deniedActions:                  | limits.deniedActions has no value
            limits:~  deniedActions:~  - split~  -    | limits.deniedActions[1] has no value
            limits:~  deniedActions: [split,          | not valid YAML
            paused: true~lim                          | line 2
            paused: fal                               | paused must be true or false
            limits: 100                               | names with their values
            paused: hunter-two                        | paused must be true or false
            paused:true                               | names with their values
            hunter-two                                | names with their values
            - hunter-two                              | names with their values
            paused: true~paused: false                | line 2
            paused: [hunter-two                       | line 1
            paused: true~---~drain: true              | several YAML documents
            paused: !!java.io.File hunter-two         | YAML
            """)
    void aBrokenFileIsRefusedWithItsCause(String text, String cause) {
        assertThatThrownBy(() -> read(text.replace('~', '\n').getBytes(StandardCharsets.UTF_8)))
                .isInstanceOf(SettingException.class)
                .hasMessageContainingAll("A2G_CONTROL_FILE", cause)
                .hasMessageNotContaining("hunter-two");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"0100", "'0100'", "12 50", "1_000", "0x10", "0b11", "0o17", "1e3", "1,000", "12:30", "100."})
    void aNumberThatCanBeMisreadIsRefused(String number) {
        for (String limit : List.of("dailyLoss", "maxStakePerRound", "maxTables")) {
            assertThatThrownBy(() -> ControlFile.parse("limits:\n  %s: %s".formatted(limit, number)))
                    .isInstanceOf(SettingException.class)
                    .hasMessageContainingAll("limits." + limit + " must be", "plain digits");
        }
    }

    @Test
    void valuesAreTakenAsTheyAreWritten() {
        LimitSettings limits = ControlFile.parse(
                        "limits: {dailyLoss: 12345678901234567.89, maxTables: 0, deniedActions: [off, 010, all in]}")
                .limits();

        assertThat(limits.dailyLoss()).isEqualByComparingTo("12345678901234567.89");
        assertThat(limits.maxTables()).isZero();
        assertThat(limits.deniedActions()).containsExactly("off", "010", "all in");
    }

    private Control read(byte[] content) throws IOException {
        return ControlFile.read(
                Files.write(directory.resolve("control.yaml"), content).toString());
    }
}
