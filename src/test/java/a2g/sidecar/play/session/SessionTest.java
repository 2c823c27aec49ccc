package a2g.sidecar.play.session;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.play.session.Session.Phase;
import a2g.sidecar.protocol.wire.ServerMessage;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.protocol.wire.SignInFailure;
import a2g.sidecar.support.time.Time;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One test for each cause of each transition in {@link Session}, named from, to and why. */
class SessionTest {
    private final SessionFixture link = new SessionFixture();
    private final Session session = link.session;

    @Test
    void signingInToWaitingWhenATokenIsGranted() {
        session.start();
        link.pass(0);
        assertThat(session.phase()).isEqualTo(Phase.SIGNING_IN);
        assertThat(link.calls).containsExactly("signIn");

        link.grant();

        assertThat(session.phase()).isEqualTo(Phase.WAITING);
    }

    @Test
    void signingInToWaitingWhenATokenWasSaved() {
        link.account.restore(json("{'token':'saved','permissions':{}}"));

        session.start();

        assertThat(session.phase()).isEqualTo(Phase.WAITING);
        link.pass(0);
        assertThat(link.calls).containsExactly("openSocket");
    }

    @Test
    void waitingToOpeningWhenTheBackoffIsOver() {
        link.reach(Phase.OPENING);
        session.socketClosed("Refused.", false);
        long backoff = session.nextWake() - link.time.now();
        assertThat(backoff).isBetween(250 * Time.MILLISECOND, 375 * Time.MILLISECOND);
        link.pass(backoff - 1);
        assertThat(session.phase()).isEqualTo(Phase.WAITING);

        link.pass(1);

        assertThat(session.phase()).isEqualTo(Phase.OPENING);
        assertThat(link.calls).endsWith("openSocket");
    }

    @Test
    void openingToAuthenticatingOnHelloWithNoSeatAndNoJoin() {
        link.reach(Phase.OPENING);

        link.hello();

        assertThat(session.phase()).isEqualTo(Phase.AUTHENTICATING);
        assertThat(link.calls).containsExactly("send authenticate");
        assertHas(link.messages.get(0), "{'token':'token'}");
    }

    @Test
    void openingToResumingOnHelloWithASeat() {
        link.reach(Phase.OPENING);
        link.seated = true;
        session.seen("last");

        link.hello();

        assertThat(session.phase()).isEqualTo(Phase.RESUMING);
        assertThat(link.calls).containsExactly("resuming", "send reconnect");
        assertHas(link.messages.get(0), "{'sessionId':'session','lastSeenMessageId':'last'}");
    }

    @Test
    void openingToResumingOnHelloWithAJoinUnderWay() {
        link.reach(Phase.OPENING);
        link.joining = true;

        link.hello();

        assertThat(session.phase()).isEqualTo(Phase.RESUMING);
        assertThat(link.calls).containsExactly("resuming", "send reconnect", "send balance_query");
    }

    @Test
    void authenticatingToReadyWhenAuthenticated() {
        link.reach(Phase.AUTHENTICATING);

        link.authenticated();

        assertReady();
    }

    @Test
    void resumingToReadyWhenEveryTableHasReported() {
        link.reach(Phase.RESUMING);
        session.tableReported(false);
        assertThat(session.phase()).isEqualTo(Phase.RESUMING);

        session.tableReported(true);

        assertReady();
    }

    @Test
    void resumingToReadyWhenSomeTablesHaveReportedAndFiveSecondsAreOver() {
        link.reach(Phase.RESUMING);
        session.tableReported(false);

        assertStaysFor(5 * Time.SECOND);

        assertReady();
    }

    @Test
    void resumingToReadyOnABalanceWhenOnlyAJoinWasUnderWay() {
        link.reach(Phase.OPENING);
        link.joining = true;
        link.hello();

        link.receive(new ServerMessage.Balance(BigDecimal.TEN));

        assertReady();
    }

    @Test
    void resumingToReadyWaitsForTheBalanceAfterTheReportsWhenAJoinWasUnderWay() {
        link.joining = true;
        link.reach(Phase.RESUMING);
        session.tableReported(true);
        assertThat(session.phase()).isEqualTo(Phase.RESUMING);

        link.receive(new ServerMessage.Balance(BigDecimal.TEN));

        assertReady();
    }

