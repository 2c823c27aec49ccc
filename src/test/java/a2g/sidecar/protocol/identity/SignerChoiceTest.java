package a2g.sidecar.protocol.identity;

import static a2g.sidecar.protocol.identity.Fixtures.ADDRESS;
import static a2g.sidecar.protocol.identity.Fixtures.KEY;
import static a2g.sidecar.protocol.identity.Fixtures.identity;
import static a2g.sidecar.protocol.identity.Fixtures.startError;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignerChoiceTest {
    private static final String URL = "http://127.0.0.1:9";

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"%s", "0x%s", "0X%S", " 0x%s \r\n", "\uFEFF%s\n\n", "\"0x%s\"\n", "' %s '"})
    void aKeyIsReadInAnySpelling(String spelling) throws IOException {
        String text = spelling.formatted(KEY);
        assertThat(identity("PRIVATE_KEY", text).address()).isEqualTo(ADDRESS);
        assertThat(identity("PRIVATE_KEY_FILE", file(text, "UTF-8")).address()).isEqualTo(ADDRESS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void aKeyFileMayBeUtf16(String charset) throws IOException {
        assertThat(identity("PRIVATE_KEY_FILE", file("\uFEFF" + KEY + "\r\n", charset))
                        .address())
                .isEqualTo(ADDRESS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s0", "%.63s", "%.62szz", "-%.63s", "%s\n%<s", "\"%s"})
    void aBrokenKeyIsNamedButNotShown(String spelling) throws IOException {
        String text = spelling.formatted(KEY);
        assertThat(startError("PRIVATE_KEY", text)).contains("A2G_WALLET_PRIVATE_KEY ", "64 hex digits");
        assertThat(startError("PRIVATE_KEY_FILE", file(text, "UTF-8"))).contains("A2G_WALLET_PRIVATE_KEY_FILE");
    }

    @Test
    void aKeyMustBeWithinTheCurvesOrder() {
        assertThat(startError("PRIVATE_KEY", "0".repeat(64))).contains("secp256k1");
        assertThat(startError("PRIVATE_KEY", Eip191.CURVE_ORDER.toString(16))).contains("secp256k1");
        assertThat(identity("PRIVATE_KEY", "0".repeat(63) + "1").address())
                .isEqualTo("0x7E5F4552091A69125d5DfCb7b8C2659029395Bdf");
    }

    @Test
    void aKeyInTheWrongVariableIsNotShown() {
        for (String variable : new String[] {"PRIVATE_KEY_FILE", "KEYSTORE_FILE", "ADDRESS"}) {
            assertThat(startError(variable, KEY)).contains("A2G_WALLET_" + variable);
            assertThat(startError(variable, KEY.repeat(9))).contains("A2G_WALLET_" + variable);
        }
        assertThat(startError("ADDRESS", ADDRESS, "SIGNER_URL", KEY)).contains("A2G_WALLET_SIGNER_URL");
        assertThat(startError("ADDRESS", ADDRESS, "SIGNER_URL", URL, "SIGNER_METHOD", KEY))
                .contains("eth_sign");
        assertThat(Fixtures.settings("PRIVATE_KEY", KEY, "ADDRESS", KEY).toString())
                .doesNotContain(KEY);
    }

    @Test
    void aFileThatHoldsNoKeySaysWhy() throws IOException {
        assertThat(startError("PRIVATE_KEY_FILE", dir.resolve("absent").toString()))
                .contains("names no file");
        assertThat(startError("PRIVATE_KEY_FILE", dir.toString())).contains("folder");
        assertThat(startError("PRIVATE_KEY_FILE", file("", "UTF-8"))).contains("64 hex digits");
        assertThat(startError("PRIVATE_KEY_FILE", file("{}", "UTF-8"))).contains("A2G_WALLET_KEYSTORE_FILE");
        assertThat(startError("PRIVATE_KEY_FILE", file(KEY + " ".repeat(65_536), "UTF-8")))
                .contains("64 KiB");
    }

    @Test
    void emptyVariablesAreUnset() {
        String[] pairs = {
            "PRIVATE_KEY", "", "PRIVATE_KEY_FILE", "", "KEYSTORE_FILE", " ", "KEYSTORE_PASSWORD", "",
            "KEYSTORE_PASSWORD_FILE", "", "ADDRESS", "", "SIGNER_URL", "\"\"", "SIGNER_METHOD", "eth_sign",
            "SIGNER_TOKEN", ""
        };
        assertThat(startError(pairs)).contains("No wallet", "A2G_WALLET_PRIVATE_KEY");
        pairs[1] = KEY;
        assertThat(identity(pairs).address()).isEqualTo(ADDRESS);
    }

    @Test
    void severalWaysToSignAreRefused() {
        String[] sources = {"PRIVATE_KEY", "PRIVATE_KEY_FILE", "KEYSTORE_FILE", "SIGNER_URL", "THROWAWAY"};
        for (int i = 0; i < sources.length; i++) {
            for (int j = i + 1; j < sources.length; j++) {
                assertThat(startError(sources[i], "true", sources[j], "true"))
                        .startsWith("A2G_WALLET_" + sources[i] + " and A2G_WALLET_" + sources[j] + " ");
            }
        }
        assertThat(startError("THROWAWAY", "true", "ADDRESS", ADDRESS)).contains("A2G_WALLET_THROWAWAY");
    }

    @Test
    void halfOfAWayToSignIsRefused() {
        assertThat(startError("SIGNER_URL", URL)).contains("needs A2G_WALLET_ADDRESS");
        assertThat(startError("ADDRESS", ADDRESS, "SIGNER_TOKEN", KEY)).contains("without A2G_WALLET_SIGNER_URL");
        assertThat(startError("ADDRESS", ADDRESS, "KEYSTORE_PASSWORD", KEY)).contains("without A2G_WALLET_KEYSTORE");
    }

    @Test
    void anAddressBesideAKeyMustBeItsOwn() {
        assertThat(identity("PRIVATE_KEY", KEY, "ADDRESS", ADDRESS).needsPerson())
                .isFalse();
        assertThat(startError("PRIVATE_KEY", KEY, "ADDRESS", Fixtures.OTHER_ADDRESS))
                .contains(ADDRESS);
    }

    @Test
    void anAddressInOneCaseIsTakenAndAMistypedOneIsNot() {
        assertThat(identity("ADDRESS", ADDRESS.toLowerCase(Locale.ROOT)).address())
                .isEqualTo(ADDRESS);
        assertThat(identity("ADDRESS", ADDRESS.toUpperCase(Locale.ROOT)).address())
                .isEqualTo(ADDRESS);
        assertThat(startError("ADDRESS", ADDRESS.replace("66", "67"))).contains("checksum");
    }

    @Test
    void eachThrowawayKeyIsNew() {
        assertThat(identity("THROWAWAY", "true").address())
                .isNotEqualTo(identity("THROWAWAY", "true").address());
        assertThat(Identity.randomKey()).matches("0x[0-9a-f]{64}").isNotEqualTo(Identity.randomKey());
    }

    private String file(String content, String charset) throws IOException {
        return Files.writeString(dir.resolve("key"), content, Charset.forName(charset))
                .toString();
    }
}
