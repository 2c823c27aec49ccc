package a2g.sidecar.protocol.identity;

import static a2g.sidecar.protocol.identity.Fixtures.ADDRESS;
import static a2g.sidecar.protocol.identity.Fixtures.identity;
import static a2g.sidecar.protocol.identity.Fixtures.startError;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.config.WalletSettings;
import a2g.sidecar.support.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The files in {@code src/test/resources/identity} hold {@link Fixtures#KEY}, encrypted by ethers 6. */
class KeystoreTest {
    private static final String PASSWORD = "correct horse";
    private static final String LIGHT = written("light");

    @TempDir
    Path dir;

    @TestFactory
    Stream<DynamicTest> publishedKeystoresOpen() throws Exception {
        return Fixtures.vectors("keystore/basic_tests.json")
                .propertyStream()
                .map(entry -> dynamicTest(entry.getKey(), () -> {
                    JsonNode vector = entry.getValue();
                    String[] settings = with(
                            file(Json.text(vector.get("json"))),
                            vector.get("password").stringValue());
                    if (entry.getKey().equals("test2")) {
                        assertThat(startError(settings)).contains("RFC 7914");
                    } else {
                        assertThat(identity(settings).address())
                                .isEqualTo(identity(
                                                "PRIVATE_KEY",
                                                vector.get("priv").stringValue())
                                        .address());
                    }
                }));
    }

    @ParameterizedTest
    @CsvSource({
        "light, correct horse",
        "empty-password, ''",
        "spaced-password, ' \"pass\" '",
        "unicode-password, cafe\u0301 \uff21"
    })
    void thePasswordComesFromAVariableOrAFile(String name, String password) throws IOException {
        assertThat(identity(with(written(name), password)).address()).isEqualTo(ADDRESS);
        for (String spelling : new String[] {"%s", "%s\n", "\uFEFF%s\r\n\r\n"}) {
            String file = file(spelling.formatted(password));
            assertThat(identity("KEYSTORE_FILE", written(name), "KEYSTORE_PASSWORD", "", "KEYSTORE_PASSWORD_FILE", file)
                            .address())
                    .isEqualTo(ADDRESS);
        }
    }

    @Test
    void otherSpellingsOpenToo() throws IOException {
        String respelled = Files.readString(Path.of(LIGHT))
                .replace("\"Crypto\"", "\"x-note\": [1],\r\n\"crypto\"")
                .replace("\"iv\":\"", "\"iv\":\"0x")
                .replace("\"mac\":\"", "\"mac\":\"0X")
                .replace("aes-128-ctr", "AES-128-CTR")
                .replace("scrypt", "Scrypt")
                .replace("\"dklen\":32", "\"dklen\":2000000000")
                .replace("\"version\":3", "\"version\":\"3\"");
        assertThat(identity(with(file("\uFEFF" + respelled), PASSWORD + "\n")).address())
                .isEqualTo(ADDRESS);
    }

    @Test
    void aPasswordThatFailsIsNamedButNotShown() throws IOException {
        assertThat(startError(with(LIGHT, "hunter2")))
                .contains("A2G_WALLET_KEYSTORE_PASSWORD does not open")
                .doesNotContain("hunter2");
        assertThat(startError("KEYSTORE_FILE", LIGHT, "KEYSTORE_PASSWORD_FILE", PASSWORD))
                .contains("A2G_WALLET_KEYSTORE_PASSWORD_FILE names no file")
                .doesNotContain(PASSWORD);
        assertThat(startError("KEYSTORE_FILE", LIGHT)).contains("needs A2G_WALLET_KEYSTORE_PASSWORD");
        assertThat(startError("KEYSTORE_FILE", LIGHT, "KEYSTORE_PASSWORD", "a", "KEYSTORE_PASSWORD_FILE", file("a")))
                .contains("both set");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "version":3 | "version":1 | "version": 3
            "Crypto" | "other" | "crypto" object
            aes-128-ctr | aes-128-cbc | cipher
            "iv":" | "iv":"00 | iv is not 16 bytes
            "mac":".. | "mac":"zz | mac is not 32 bytes
            "ciphertext":".. | "ciphertext":"00 | damaged
            "salt" | "pepper" | salt
            "scrypt" | "argon2" | kdf is neither
            "n":16 | "n":17 | power of 2
            "n":16 | "n":-16 | kdfparams.n
            "n":16 | "n":4294967312 | kdfparams.n
            "n":16 | "n":1e300 | kdfparams.n
            "n":16 | "n":{} | kdfparams.n
            "n":16 | "n":4194304 | n * r * p
            "r":8 | "r":1000000 | kdfparams.r
            "p":1 | "p":0 | kdfparams.p
            "scrypt","kdfparams":. | "pbkdf2","kdfparams":{"prf":"hmac-sha256","c":2000000000, | kdfparams.c
            "scrypt","kdfparams":. | "pbkdf2","kdfparams":{"prf":"hmac-md5","c":1, | prf
            """)
    void aBrokenOrAbsurdKeystoreNamesItsField(String pattern, String replacement, String said) throws IOException {
        String broken = Files.readString(Path.of(LIGHT)).replaceFirst(pattern, replacement);
        assertThat(startError(with(file(broken), PASSWORD))).contains("A2G_WALLET_KEYSTORE_FILE", said);
    }

    @ParameterizedTest
    @ValueSource(strings = {Fixtures.KEY, "", "[]", "null", "{\"version\": 3"})
    void whatIsNoKeystoreIsNotQuoted(String content) throws IOException {
        assertThat(startError(with(file(content), PASSWORD))).contains("not a usable V3 keystore");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseSerialGC", "-XX:+UseG1GC"})
    void aStandardKeystoreSaysHowMuchHeapItNeedsAndOpensInThatMuch(String collector) throws Exception {
        String refusal = openStandardKeystore(collector, "-Xmx256m");
        Matcher advice = Pattern.compile("-Xmx\\d+m").matcher(refusal);
        assertThat(advice.find()).as(refusal).isTrue();
        assertThat(openStandardKeystore(collector, advice.group())).contains(ADDRESS);
    }

    private static String openStandardKeystore(String collector, String heap) throws Exception {
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        collector,
                        heap,
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Opener.class.getName(),
                        written("standard"))
                .redirectErrorStream(true)
                .start();
        String output = new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(jvm.waitFor()).as(output).isZero();
        return output;
    }

    /** Runs in a JVM with a heap of its own. */
    static final class Opener {
        public static void main(String[] args) {
            WalletSettings settings =
                    new WalletSettings(null, null, args[0], PASSWORD, null, null, null, null, null, null, false);
            try {
                System.out.println(
                        SignerChoice.from(settings, Clock.systemUTC()).address());
            } catch (SettingException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    private static String written(String name) {
        return "src/test/resources/identity/" + name + ".json";
    }

    private static String[] with(String keystoreFile, String password) {
        return new String[] {"KEYSTORE_FILE", keystoreFile, "KEYSTORE_PASSWORD", password};
    }

    private String file(String content) throws IOException {
        return Files.writeString(Files.createTempFile(dir, "wallet", ""), content)
                .toString();
    }
}
