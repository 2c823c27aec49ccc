package a2g.sidecar.protocol.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.config.WalletSettings;
import a2g.sidecar.support.json.Json;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.web3j.crypto.ECKeyPair;
import org.web3j.utils.Numeric;
import tools.jackson.databind.JsonNode;

/** One wallet, one server and one moment, for all the tests here. */
final class Fixtures {
    /** The first of the development accounts that anvil and Hardhat publish. */
    static final String KEY = "ac0974bec39a17e36ba4a6b4d238ff944bacb478cbed5efcae784d7bf4f2ff80";

    static final String ADDRESS = "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266";
    static final String OTHER_ADDRESS = "0x70997970C51812dc3A010C7d01b50e0d17dc79C8";
    static final String NONCE = "n0nce12345";
    static final Instant NOW = Instant.parse("2030-06-01T12:00:00Z");
    static final Clock CLOCK = Clock.fixed(NOW, ZoneOffset.UTC);
    static final ChallengePolicy POLICY = new ChallengePolicy(URI.create("https://casino.example"), null, false);
    static final String CHALLENGE = """
            casino.example wants you to sign in with your Ethereum account:
            %s

            Take a seat

            URI: https://casino.example
            Version: 1
            Chain ID: 8453
            Nonce: %s
            Issued At: %s""".formatted(ADDRESS, NONCE, NOW);

    private Fixtures() {}

    /** From pairs of a variable's name, less A2G_WALLET_, and its value. */
    static Identity identity(String... pairs) {
        return Identity.of(settings(pairs), POLICY, CLOCK);
    }

    static WalletSettings settings(String... pairs) {
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            values.put(pairs[i], pairs[i + 1]);
        }
        WalletSettings settings = new WalletSettings(
                values.remove("PRIVATE_KEY"),
                values.remove("PRIVATE_KEY_FILE"),
                values.remove("KEYSTORE_FILE"),
                values.remove("KEYSTORE_PASSWORD"),
                values.remove("KEYSTORE_PASSWORD_FILE"),
                values.remove("ADDRESS"),
                values.remove("ADDRESS_FILE"),
                values.remove("SIGNER_URL"),
                values.remove("SIGNER_METHOD"),
                values.remove("SIGNER_TOKEN"),
                Boolean.parseBoolean(values.remove("THROWAWAY")));
        assertThat(values).as("unknown variables").isEmpty();
        return settings;
    }

    /** The message that stops the start, once it is seen to be one line that does not hold the key. */
    static String startError(String... pairs) {
        SettingException error = catchThrowableOfType(SettingException.class, () -> identity(pairs));
        assertThat(error).hasNoCause();
        assertThat(error.getMessage()).hasLineCount(1).contains("A2G_WALLET_").doesNotContain(KEY.substring(8, 24));
        return error.getMessage();
    }

    static String signatureOf(String message) {
        return Eip191.sign(new ChallengeCheck.Passed(message, null).bytes(), keyPair(KEY));
    }

    static ECKeyPair keyPair(String hex) {
        return ECKeyPair.create(Numeric.toBigInt(hex));
    }

    /** The message of the future's failure, once it is seen to have this code and to be one clean line. */
    static String failure(CompletableFuture<String> future, SigningException.Code code) {
        Throwable thrown = catchThrowable(() -> future.get(30, TimeUnit.SECONDS));
        assertThat(thrown).isInstanceOf(ExecutionException.class);
        assertThat(thrown.getCause()).isInstanceOf(SigningException.class).hasNoCause();
        SigningException failure = (SigningException) thrown.getCause();
        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
        assertThat(failure.getMessage()).matches("[ -~]{1,400}");
        return failure.getMessage();
    }

    static JsonNode vectors(String name) throws Exception {
        Path file = Path.of("../shared/vectors", name);
        assumeTrue(Files.exists(file), "the public test data in ../shared/vectors is absent");
        JsonNode cases = Json.parse(Files.readAllBytes(file));
        assertThat(cases.size()).isPositive();
        return cases;
    }
}
