package a2g.sidecar.scripted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.app.Main;
import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.Printed;
import a2g.sidecar.testing.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A broken setting stops the start with one line that names its variable and shows no secret. */
class StartErrorsTest {
    private static final String PREFIX = "a2g-sidecar cannot start: ";
    private static final String SECRET = "hunter-two";

    @AutoClose
    private final Stage stage = new Stage();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a2g.server.url=ftp://localhost                     | A2G_SERVER_URL
            a2g.server.url=https://me:hunter-two@localhost     | A2G_SERVER_URL
            a2g.server.idle-timeout=hunter-two                 | A2G_SERVER_IDLE_TIMEOUT
            a2g.server.ssl-bundle=hunter-two                   | A2G_SERVER_SSL_BUNDLE
            a2g.wallet.private-key=                            | A2G_WALLET_PRIVATE_KEY
            a2g.wallet.private-key=hunter-two                  | A2G_WALLET_PRIVATE_KEY
            a2g.wallet.keystore-file=hunter-two                | A2G_WALLET_KEYSTORE_FILE
            a2g.wallet.throwaway=hunter-two                    | A2G_WALLET_THROWAWAY
            a2g.limits.daily-loss=1,000                        | A2G_LIMITS_DAILY_LOSS
            a2g.limits.daily-loss=12 50                        | A2G_LIMITS_DAILY_LOSS
            a2g.limits.max-tables=0x10                         | A2G_LIMITS_MAX_TABLES
            a2g.limits.max-stake-per-round=-1                  | A2G_LIMITS_MAX_STAKE_PER_ROUND
            a2g.history.max-size=hunter-two                    | A2G_HISTORY_MAX_SIZE
            a2g.log.format=hunter-two                          | A2G_LOG_FORMAT
            a2g.history.stdout=hunter-two                      | A2G_HISTORY_STDOUT
            a2g.control.file=hunter-two                        | A2G_CONTROL_FILE
            a2g.owner.token-file=hunter-two                    | A2G_OWNER_TOKEN_FILE
            server.address=0.0.0.0                             | A2G_API_TOKEN
            server.port=hunter-two                             | SERVER_PORT
            management.server.port=70000                       | MANAGEMENT_SERVER_PORT
            management.server.port=hunter-two                  | MANAGEMENT_SERVER_PORT
            management.server.port=                            | MANAGEMENT_SERVER_PORT
            server.port=70000                                  | SERVER_PORT
            """)
    void aBrokenSettingIsNamed(String property, String variable) {
        assertThat(failure(property)).contains(variable);
    }

    @ParameterizedTest
    @CsvSource({"server.port, SERVER_PORT", "management.server.port, MANAGEMENT_SERVER_PORT"})
    void aTakenPortIsNamedAndTheServerLeftAlone(String property, String variable) {
        assertThat(failure(property + "=" + stage.server.port())).contains(" " + variable);
        assertThat(stage.server.requests.all(request -> true)).isEmpty();
    }

    @Test
    void anUnwritableDirectoryIsNamed() throws IOException {
        // Below a file, since modes do not stop root.
        Path file = Files.createFile(stage.directory.resolve("file"));

        assertThat(failure("a2g.state.dir=" + file.resolve("state"))).contains("A2G_STATE_DIR", "cannot be written");
    }

    @Test
    void aSecondProcessOnTheDirectoryExitsAndTheFirstPlaysOn() throws Exception {
        KiteTable table = stage.ready().seat();
        Path output = stage.directory.resolve("output");
        ProcessBuilder second = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        second.environment().keySet().removeIf(name -> name.matches("(A2G|SERVER|MANAGEMENT)_.*|.*JAVA.*_OPTIONS"));
        second.environment()
                .putAll(Map.of(
                        "A2G_SERVER_URL",
                        stage.server.url(),
                        "A2G_WALLET_PRIVATE_KEY",
                        Stage.KEY,
                        "A2G_STATE_DIR",
                        stage.state().toString(),
                        "SERVER_ADDRESS",
                        "",
                        "SERVER_PORT",
                        "0",
                        "MANAGEMENT_SERVER_PORT",
                        "0"));

        Process process = second.start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("exited").isTrue();
        } finally {
            process.destroyForcibly();
        }

        assertThat(process.exitValue()).isEqualTo(1);
        assertThat(theLine(Files.readString(output))).contains("A2G_STATE_DIR", "in use");
        table.assertServerGot();
    }

    private String failure(String property) {
        try (Printed printed = new Printed()) {
            assertThatThrownBy(() -> stage.launch(property)).isInstanceOf(RuntimeException.class);
            return theLine(printed.toString());
        }
    }

    private static String theLine(String output) {
        assertThat(output).doesNotContain(SECRET, Stage.KEY, "\tat ");
        assertThat(output.lines().filter(line -> line.startsWith(PREFIX)))
                .as(output)
                .hasSize(1);
        return output.lines().filter(line -> line.startsWith(PREFIX)).findAny().orElseThrow();
    }
}
