package a2g.sidecar.protocol.identity;

import static a2g.sidecar.protocol.identity.Fixtures.ADDRESS;
import static a2g.sidecar.protocol.identity.Fixtures.CHALLENGE;
import static a2g.sidecar.protocol.identity.Fixtures.NONCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signs through a real Ethereum node, which holds {@link Fixtures#KEY} among its development accounts. */
class AnvilTest {
    private static final String ABSENT = "anvil is not on PATH (npm package @foundry-rs/anvil)";
    private static final Pattern LISTENING = Pattern.compile("Listening on (127\\.0\\.0\\.1:\\d+)\\R");

    private static Process node;
    private static String url;

    @BeforeAll
    static void startNode(@TempDir Path dir) throws IOException {
        Optional<Path> anvil = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "anvil"))
                .filter(Files::isExecutable)
                .findFirst();
        if (Boolean.parseBoolean(System.getenv("CI_REQUIRE_TOOLS"))) {
            assertThat(anvil).as(ABSENT).isPresent();
        }
        assumeTrue(anvil.isPresent(), ABSENT);
        Path log = dir.resolve("anvil.log");
        node = new ProcessBuilder(anvil.get().toString(), "--host", "127.0.0.1", "--port", "0")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        String started =
                await().atMost(Duration.ofSeconds(60)).until(() -> Files.readString(log), LISTENING.asPredicate());
        url = "http://"
                + LISTENING.matcher(started).results().findFirst().orElseThrow().group(1);
    }

    @AfterAll
    static void stopNode() throws InterruptedException {
        if (node != null) {
            // npm's anvil is a script that starts the real one.
            node.descendants().forEach(ProcessHandle::destroy);
            node.destroy();
            node.waitFor();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"eth_sign", "personal_sign"})
    void theNodeSignsExactlyAsTheKeyDoes(String method) {
        String challenge = CHALLENGE.replace("Take a seat", "Take a seat \u2660");
        Identity custody = Fixtures.identity("ADDRESS", ADDRESS, "SIGNER_URL", url, "SIGNER_METHOD", method);
        assertThat(custody.sign(challenge, NONCE).join()).isEqualTo(Fixtures.signatureOf(challenge));
    }

    @Test
    void anAccountThatTheNodeLacksIsReported() {
        String stranger = Fixtures.identity("THROWAWAY", "true").address();
        Identity custody = Fixtures.identity("ADDRESS", stranger, "SIGNER_URL", url);
        assertThat(Fixtures.failure(
                        custody.sign(CHALLENGE.replace(ADDRESS, stranger), NONCE), SigningException.Code.SIGNER_FAILED))
                .contains("refused eth_sign", "A2G_WALLET_ADDRESS");
    }
}
