package a2g.sidecar.protocol.identity;

import static a2g.sidecar.protocol.identity.Fixtures.ADDRESS;
import static a2g.sidecar.protocol.identity.Fixtures.CHALLENGE;
import static a2g.sidecar.protocol.identity.Fixtures.CLOCK;
import static a2g.sidecar.protocol.identity.Fixtures.KEY;
import static a2g.sidecar.protocol.identity.Fixtures.NONCE;
import static a2g.sidecar.protocol.identity.Fixtures.NOW;
import static a2g.sidecar.protocol.identity.Fixtures.POLICY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.support.config.SettingException;
import java.net.URI;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChallengeCheckTest {
    private static final ChallengePolicy BARE = new ChallengePolicy(POLICY.server(), null, true);

    @ParameterizedTest
    @CsvSource({
        "https://casino.example, , casino.example",
        "https://Casino.Example/base/, , CASINO.example",
        "https://casino.example, , casino.example:443",
        "https://casino.example:443, , HTTPS://casino.example",
        "https://casino.example:8443, , casino.example",
        "https://casino.example:8443, , casino.example:8443",
        "http://casino.example, , http://casino.example:80",
        "http://casino.example, , https://casino.example",
        "http://a2g_house:8090, , a2g_house:8090",
        "https://me:pw@casino.example, , casino.example",
        "http://[::1]:8090, , [0:0:0:0:0:0:0:1]:8090",
        "http://[::CAFE]:8090, , [::cafe]",
        "http://127.0.0.1:1, www.casino.example, www.casino.example",
        "http://127.0.0.1:1, ' https://WWW.casino.example:8443/ ', www.casino.example:8443",
        "http://127.0.0.1:1, www.casino.example, 127.0.0.1:1",
        "https://casino.example, '', casino.example"
    })
    void signsForThisServer(String server, String expected, String domain) {
        assertSigned(new ChallengePolicy(URI.create(server), expected, false), from(domain));
    }

    @ParameterizedTest
    @CsvSource({
        "https://casino.example, , bank.example",
        "https://casino.example, , casino.example.bank.example",
        "https://casino.example, , mycasino.example",
        "https://casino.example, , www.casino.example",
        "https://casino.example, , casino.example@bank.example",
        "https://casino.example, , bank.example@casino.example",
        "https://casino.example, , casino.example:8443",
        "https://casino.example:8443, , casino.example:443",
        "https://casino.example, , http://casino.example",
        "https://casino.example, , ipfs://casino.example",
        "https://casino.example, , casino%2eexample",
        "https://bank.example@casino.example, , bank.example",
        "http://127.0.0.1:8090, , localhost:8090",
        "http://[::1]:8090, , [::2]:8090",
        "http://127.0.0.1:1, casino.example, casino.example:8443",
        "http://127.0.0.1:1, casino.example, bank.example"
    })
    void refusesAnotherSite(String server, String expected, String domain) {
        assertThat(refusal(new ChallengePolicy(URI.create(server), expected, true), from(domain)))
                .contains(domain, "A2G_AUTH_EXPECTED_DOMAIN");
    }

    @ParameterizedTest
    @ValueSource(strings = {"casino.example/login", "a b", "[::g]", "[1:2]", "\u212Aasino.example", "a:b"})
    void whatIsNoDomainIsRefusedInAChallengeAndInTheSetting(String domain) {
        assertThat(refusal(BARE, from(domain))).contains("line 1");
        assertThatThrownBy(() -> Identity.ofKey(KEY, new ChallengePolicy(POLICY.server(), domain, false), CLOCK))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining("A2G_AUTH_EXPECTED_DOMAIN");
    }

    @Test
    void refusesAnotherAddressOrNonce() {
        assertThat(refusal(POLICY, CHALLENGE.replace(ADDRESS, Fixtures.OTHER_ADDRESS)))
                .contains("address", ADDRESS);
        assertThat(refusal(POLICY, CHALLENGE.replace(NONCE, NONCE + "6"))).contains("nonce");
    }

    @Test
    void allowsFiveMinutesOfSkewAndNoMore() {
        assertSigned(POLICY, CHALLENGE + "\nExpiration Time: " + NOW.minusSeconds(299));
        assertThat(refusal(POLICY, CHALLENGE + "\nExpiration Time: " + NOW.minusSeconds(300)))
                .contains("expired");
        assertSigned(POLICY, CHALLENGE + "\nNot Before: " + NOW.plusSeconds(300));
        assertThat(refusal(POLICY, CHALLENGE + "\nNot Before: " + NOW.plusSeconds(301)))
                .contains("not valid before");
        assertSigned(POLICY, issuedAt(NOW.plusSeconds(300).toString()));
        assertThat(refusal(POLICY, issuedAt(NOW.plusSeconds(301).toString()))).contains("future", "clock");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2030-06-01T14:00:00+02:00",
                "2030-06-01t12:00:00z",
                "2030-06-01T12:00:00.123456789012Z",
                "2016-12-31T23:59:60Z"
            })
    void readsRfc3339Times(String time) {
        assertSigned(POLICY, issuedAt(time));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2030-06-01T12:00Z", "2030-06-01T12:00:00", "2030-05-01T24:00:00Z", "2030-02-30T12:00:00Z"})
    void refusesOtherTimes(String time) {
        assertThat(refusal(POLICY, issuedAt(time))).contains("line 10");
    }

    @Test
    void takesEveryOptionalPartOfTheGrammar() {
        assertSigned(POLICY, CHALLENGE.replace("Take a seat\n", ""));
        assertSigned(POLICY, CHALLENGE.replace("Take a seat", ""));
        assertSigned(POLICY, CHALLENGE.replace("Take a seat", "URI: \"100%\" fair \u2660 caf\u00e9"));
        assertSigned(POLICY, CHALLENGE + "\nRequest ID: \nResources:");
        assertSigned(POLICY, CHALLENGE + "\nRequest ID: a-1\nResources:\n- urn:a:b\n- https://casino.example/a?b#c");
    }

    @Test
    void whatClaimsToBeEip4361IsNeverTakenAsBare() {
        String foreign = from("bank.example");
        for (String message : new String[] {
            CHALLENGE + "\n",
            CHALLENGE + "\n\n" + foreign,
            CHALLENGE.replace("Take a seat", "Take\ra seat"),
            CHALLENGE.replace("Take a seat", "Take\u202ea seat"),
            foreign.replace("\n", "\r\n"),
            "Hello\n" + foreign,
            foreign.replace("wants you", "WANTS  You"),
            foreign.replace("wants you", "wants\nyou"),
            foreign.replace("wants you", "wants\u00a0you"),
            foreign.replace("wants", "\uff57ants"),
            foreign.replace("sign in", "sign-in")
        }) {
            assertThat(refusal(BARE, message)).contains("grammar");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Welcome \u2660\r\n\tNonce: 1", "Sign in to A2G: 0123456789abcdef", "0123456789abcdef"})
    void aBareTextIsSignedOnlyWhereAllowed(String message) {
        assertSigned(BARE, message);
        assertThat(refusal(POLICY, message)).contains("EIP-4361", "A2G_AUTH_ALLOW_BARE_CHALLENGE");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " \n",
                "a\0b",
                "a\033[2Jb",
                "a\u202eb",
                "a\ud800b",
                "0xdeadbeef",
                KEY,
                "q8#Lz!0v]Tn4&e{Xw2^Rk7*Ub9~Mh1<c",
                "\u00e98#Lz!0v]Tn4&e{Xw2^Rk7*Ub9~sign"
            })
    void aBareTextThatIsNotProseIsRefused(String message) {
        assertThat(refusal(BARE, message)).contains("a bare challenge");
    }

    @Test
    void boundsTheChallengeAndWhatIsQuotedOfIt() {
        String room = "x".repeat(ChallengeCheck.MAX_BYTES - CHALLENGE.length());
        assertSigned(POLICY, CHALLENGE.replace("seat", "seat" + room));
        assertThat(refusal(POLICY, CHALLENGE.replace("seat", "s\u00e9at" + room)))
                .contains("8192 bytes");
        assertThat(refusal(POLICY, from("x".repeat(7000)))).contains("xxx...");
    }

    @Test
    void noEditOfAForeignSignInGetsItSigned() {
        long seed = 4361;
        SplittableRandom random = new SplittableRandom(seed);
        Identity identity = Identity.ofKey(KEY, POLICY, CLOCK);
        String alphabet = "\n\r\0 :@/[]%-.0aZ\u2028\ud800";
        for (int i = 0; i < 3000; i++) {
            StringBuilder message = new StringBuilder(from("bank.example") + "\nResources:\n- urn:a:b");
            for (int edits = random.nextInt(1, 4); edits > 0 && message.length() > 0; edits--) {
                int at = random.nextInt(message.length());
                int removed = random.nextInt(8) == 0 ? message.length() : random.nextInt(2);
                message.replace(at, at + removed, String.valueOf(alphabet.charAt(random.nextInt(alphabet.length()))));
            }
            assertThat(Fixtures.failure(
                            identity.sign(message.toString(), NONCE), SigningException.Code.CHALLENGE_REFUSED))
                    .as("seed %d, case %d", seed, i)
                    .startsWith("The server's challenge was not signed");
        }
    }

    private static String from(String domain) {
        return domain + CHALLENGE.substring(CHALLENGE.indexOf(' '));
    }

    private static String issuedAt(String time) {
        return CHALLENGE.replace(NOW.toString(), time);
    }

    private static void assertSigned(ChallengePolicy policy, String message) {
        assertThat(Identity.ofKey(KEY, policy, CLOCK).sign(message, NONCE).join())
                .isEqualTo(Fixtures.signatureOf(message));
    }

    private static String refusal(ChallengePolicy policy, String message) {
        return Fixtures.failure(
                Identity.ofKey(KEY, policy, CLOCK).sign(message, NONCE), SigningException.Code.CHALLENGE_REFUSED);
    }
}
