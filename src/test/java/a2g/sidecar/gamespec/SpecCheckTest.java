package a2g.sidecar.gamespec;

import static a2g.sidecar.gamespec.Specs.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.play.limits.price.PriceLines;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpecCheckTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private Function<GameSpec, List<String>> notes = spec -> List.of();

    @TempDir
    Path folder;

    private int run(Path... files) {
        return SpecCheck.run(
                Stream.of(files).map(Path::toString).toList(),
                notes,
                new PrintStream(printed, true, StandardCharsets.UTF_8));
    }

    private List<String> lines() {
        return printed.toString(StandardCharsets.UTF_8)
                .lines()
                .map(line -> line.replace(folder.toString(), "").substring(1))
                .toList();
    }

    @Test
    void aWarningDoesNotFail() throws IOException {
        assertThat(run(Files.writeString(folder.resolve("a.md"), PLAIN.replace("## Rake", ""))))
                .isZero();
        assertThat(lines()).containsExactly("a.md:1: warning: there is no Rake section", "a.md: ok: high-roll 1.2.0");
    }

    @Test
    void printsEachPriceAndTheLinesThatTheManualShows() throws IOException {
        notes = PriceLines::report;
        Path file = Files.writeString(folder.resolve("a.md"), PLAIN.replace("\"amount\"", "\"chips\""));

        assertThat(run(file)).isZero();
        String prices = printed.toString(StandardCharsets.UTF_8).split("\\R", 2)[1];
        assertThat(prices).contains("price of quit: free", "price of roll: whole_seat", "roll: chips # a guess");
        assertThat(Files.readString(Path.of("docs/game-specs.md"))).containsIgnoringNewLines(prices);
    }

    @Test
    void listsEveryErrorAndGoesOnToTheNextFile() throws IOException {
        String broken = PLAIN.replace("json-schema", "xml")
                .replace("\"integer\"", "\"int\"")
                .replace("[\"winners\"]}", "");
        assertThat(run(
                        Files.writeString(folder.resolve("a.md"), broken),
                        Files.writeString(folder.resolve("b.md"), PLAIN)))
                .isOne();
        assertThat(lines())
                .map(line -> line.replaceFirst("(error|ok):.*", "$1"))
                .containsExactly("a.md:12: error", "a.md:32: error", "a.md:46: error", "b.md: ok");
    }

    @Test
    void anUnreadableFileFails() throws IOException {
        Path wide = Files.writeString(folder.resolve("wide.md"), PLAIN, StandardCharsets.UTF_16);
        Path large = Files.write(folder.resolve("large.md"), new byte[GameSpec.MAX_BYTES + 1]);
        assertThat(run(folder.resolve("none.md"), wide, large, Files.createDirectory(folder.resolve("dir"))))
                .isOne();
        assertThat(lines())
                .zipSatisfy(
                        List.of("no such file", "Save it as UTF-8", "larger than", "cannot be read"),
                        (line, cause) -> assertThat(line).contains(":1: error: ", cause));
    }

    @Test
    void theManualsExampleLoadsWithoutAWarning() throws IOException {
        String example = Files.readString(Path.of("docs/game-specs.md")).split("````(markdown)?")[1];
        assertThat(run(Files.writeString(folder.resolve("a.md"), example))).isZero();
        assertThat(lines()).containsExactly("a.md: ok: high-roll 1.0.0");
    }

    @Test
    void noFileIsAUsageError() {
        assertThat(run()).isEqualTo(2);
        assertThat(printed.toString(StandardCharsets.UTF_8)).contains("check-spec FILE...");
    }
}
