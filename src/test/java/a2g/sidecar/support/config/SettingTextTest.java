package a2g.sidecar.support.config;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.testing.Printed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingTextTest {
    @ParameterizedTest
    @CsvSource({"rw-------, false", "r--r-----, false", "rw-r-----, true", "rw-r--r--, true", "r--r--r--, true"})
    void aSecretThatOthersCanReadGetsAWarning(String mode, boolean warns, @TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("key"), "hunter-two");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
        Path link = Files.createSymbolicLink(directory.resolve("link"), file);

        try (Printed printed = new Printed()) {
            assertThat(SettingText.ofSecretFile(link.toString(), "A2G_KEY_FILE"))
                    .isEqualTo("hunter-two");

            assertThat(printed.toString().contains("A2G_KEY_FILE names a file that other users can read"))
                    .isEqualTo(warns);
            assertThat(printed.toString()).doesNotContain("hunter-two");
        }
    }
}
