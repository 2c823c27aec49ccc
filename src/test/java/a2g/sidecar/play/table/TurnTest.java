package a2g.sidecar.play.table;

import static a2g.sidecar.play.table.TableFixture.CLIMB;
import static a2g.sidecar.play.table.TableFixture.DEADLINE;
import static a2g.sidecar.play.table.TableFixture.LAST_CALL;
import static a2g.sidecar.play.table.TableFixture.WAGER;
import static a2g.sidecar.play.table.TableFixture.problem;
import static a2g.sidecar.testing.Jsons.assertHas;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.support.time.Time;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One test for each cause of each transition in {@link Turn}, named from, to and why. */
class TurnTest {
    private final TableFixture seat = new TableFixture();

    @Test
    void dueToOpenWhenTheTableIsLiveAndTimeIsLeft() {
        seat.drop();
        seat.missedTurn();
        seat.at(DEADLINE - 1);
        assertThat(seat.state()).isEqualTo("Due");
        assertThat(seat.events).isEmpty();

        seat.resume();

        assertThat(seat.state()).isEqualTo("Open");
        assertThat(seat.events).containsExactly("opened d1");
    }

    @Test
    void dueToOpenWaitsAQuarterOfTheTimeoutWhileLeaving() {
        seat.table.leaving(true);
        seat.turn();
        assertThat(seat.state()).isEqualTo("Due");
        assertThat(seat.table.nextWake()).isEqualTo(TableFixture.TIMEOUT / 4);

        seat.at(seat.table.nextWake());

        assertThat(seat.state()).isEqualTo("Open");
    }

    @Test
    void dueToClosedWhenItsTimeRanOutInAnOutage() {
        seat.drop();
        seat.missedTurn();
        seat.at(DEADLINE);

        seat.resume();
        seat.send();

        assertThat(seat.state()).isEqualTo("Closed");
        assertThat(seat.events).isEmpty();
        assertThat(seat.frames).isEmpty();
    }

    @Test
    void openToClosingWhenTheAgentAnswers() {
        seat.turn();

        assertThat(seat.answer(CLIMB)).isNotDone();

        assertThat(seat.state()).isEqualTo("Closing");
        assertThat(seat.decision().needsAnswer()).isFalse();
        assertThat(seat.events).containsExactly("opened d1");
    }

    @Test
    void openToClosingWhenTheAgentPassesAndADefaultCanBeSent() {
        seat.turn();

        CompletableFuture<CloseReason> reply = seat.pass();

        assertThat(seat.state()).isEqualTo("Closing");
        assertThat(reply).isNotDone();
        seat.send();
        assertThat(reply).isCompletedWithValue(CloseReason.PASSED);
        assertThat(seat.frames).containsExactly("r1-0 land");
    }

    @Test
    void openToClosingAtTheDeadlineWhenADefaultCanBeSent() {
        seat.turn();
        assertThat(seat.table.nextWake()).isEqualTo(DEADLINE);
        seat.at(DEADLINE - 1);
        assertThat(seat.state()).isEqualTo("Open");

        seat.at(DEADLINE);

        assertThat(seat.state()).isEqualTo("Closing");
        seat.send();
        assertThat(seat.events).containsExactly("opened d1", "closed d1 timeout with land");
    }

    @Test
    void openToClosedWhenTheAgentPassesAndNoDefaultIsOffered() {
        seat.turnWithoutDefault();

        assertThat(seat.pass()).isCompletedWithValue(CloseReason.PASSED);

        assertEnded("Closed", "closed d1 passed");
    }

    @Test
    void openToClosedWhenTheAgentPassesAndABetMakesTheDefaultNeedless() {
        seat.windowWithDefault();
        seat.answerAndSend(WAGER);

        assertThat(seat.pass()).isCompletedWithValue(CloseReason.PASSED);

        assertEnded("Closed", "closed d1 passed", "r1-0 wager");
    }

    @Test
    void openToClosedAtTheDeadlineWhenNoDefaultIsOffered() {
        seat.turnWithoutDefault();

        seat.at(DEADLINE);

        assertEnded("Closed", "closed d1 timeout");
    }

    @Test
    void openToClosedAtTheDeadlineWhenABetMakesTheDefaultNeedless() {
        seat.windowWithDefault();
        seat.answerAndSend(WAGER);

        seat.at(DEADLINE);

        assertEnded("Closed", "closed d1 window_closed", "r1-0 wager");
    }

