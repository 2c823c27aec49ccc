package a2g.sidecar.protocol.identity;

import static a2g.sidecar.protocol.identity.Fixtures.vectors;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import a2g.sidecar.support.json.Json;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.web3j.crypto.Sign;
import org.web3j.utils.Numeric;
import tools.jackson.databind.JsonNode;

class PublishedVectorsTest {
    private static final Map<String, String> WHY_REFUSED = Map.of(
            "expired message", "expired",
            "domain binding", "its domain",
            "custom time", "expired",
            "custom nonce", "its nonce",
            "malformed signature", "65 bytes",
            "wrong signature", "is not by",
            "not yet valid", "not valid before",
            "invalid issuedAt", "that exist",
            "invalid notBefore", "that exist",
            "invalid expirationTime", "that exist");

    private interface Case {
        void run(String name, JsonNode value) throws Throwable;
    }

    @TestFactory
    Stream<DynamicTest> wellFormedMessagesParse() throws Exception {
        return each("siwe/parsing_positive.json", (name, vector) -> {
            JsonNode fields = vector.get("fields");
            SiweMessage parsed = SiweMessage.parse(text(vector, "message"));
            String scheme = text(fields, "scheme");
            assertThat(parsed.site()).isEqualTo((scheme == null ? "" : scheme + "://") + text(fields, "domain"));
            assertThat(parsed.domain().scheme()).isEqualTo(scheme);
            assertThat(parsed.address()).isEqualTo(text(fields, "address"));
            assertThat(parsed.nonce()).isEqualTo(text(fields, "nonce"));
            assertThat(parsed.issuedAt())
                    .isEqualTo(OffsetDateTime.parse(text(fields, "issuedAt")).toInstant());
        });
    }

    @TestFactory
    Stream<DynamicTest> malformedMessagesAreRefused() throws Exception {
        return each("siwe/parsing_negative.json", (name, message) -> assertBreaksGrammar(message.stringValue()));
    }

    @TestFactory
    Stream<DynamicTest> malformedFieldsAreRefused() throws Exception {
        return each("siwe/parsing_negative_objects.json", (name, fields) -> assertBreaksGrammar(message(fields)));
    }

    @TestFactory
    Stream<DynamicTest> goodSignInsVerify() throws Exception {
        return each("siwe/verification_positive.json", (name, vector) -> {
            byte[] message = message(vector).getBytes(StandardCharsets.UTF_8);
            String signature = text(vector, "signature");
            String verified = Eip191.verify(message, signature, text(vector, "address"));
            assertThat(verified).startsWith(signature.substring(0, 130)).matches("0x\\p{XDigit}{128}1[bc]");
            if (name.equals("expired message")) {
                // It is judged two years before its Issued At, which the reference verifier does not look at.
                assertThatThrownBy(() -> signIn(vector)).hasMessageContaining("issued in the future");
            } else {
                assertThat(signIn(vector)).isEqualTo(verified);
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> badSignInsAreRefusedForTheirOwnReason() throws Exception {
        return each(
                "siwe/verification_negative.json",
                (name, vector) -> assertThatThrownBy(() -> signIn(vector))
                        .isInstanceOf(SigningException.class)
                        .hasMessageContaining(WHY_REFUSED.get(name)));
    }

    @TestFactory
    Stream<DynamicTest> personalMessagesHashSignAndRecover() throws Exception {
        return vectors("eip191/personal_sign.json")
                .valueStream()
                .map(vector ->
                        dynamicTest(text(vector, vector.has("text") ? "text" : "hex"), () -> checkEip191(vector)));
    }

    private static void checkEip191(JsonNode vector) throws SigningException {
        byte[] message = vector.has("text")
                ? new ChallengeCheck.Passed(text(vector, "text"), null).bytes()
                : Numeric.hexStringToByteArray(text(vector, "hex"));
        if (vector.has("hash") || !vector.has("key")) {
            assertThat(Numeric.toHexString(Sign.getEthereumMessageHash(message)))
                    .isEqualTo(text(vector, "hash"));
        }
        if (vector.has("key")) {
            String address = LocalKey.parse(text(vector, "key"), "key").address();
            String signature = text(vector, "signature");
            assertThat(address).isEqualToIgnoringCase(text(vector, "address"));
            assertThat(Eip191.sign(message, Fixtures.keyPair(text(vector, "key"))))
                    .isEqualTo(signature);
            assertThat(Eip191.verify(message, signature, address)).isEqualTo(signature);
        }
    }

    /** As a person would, through the checks. */
    private static String signIn(JsonNode vector) throws Throwable {
        String domain = vector.path("domainBinding").asString(text(vector, "domain"));
        Instant now = vector.has("time") ? Instant.parse(text(vector, "time")) : Fixtures.NOW;
        Identity person = Identity.of(
                Fixtures.settings("ADDRESS", text(vector, "address")),
                new ChallengePolicy(URI.create("https://" + domain), null, false),
                Clock.fixed(now, ZoneOffset.UTC));
        CompletableFuture<String> signed =
                person.sign(message(vector), vector.path("matchNonce").asString(text(vector, "nonce")));
        if (signed.isCompletedExceptionally()) {
            throw signed.handle((value, failure) -> failure).join();
        }
        person.submit(text(vector, "signature"));
        return signed.join();
    }

    private static void assertBreaksGrammar(String message) {
        assertThatThrownBy(() -> SiweMessage.parse(message)).hasMessageContaining("EIP-4361 (SIWE) grammar");
    }

    private static String message(JsonNode fields) {
        StringBuilder text = new StringBuilder("%s wants you to sign in with your Ethereum account:\n%s\n\n%s\n"
                .formatted(
                        fields.path("domain").asString(""),
                        fields.path("address").asString(""),
                        text(fields, "statement")));
        String[][] labels = {
            {"uri", "URI"}, {"version", "Version"}, {"chainId", "Chain ID"},
            {"nonce", "Nonce"}, {"issuedAt", "Issued At"}, {"expirationTime", "Expiration Time"},
            {"notBefore", "Not Before"}, {"requestId", "Request ID"}
        };
        for (String[] label : labels) {
            if (fields.has(label[0])) {
                text.append("\n" + label[1] + ": " + fields.get(label[0]).asString());
            }
        }
        if (fields.has("resources")) {
            text.append("\nResources:");
            fields.get("resources").forEach(resource -> text.append("\n- " + resource.stringValue()));
        }
        return text.toString();
    }

    private static String text(JsonNode parent, String field) {
        return Json.string(parent.get(field));
    }

    private static Stream<DynamicTest> each(String file, Case test) throws Exception {
        return vectors(file)
                .propertyStream()
                .map(entry -> dynamicTest(entry.getKey(), () -> test.run(entry.getKey(), entry.getValue())));
    }
}
