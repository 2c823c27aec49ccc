package a2g.sidecar.house.account;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChallengesTest {
    private static final String ADDRESS = "0x7E5F4552091A69125d5DfCb7b8C2659029395Bdf";

    private final Challenges challenges = new Challenges(new RandomIds());

    @ParameterizedTest
    @ValueSource(strings = {"practice:8090", "[::1]:8090", "house.example"})
    void namesTheHostThatWasAskedAndTheChecksummedAddress(String host) {
        assertThat(challenges.issue(host, ADDRESS.toLowerCase(Locale.ROOT), 0).message())
                .startsWith(host + " wants you to sign in with your Ethereum account:\n" + ADDRESS + "\n\n")
                .contains("\n\nURI: http://" + host + "\nVersion: 1\nChain ID: 1\nNonce: ")
                .endsWith("\nIssued At: 1970-01-01T00:00:00Z\nExpiration Time: 1970-01-01T00:05:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "two words", "a\nb", "host/path", "host:port"})
    void refusesAHostThatIsNoAuthority(String host) {
        assertThatThrownBy(() -> challenges.issue(host, ADDRESS, 0)).hasMessageContaining("Host header");
    }

    @Test
    void textThatIsNoSignatureIsSimplyWrong() {
        Challenge challenge = challenges.issue("house", ADDRESS, 0);
        assertThat(List.of("", "0x12", "00".repeat(65), "ff".repeat(65), "ff".repeat(64) + "1b"))
                .noneMatch(challenge::signedBy);
    }
}