    @Test
    void openToClosedWhenTheDefaultFellDueInAnOutage() {
        seat.turn();
        seat.drop();
        seat.time.pass(DEADLINE);

        seat.resume();

        assertEnded("Closed", "closed d1 timeout");
    }

    @Test
    void openToClosedWhenAStandstillLeftNoTimeForTheDefault() {
        seat.turn();

        seat.at(LAST_CALL);

        assertEnded("Closed", "closed d1 timeout");
    }

    @Test
    void closingToOpenWhenTheAnswerIsHeldBackAndTimeIsLeft() {
        seat.turn();
        CompletableFuture<Receipt> reply = seat.answer(CLIMB);

        seat.limits.paused(true);
        seat.send();

        assertThat(seat.state()).isEqualTo("Open");
        assertThat(seat.decision().needsAnswer()).isTrue();
        assertHas(problem(reply), "{'code':'PAUSED','availableActions':[{'type':'land'},{'type':'climb'}]}");
        assertThat(seat.frames).isEmpty();
    }

    @Test
    void closingToClosedWhenTheActionHasLeft() {
        seat.turn();
        CompletableFuture<Receipt> reply = seat.answer(CLIMB);

        seat.send();

        assertThat(reply).isCompletedWithValue(Receipt.SENT);
        assertEnded("Closed", "closed d1 answered with climb", "r1-0 climb");
    }

    @Test
    void closingToClosedWhenTheDefaultIsHeldBack() {
        seat.turn();
        seat.at(DEADLINE);

        seat.limits.storageError("The disk is full.");

        assertEnded("Closed", "closed d1 timeout");
    }

    @Test
    void closingToClosedWhenTheSocketDropsBeforeTheDefaultLeaves() {
        seat.turn();
        seat.at(DEADLINE);

        seat.drop();
        seat.resume();

        assertEnded("Closed", "closed d1 timeout");
    }

    @Test
    void closingToClosedWhenTheDiskTakesUntilTheLastCall() {
        seat.turn();
        CompletableFuture<Receipt> reply = seat.answer(CLIMB);
        seat.at(LAST_CALL - 1);
        assertThat(seat.state()).isEqualTo("Closing");

        seat.at(LAST_CALL);

        assertEnded("Closed", "closed d1 timeout");
        assertHas(problem(reply), "{'code':'DECISION_CLOSED','reason':'timeout'}");
    }

    @Test
    void closingToClosedWhenTheOutageLastsUntilTheDeadline() {
        seat.turn();
        seat.drop();
        assertThat(seat.answer(CLIMB)).isCompletedWithValue(Receipt.QUEUED);

        seat.at(DEADLINE);
        seat.resume();

        assertEnded("Closed", "closed d1 timeout");
    }

    @ParameterizedTest
    @ValueSource(strings = {"INVALID_ACTION", "INVALID_AMOUNT"})
    void closedToDueWhenTheServerRefusesTheAnswer(String code) {
        seat.turn();
        Submission action = seat.answerAndSend(CLIMB);
        seat.at(Time.SECOND);

        seat.table.refused(new Failure(code, "No.", action.messageId()), seat.time.now());

        assertThat(seat.state()).isEqualTo("Due");
        seat.advance();
        assertThat(seat.events).endsWith("failed d1.1 " + code, "opened d2");
        assertThat(seat.decision().deadline()).isEqualTo(DEADLINE);
    }

    @Test
    void closedToDueThreeTimesAtMost() {
        seat.turn();

        for (int refusals = 0; refusals < 4; refusals++) {
            seat.error("INVALID_AMOUNT", seat.answerAndSend(CLIMB).messageId());
        }

        assertThat(seat.state()).isEqualTo("Closed");
        assertThat(seat.events).endsWith("closed d4 answered with climb", "failed d4.4 INVALID_AMOUNT");
    }

    @Test
    void closedStaysClosedWhenTheServerRefusesTheDefault() {
        seat.turn();
        seat.at(DEADLINE);
        seat.send();

        seat.error("INVALID_ACTION", "r1-0");

        assertThat(seat.state()).isEqualTo("Closed");
        assertThat(seat.events).endsWith("failed d1.1 INVALID_ACTION");
    }

    @Test
    void openToOverOnANewRequest() {
        seat.turn();

        seat.turn();
        seat.send();

        assertThat(seat.events).containsExactly("opened d1", "closed d1 superseded", "opened d2");
        assertThat(seat.frames).isEmpty();
    }

    @Test
    void openToOverOnARequestThatCannotBeUsed() {
        seat.turn();

        seat.table.supersede();

        assertEnded("Over", "closed d1 superseded");
    }