    @Test
    void resumingToReadyWhenOnlyTheBalanceHasComeAndFiveSecondsAreOver() {
        link.joining = true;
        link.reach(Phase.RESUMING);
        link.receive(new ServerMessage.Balance(BigDecimal.TEN));

        assertStaysFor(5 * Time.SECOND);

        assertReady();
    }

    @Test
    void resumingStaysOnABalanceWhenASeatMustReport() {
        link.reach(Phase.RESUMING);

        link.receive(new ServerMessage.Balance(BigDecimal.TEN));

        assertThat(session.phase()).isEqualTo(Phase.RESUMING);
    }

    @ParameterizedTest
    @ValueSource(strings = {"OPENING", "AUTHENTICATING", "RESUMING", "READY"})
    void anySocketToWaitingOnAClose(Phase from) {
        link.reach(from);

        session.socketClosed("Reset.", false);

        assertWaiting("CONNECTION_LOST");
    }

    @Test
    void readyToWaitingTriesAgainAtOnce() {
        link.reach(Phase.READY);

        session.socketClosed("Reset.", false);
        link.pass(0);

        assertThat(session.phase()).isEqualTo(Phase.OPENING);
    }

    @ParameterizedTest
    @ValueSource(strings = {"OPENING", "AUTHENTICATING"})
    void handshakeToWaitingAfterTenSecondsOfSilence(Phase from) {
        link.reach(from);

        assertStaysFor(10 * Time.SECOND);

        assertWaiting("CONNECTION_LOST");
    }

    @Test
    void readyToWaitingWhenNoPingIsAnswered() {
        link.reach(Phase.READY);
        link.pass(SessionFixture.IDLE_TIMEOUT / 3);
        assertThat(link.calls).containsExactly("pingSocket");

        assertStaysFor(SessionFixture.IDLE_TIMEOUT / 3 * 2);

        assertWaiting("CONNECTION_LOST");
    }

    @ParameterizedTest
    @CsvSource({"OPENING, RATE_LIMITED", "AUTHENTICATING, INTERNAL_ERROR", "RESUMING, RATE_LIMITED"})
    void handshakeToWaitingOnAPassingError(Phase from, String code) {
        link.reach(from);

        link.error(code);

        assertWaiting(code);
    }

    @Test
    void readyStaysOnAPassingError() {
        link.reach(Phase.READY);

        link.error("INTERNAL_ERROR");

        assertThat(session.phase()).isEqualTo(Phase.READY);
    }

    @ParameterizedTest
    @CsvSource({
        "OPENING, AUTH_REQUIRED",
        "AUTHENTICATING, AUTH_INVALID",
        "RESUMING, AUTH_EXPIRED",
        "READY, AUTH_EXPIRED"
    })
    void anySocketToSigningInOnAnAuthError(Phase from, String code) {
        link.reach(from);

        link.error(code);

        assertSigningInAgain(code);
    }

    @Test
    void resumingToSigningInWhenTheResumeIsRefused() {
        link.reach(Phase.RESUMING);

        link.error("SESSION_NOT_FOUND");

        assertSigningInAgain("SESSION_NOT_FOUND");
    }

    @Test
    void resumingToSigningInWhenTheResumeIsUnansweredForFiveSeconds() {
        link.reach(Phase.RESUMING);

        assertStaysFor(5 * Time.SECOND);

        assertSigningInAgain("RESUME_FAILED");
    }

    @ParameterizedTest
    @ValueSource(strings = {"AUTHENTICATING", "RESUMING"})
    void handshakeToSigningInWhenThreeAreCutShort(Phase from) {
        link.reach(from);
        for (int cutShort = 0; cutShort < 2; cutShort++) {
            session.socketClosed("Reset.", false);
            link.pass(session.nextWake() - link.time.now());
            link.hello();
            assertThat(session.phase()).isEqualTo(from);
        }

        session.socketClosed("Reset.", false);

        assertSigningInAgain("CONNECTION_LOST");
    }

    @ParameterizedTest
    @CsvSource({
        "OPENING, VERSION_UNSUPPORTED",
        "AUTHENTICATING, ACCOUNT_NOT_LINKED",
        "RESUMING, VERSION_UNSUPPORTED",
        "READY, ACCOUNT_NOT_LINKED"
    })
    void anySocketToFailedOnAFatalError(Phase from, String code) {
        link.reach(from);

        link.error(code);

        assertFailedForGood(code);
    }

