package a2g.sidecar.support.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each reading stands for half a second. */
class ControlFileWatcherTest {
    private final List<Object> told = new ArrayList<>();

    @TempDir
    private Path directory;

    @AutoClose
    private ControlFileWatcher watcher;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            paused: true                   | {}
            drain: true                    | drain: false
            limits: {dailyLoss: 100}       | limits: {dailyLoss: 100.01}
            limits: {totalLoss: 100}       | limits: {}
            limits: {maxBuyIn: 5}          | limits: {maxBuyIn: 6}
            limits: {maxStakePerRound: 5}  | limits: {maxStakePerRound: 6}
            limits: {maxTables: 0}         | limits: {maxTables: 1}
            limits: {maxTimeouts: 1}       | {}
            limits: {allowedGames: [a]}    | limits: {allowedGames: [b, a]}
            limits: {allowedGames: [a]}    | {}
            limits: {deniedActions: [a,b]} | limits: {deniedActions: [b]}
            limits: {unpricedActions: [a]} | {}
            """)
    void aLooserFileWaitsTwoSecondsAndATighterOneDoesNot(String tight, String loose) throws IOException {
        watch(tight);

        stand(loose, 4);
        assertThat(told).isEmpty();
        stand(loose, 1);
        stand(tight, 1);

        assertThat(told).containsExactly(ControlFile.parse(loose), ControlFile.parse(tight));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            limits: {maxStakePerRound: 5} | limits: {maxStakePerRound: 5, maxBuyIn: 50}
            limits: {allowedGames: [a]}   | limits: {allowedGames: [b]}
            prices: {dice: {roll: 5}}     | prices: {dice: {roll: 0}}
            {}                            | prices: {dice: {roll: 0}}
            """)
    void soDoesAnyChangeThatMayLoosen(String before, String after) throws IOException {
        watch(before);

        stand(after, 4);
        assertThat(told).isEmpty();
        stand(after, 3);

        assertThat(told).containsExactly(ControlFile.parse(after));
    }

    @Test
    void theTighterPartOfAChangeComesFirstUnderTheOldVersion() throws IOException {
        Control first = watch("limits: {dailyLoss: 5}");

        stand("paused: true", 5);

        assertThat(told)
                .containsExactly(
                        new Control(true, false, first.limits(), first.prices(), first.version()),
                        ControlFile.parse("paused: true"));
    }

    @Test
    void aFileThatIsWrittenSlowlyLiftsNothing() throws IOException {
        String text = "drain: false\npaused: true\nlimits:\n  deniedActions: [split]\n";
        watch(text);

        for (int length = 0; length <= text.length(); length++) {
            stand(text.substring(0, length), 4);
        }

        assertThat(told)
                .filteredOn(Control.class::isInstance)
                .isNotEmpty()
                .allSatisfy(control -> assertThat(control)
                        .usingRecursiveComparison()
                        .ignoringFields("version")
                        .isEqualTo(ControlFile.parse(text)));
    }

    @Test
    void anErrorIsToldOnceIfItLastsAndEndsWhenTheFileIsBack() throws IOException {
        Control first = watch("paused: true");

        stand("", 1);
        stand("paused: true", 1);
        assertThat(told).isEmpty();
        stand("", 9);
        stand("paused: true", 9);

        assertThat(told).containsExactly("broken", first);
    }

    private Control watch(String text) {
        Control first = ControlFile.parse(text);
        watcher = new ControlFileWatcher(
                new SidecarProperties.ControlSource(
                        directory.resolve("control.yaml").toString()),
                first,
                told::add,
                error -> told.add("broken"));
        return first;
    }

    private void stand(String text, int readings) throws IOException {
        Files.writeString(directory.resolve("control.yaml"), text);
        for (int i = 0; i < readings; i++) {
            watcher.poll();
        }
    }
}