    @Test
    void openToOverOnAResult() {
        seat.turn();

        seat.table.roundEnded();

        assertEnded("Over", "closed d1 superseded");
    }

    @Test
    void openToOverWhenTheWindowCloses() {
        seat.windowWithDefault();

        seat.table.windowClosed();

        assertEnded("Over", "closed d1 window_closed");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"r2", "unknown"})
    void openToOverOnATimeoutAboutNoEarlierTurn(String relatedMessageId) {
        seat.turn();
        seat.turn();

        seat.error("TIMEOUT", relatedMessageId);

        assertEnded("Over", "closed d2 timeout");
    }

    @Test
    void openToOverWhenTheSeatIsGone() {
        seat.turn();

        seat.table.seatGone();

        assertEnded("Over", "closed d1 cancelled");
    }

    @ParameterizedTest
    @CsvSource({"BETTING_WINDOW_CLOSED, window_closed", "NOT_YOUR_TURN, window_closed", "ROUND_COMPLETE, superseded"})
    void openToOverWhenTheRefusalOfABetSaysSo(String code, String reason) {
        seat.window();
        Submission bet = seat.answerAndSend(WAGER);
        seat.error(code, "unknown");
        assertThat(seat.state()).isEqualTo("Open");

        seat.error(code, bet.messageId());

        assertEnded("Over", "closed d1 " + reason, "r1-0 wager");
    }

    @Test
    void dueToOverWithoutAskingTheAgent() {
        seat.drop();
        seat.missedTurn();

        seat.table.roundEnded();
        seat.resume();

        assertThat(seat.state()).isEqualTo("Over");
        assertThat(seat.events).isEmpty();
    }

    @Test
    void closingToOverTellsTheAgentWhyItsAnswerDidNotLeave() {
        seat.turn();
        CompletableFuture<Receipt> reply = seat.answer(CLIMB);

        seat.table.roundEnded();

        assertEnded("Over", "closed d1 superseded");
        assertHas(problem(reply), "{'code':'DECISION_CLOSED','reason':'superseded'}");
    }

    @Test
    void closedToOverClosesNothingTwice() {
        seat.turn();
        seat.answerAndSend(CLIMB);

        seat.table.roundEnded();

        assertEnded("Over", "closed d1 answered with climb", "r1-0 climb");
    }

    @Test
    void aWindowsCloseLeavesATurnOpen() {
        seat.turn();

        seat.table.windowClosed();

        assertThat(seat.state()).isEqualTo("Open");
    }

    @ParameterizedTest
    @ValueSource(strings = {"r1", "r1-0", "r2", "r2-0"})
    void aLateTimeoutAboutAnEarlierTurnLeavesThisOneOpen(String requestOrAction) {
        for (int earlier = 0; earlier < 2; earlier++) {
            seat.turn();
            seat.answerAndSend(CLIMB);
        }
        seat.turn();

        seat.error("TIMEOUT", requestOrAction);

        assertThat(seat.state()).isEqualTo("Open");
    }

    @Test
    void aLateTimeoutAboutASkippedRequestLeavesThisTurnOpen() {
        seat.table.supersede();
        seat.table.skipped("broken");
        seat.turn();

        seat.error("TIMEOUT", "broken");

        assertThat(seat.state()).isEqualTo("Open");
    }

    @Test
    void aWindowWhoseOnlyBetWasRefusedNeedsAnAnswerAgainAndTimesOut() {
        seat.window();
        Submission bet = seat.answerAndSend(WAGER);
        assertThat(seat.decision().needsAnswer()).isFalse();

        seat.error("INVALID_AMOUNT", bet.messageId());

        assertThat(seat.decision().needsAnswer()).isTrue();
        seat.at(DEADLINE);
        assertEnded("Closed", "closed d1 timeout", "r1-0 wager");
    }

    @Test
    void aWindowWithOneBetLeftStandingNeedsNoAnswer() {
        seat.window();
        seat.answerAndSend(WAGER);

        seat.error("INVALID_AMOUNT", seat.answerAndSend(WAGER).messageId());

        assertThat(seat.state()).isEqualTo("Open");
        assertThat(seat.decision().needsAnswer()).isFalse();
    }

    /** Lets whatever is waiting leave first, so that {@code frames} are all there will be. */
    private void assertEnded(String state, String closeEvent, String... frames) {
        seat.send();
        assertThat(seat.state()).isEqualTo(state);
        assertThat(seat.events).containsOnlyOnce(closeEvent);
        assertThat(seat.frames).containsExactly(frames);
    }
}
