package a2g.sidecar.protocol.identity;

import static a2g.sidecar.protocol.identity.Fixtures.ADDRESS;
import static a2g.sidecar.protocol.identity.Fixtures.CHALLENGE;
import static a2g.sidecar.protocol.identity.Fixtures.NONCE;
import static a2g.sidecar.protocol.identity.Fixtures.NOW;
import static a2g.sidecar.protocol.identity.Fixtures.failure;
import static a2g.sidecar.protocol.identity.Fixtures.signatureOf;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.protocol.identity.SigningException.Code;
import java.math.BigInteger;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class PersonSignerTest {
    private static final String SIGNATURE = signatureOf(CHALLENGE);

    private volatile Instant now = NOW;
    private final InstantSource time = () -> now;
    private final Identity person =
            Identity.of(Fixtures.settings("ADDRESS", ADDRESS), Fixtures.POLICY, time.withZone(ZoneOffset.UTC));

    @Test
    void aGoodSignatureEndsTheWait() throws SigningException {
        assertThat(person.needsPerson()).isTrue();
        assertNothingPending();
        CompletableFuture<String> signed = person.sign(CHALLENGE, NONCE);
        assertThat(person.pending()).isEqualTo(new PendingChallenge(CHALLENGE, ADDRESS, NOW.plusSeconds(290)));
        assertThat(signed).isNotDone();
        person.submit(SIGNATURE);
        assertThat(signed).isCompletedWithValue(SIGNATURE);
        assertNothingPending();
    }

    @Test
    void everySpellingOfTheSignatureGivesTheSameOne() throws SigningException {
        boolean even = SIGNATURE.endsWith("1b");
        BigInteger highS = Eip191.CURVE_ORDER.subtract(new BigInteger(SIGNATURE.substring(66, 130), 16));
        for (String spelling : List.of(
                " " + SIGNATURE.toUpperCase(Locale.ROOT) + "\n",
                SIGNATURE.substring(2, 130) + (even ? "00" : "01"),
                SIGNATURE.substring(0, 66) + highS.toString(16) + (even ? "1c" : "1b"))) {
            CompletableFuture<String> signed = person.sign(CHALLENGE, NONCE);
            person.submit(spelling);
            assertThat(signed).isCompletedWithValue(SIGNATURE);
        }
    }

    @Test
    void aBadSignatureLeavesTheChallengePending() {
        CompletableFuture<String> signed = person.sign(CHALLENGE, NONCE);
        for (String bad : List.of(
                "",
                Fixtures.KEY,
                SIGNATURE + "00",
                SIGNATURE.substring(0, 130) + "1d",
                "0x" + "0".repeat(130),
                "0x" + "f".repeat(128) + "1b",
                "0x%064x%064x1b".formatted(5, 1),
                signatureOf(CHALLENGE + "\n"),
                Eip191.sign(new ChallengeCheck.Passed(CHALLENGE, null).bytes(), Fixtures.keyPair("01")))) {
            assertThat(refusalOf(person, bad)).as(bad).isEqualTo(Code.INVALID_SIGNATURE);
        }
        assertThat(signed).isNotDone();
        assertThat(person.pending()).isNotNull();
    }

    @Test
    void aChallengeRunsOutAtItsExpirationTime() {
        CompletableFuture<String> signed = person.sign(expiring(NOW.plusSeconds(60)), NONCE);
        now = NOW.plusSeconds(59);
        assertThat(person.pending().expiresAt()).isEqualTo(NOW.plusSeconds(60));
        now = NOW.plusSeconds(60);
        assertNothingPending();
        failure(signed, Code.CHALLENGE_EXPIRED);
    }

    @Test
    void itRunsOutThoughNobodyAsksForIt() {
        assertThat(failure(person.sign(expiring(NOW.plusMillis(1)), NONCE), Code.CHALLENGE_EXPIRED))
                .contains("Nobody signed");
        assertNothingPending();
    }

    @Test
    void theNoncesLifeBoundsAFarExpiryAndStandsInForASkewedOne() {
        for (Instant stated : List.of(Instant.parse("9999-12-31T23:59:59Z"), NOW.minusSeconds(60))) {
            person.sign(expiring(stated), NONCE);
            assertThat(person.pending().expiresAt()).isEqualTo(NOW.plusSeconds(290));
        }
    }

    @Test
    void aNewChallengeReplacesTheOld() throws SigningException {
        String renewed = CHALLENGE.replace(NONCE, "another12345");
        CompletableFuture<String> first = person.sign(CHALLENGE, NONCE);
        CompletableFuture<String> second = person.sign(renewed, "another12345");
        failure(first, Code.CHALLENGE_EXPIRED);
        assertThat(refusalOf(person, SIGNATURE)).isEqualTo(Code.CHALLENGE_EXPIRED);
        assertThat(refusalOf(person, signatureOf("Never asked for"))).isEqualTo(Code.INVALID_SIGNATURE);
        person.submit(signatureOf(renewed));
        assertThat(second).isCompletedWithValue(signatureOf(renewed));
    }

    @Test
    void aRefusedChallengeIsNeverShown() {
        CompletableFuture<String> first = person.sign(CHALLENGE, NONCE);
        failure(person.sign("evil-" + CHALLENGE, NONCE), Code.CHALLENGE_REFUSED);
        failure(first, Code.CHALLENGE_EXPIRED);
        assertNothingPending();
    }

    @Test
    void cancellingWithdrawsTheChallenge() {
        person.sign(CHALLENGE, NONCE).cancel(false);
        assertNothingPending();
    }

    @Test
    void ofManySubmissionsAtOnceOneIsTaken() throws Exception {
        person.sign(CHALLENGE, NONCE);
        Callable<Code> submit = () -> refusalOf(person, SIGNATURE);
        ExecutorService threads = Executors.newFixedThreadPool(8);
        List<Future<Code>> outcomes = threads.invokeAll(Collections.nCopies(8, submit));
        threads.shutdown();
        assertThat(outcomes)
                .map(Future::get)
                .containsOnly(null, Code.NO_CHALLENGE)
                .containsOnlyOnce((Code) null);
    }

    @Test
    void aKeyWaitsForNobody() {
        Identity key = Fixtures.identity("PRIVATE_KEY", Fixtures.KEY);
        assertThat(key.pending()).isNull();
        assertThat(refusalOf(key, SIGNATURE)).isEqualTo(Code.NO_CHALLENGE);
    }

    private void assertNothingPending() {
        assertThat(refusalOf(person, SIGNATURE)).isEqualTo(Code.NO_CHALLENGE);
        assertThat(person.pending()).isNull();
    }

    private static String expiring(Instant at) {
        return CHALLENGE + "\nExpiration Time: " + at;
    }

    private static Code refusalOf(Identity identity, String signature) {
        try {
            identity.submit(signature);
            return null;
        } catch (SigningException e) {
            return e.code();
        }
    }
}
