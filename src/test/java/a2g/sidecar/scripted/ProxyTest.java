package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.Printed;
import a2g.sidecar.testing.Stage;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Plays through tinyproxy, which asks for a password. */
class ProxyTest {

    private static final String ABSENT = "tinyproxy is not on PATH (Debian's package tinyproxy-bin)";

    @AutoClose
    private final Stage stage = new Stage();

    private final Path log = stage.directory.resolve("proxy.log");
    private Process proxy;
    private int port;

    @BeforeEach
    void startProxy() throws IOException {
        Optional<Path> program = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "tinyproxy"))
                .filter(Files::isExecutable)
                .findFirst();
        if (Boolean.parseBoolean(System.getenv("CI_REQUIRE_TOOLS"))) {
            assertThat(program).as(ABSENT).isPresent();
        }
        assumeTrue(program.isPresent(), ABSENT);
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path settings = Files.writeString(
                stage.directory.resolve("proxy.conf"),
                "Listen 127.0.0.1\nPort %d\nBasicAuth kite hunter-two\n".formatted(port));
        proxy = new ProcessBuilder(program.get().toString(), "-d", "-c", settings.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().atMost(Duration.ofSeconds(30)).until(() -> Files.readString(log).contains("Accepting connections"));
    }

    @AfterEach
    void stopProxy() {
        stage.stop();
        if (proxy != null) {
            proxy.destroyForcibly();
        }
    }

    @Test
    void theSocketAndTheCallsGoThroughIt() throws IOException {
        KiteTable table = stage.ready("a2g.server.proxy=http://kite:hunter%2Dtwo@127.0.0.1:" + port)
                .seat();

        stage.act(table.turn(), "{'action':'dive'}");

        table.assertServerGot("{'action':'dive'}");
        assertThat(Files.readString(log)).contains("CONNECT 127.0.0.1:" + stage.server.port());
        proxy.destroyForcibly();
        assertThat(text(stage.awaitError(), "/code")).isEqualTo("CONNECTION_LOST");
        assertThat(stage.sidecar.get("/v1/games").status()).isEqualTo(502);
    }

    @Test
    void aWrongPasswordIsReportedAndNeverShown() {
        try (Printed printed = new Printed()) {
            stage.launch("a2g.server.proxy=kite:hunter@three@127.0.0.1:" + port);

            String message = text(stage.awaitError(), "/message");

            assertThat(message).contains("A2G_SERVER_PROXY");
            assertThat(message + printed).doesNotContain("hunter");
            assertThat(stage.server.requests.all(request -> true)).isEmpty();
        }
    }
}