    @Test
    void signingInToFailedWhenTheAccountIsNotLinked() {
        session.start();
        link.pass(0);

        Failure failure = new Failure("ACCOUNT_NOT_LINKED", "No.", null);
        session.signInFailed(new SignInFailure(failure, SignInFailure.Reached.VERIFICATION, 0));

        assertFailedForGood("ACCOUNT_NOT_LINKED");
    }

    @Test
    void openingToFailedOnAHelloOfAnotherMajorVersion() {
        link.reach(Phase.OPENING);

        link.receive(new ServerMessage.Hello(null, "2.0", List.of(), true));

        assertFailedForGood("VERSION_UNSUPPORTED");
    }

    @ParameterizedTest
    @CsvSource({"AUTHENTICATING, 10", "RESUMING, 5"})
    void aWaitStartsOnlyWhenItsMessageHasLeft(Phase waiting, long seconds) {
        link.reach(Phase.OPENING);
        link.seated = waiting == Phase.RESUMING;
        link.hello();
        link.pass(Time.MINUTE);
        assertThat(session.phase()).isEqualTo(waiting);

        link.messagesLeave();

        assertStaysFor(seconds * Time.SECOND);
    }

    @ParameterizedTest
    @CsvSource({"OPENING, 10", "AUTHENTICATING, 10", "RESUMING, 5"})
    void aWaitEndsOnlyWhenTheSocketHasBeenReadUpToItsEnd(Phase waiting, long seconds) {
        link.reach(waiting);
        long end = link.time.now() + seconds * Time.SECOND;
        link.time.pass(Time.MINUTE);

        session.advance(end - 1);
        assertThat(session.phase()).isEqualTo(waiting);

        session.advance(end);
        assertThat(session.phase()).isNotEqualTo(waiting);
    }

    @Test
    void aStandstillWithNoPingSentDoesNotKillTheSocket() {
        link.reach(Phase.READY);

        link.pass(3 * SessionFixture.IDLE_TIMEOUT);

        assertThat(link.calls).containsExactly("pingSocket");
        assertStaysFor(SessionFixture.IDLE_TIMEOUT / 3 * 2);
    }

    @Test
    void aPongThatLayUnreadInAStandstillKeepsTheSocket() {
        link.reach(Phase.READY);
        link.pass(SessionFixture.IDLE_TIMEOUT / 3);
        long pinged = link.time.now();
        link.time.pass(3 * SessionFixture.IDLE_TIMEOUT);

        session.advance(pinged);
        session.heard(link.time.now());
        link.pass(0);

        assertThat(session.phase()).isEqualTo(Phase.READY);
    }

    /** The phase holds until just before this much time is over, and no longer. */
    private void assertStaysFor(long nanos) {
        Phase phase = session.phase();
        link.pass(nanos - 1);
        assertThat(session.phase()).isEqualTo(phase);
        link.pass(1);
        assertThat(session.phase()).isNotEqualTo(phase);
    }

    private void assertReady() {
        assertThat(session.phase()).isEqualTo(Phase.READY);
        assertThat(link.calls).containsOnlyOnce("ready").doesNotContain("sessionLost");
    }

    private void assertWaiting(String code) {
        assertDisconnected(Phase.WAITING, code);
        assertThat(link.calls).doesNotContain("sessionLost");
        assertThat(link.account.token()).isEqualTo("token");
    }

    private void assertSigningInAgain(String code) {
        link.pass(0);
        assertDisconnected(Phase.SIGNING_IN, code);
        assertThat(link.calls).endsWith("sessionLost", "signIn");
        assertThat(link.account.token()).isNull();
    }

    private void assertFailedForGood(String code) {
        session.renewToken();
        link.pass(Time.DAY);
        assertDisconnected(Phase.FAILED, code);
        assertThat(link.calls).endsWith("sessionLost");
    }

    private void assertDisconnected(Phase phase, String code) {
        assertThat(session.phase()).isEqualTo(phase);
        assertThat(session.lastError()).extracting(Failure::code).isEqualTo(code);
        assertThat(link.calls).containsSubsequence("closeSocket", "disconnected");
    }

    @Test
    void aRefusedUpgradesRetryAfterIsHonouredForUpToAMinute() {
        SessionFixture refused = new SessionFixture();
        refused.reach(Phase.OPENING);

        refused.session.askedToWait(Time.DAY);
        refused.session.socketClosed("429", false);
        refused.pass(Time.MINUTE - 1);

        assertThat(refused.calls).doesNotContain("openSocket");
        refused.pass(1);
        assertThat(refused.calls).contains("openSocket");
    }
}
