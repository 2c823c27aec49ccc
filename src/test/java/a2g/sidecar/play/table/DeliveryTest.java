package a2g.sidecar.play.table;

import static a2g.sidecar.play.table.TableFixture.CLIMB;
import static a2g.sidecar.play.table.TableFixture.DEADLINE;
import static a2g.sidecar.play.table.TableFixture.LAST_CALL;
import static a2g.sidecar.play.table.TableFixture.WAGER;
import static a2g.sidecar.play.table.TableFixture.problem;
import static a2g.sidecar.testing.Jsons.assertHas;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.play.table.Submission.Stage;
import a2g.sidecar.protocol.wire.Permissions;
import java.math.BigDecimal;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One test for each cause of each transition in {@link Delivery}, named from, to and why. */
class DeliveryTest {
    private final TableFixture seat = new TableFixture();

    @Test
    void queuedToRecordingWhenTheTableIsLive() {
        Submission action = queued();

        seat.resume();

        assertThat(action.stage).isEqualTo(Stage.RECORDING);
        assertThat(action.hasLeft()).isFalse();
    }

    @Test
    void queuedToFailedWhenItsDecisionCloses() {
        Submission action = queued();

        seat.at(DEADLINE);
        seat.resume();

        assertNeverLeft(action);
    }

    @Test
    void queuedToFailedWhenSpendingStops() {
        Submission action = queued();

        seat.limits.paused(true);
        seat.resume();

        assertNeverLeft(action);
    }

    @Test
    void recordingToSentWhenItsTurnStillStands() {
        Submission action = recording();

        seat.at(LAST_CALL - 1);
        seat.send();

        assertThat(action.stage).isEqualTo(Stage.SENT);
        assertThat(seat.frames).containsExactly("r1-0 climb");
        assertThat(seat.table.staked()).isEqualByComparingTo("10");
    }

    @Test
    void recordingToQueuedWhenTheSocketDropsFirst() {
        seat.turn();
        CompletableFuture<Receipt> reply = seat.answer(CLIMB);

        seat.drop();

        assertThat(seat.action().stage).isEqualTo(Stage.QUEUED);
        assertThat(reply).isCompletedWithValue(Receipt.QUEUED);
        assertResumeLeavesFrames("r1-0 climb");
    }

    @Test
    void recordingToAgainWhenTheSocketDropsAfterAnEarlierAttempt() {
        Submission action = inDoubt();
        seat.resume();

        seat.drop();

        assertThat(action.stage).isEqualTo(Stage.AGAIN);
        assertResumeLeavesFrames("r1-0 climb", "r1-0 climb");
    }

    @Test
    void recordingToFailedWhenTheNextRequestCameMeanwhile() {
        Submission action = recording();

        seat.turn();

        assertNeverLeft(action);
    }

    @Test
    void recordingToFailedAtTheLastCall() {
        Submission action = recording();
        assertThat(seat.table.nextWake()).isEqualTo(LAST_CALL);

        seat.at(LAST_CALL);

        assertNeverLeft(action);
    }

    @Test
    void recordingToFailedWhenSpendingStops() {
        Submission action = recording();

        seat.limits.paused(true);

        assertNeverLeft(action);
    }

    @Test
    void recordingToFailedWhenItCannotBeWritten() {
        Submission action = recording();

        seat.limits.storageError("The disk is full.");

        assertNeverLeft(action);
    }

    @Test
    void recordingEndsAsFromAgainIfItCameFromThere() {
        Submission action = inDoubt();
        seat.resume();
        assertThat(action.stage).isEqualTo(Stage.RECORDING);

        seat.turn();

        assertEnded(action, Stage.UNCONFIRMED, "unconfirmed d1.1", "10");
    }

    @Test
    void sentToAgainWhenTheSocketDrops() {
        Submission action = sent();

        seat.drop();

        assertThat(action.stage).isEqualTo(Stage.AGAIN);
        assertThat(action.everInDoubt).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"INTERNAL_ERROR, true", "RATE_LIMITED, false"})
    void sentToAgainOnAPassingError(String code, boolean inDoubt) {
        Submission action = met(code);

        assertThat(action.stage).isEqualTo(Stage.AGAIN);
        assertThat(action.everInDoubt).isEqualTo(inDoubt);
        assertThat(seat.events).containsExactly("opened d1", "closed d1 answered with climb");
    }

    @Test
    void sentToFailedWhenTheServerRefusesIt() {
        Submission action = met("INSUFFICIENT_BALANCE");

        assertEnded(action, Stage.FAILED, "failed d1.1 INSUFFICIENT_BALANCE", "0");
    }

    @Test
    void sentToFailedWhenTheRefusalComesAfterTheNextRequest() {
        Submission action = sent();
        seat.turn();

        seat.error("NOT_YOUR_TURN", action.messageId());

        assertEnded(action, Stage.FAILED, "failed d1.1 NOT_YOUR_TURN", "0");
        assertThat(seat.state()).isEqualTo("Open");
    }

    @Test
    void sentToSettledWhenTheServerHadItAlready() {
        Submission action = inDoubt();
        seat.resume();
        seat.send();

        seat.error("DUPLICATE_MESSAGE", action.messageId());

        assertThat(action.stage).isEqualTo(Stage.SETTLED);
        assertThat(seat.events).containsExactly("opened d1", "closed d1 answered with climb");
        assertThat(seat.table.staked()).isEqualByComparingTo("10");
    }

    @Test
    void againToRecordingWithTheSameIdWhenTheTableIsLive() {
        Submission action = inDoubt();

        seat.resume();

        assertThat(action.stage).isEqualTo(Stage.RECORDING);
        assertResumeLeavesFrames("r1-0 climb", "r1-0 climb");
    }

    @ParameterizedTest
    @CsvSource({"INTERNAL_ERROR, r1-0", "RATE_LIMITED, r1-1"})
    void againToRecordingAfterTheBackoffWithTheSameIdIfInDoubt(String code, String secondId) {
        Submission action = met(code);
        long backoffOver = seat.table.nextWake();
        seat.at(backoffOver - 1);
        assertThat(action.stage).isEqualTo(Stage.AGAIN);

        seat.at(backoffOver);

        assertThat(action.stage).isEqualTo(Stage.RECORDING);
        assertThat(action.messageId()).isEqualTo(secondId);
    }

    @Test
    void againToRecordingKeepsTheIdForGoodOnceInDoubt() {
        Submission action = inDoubt();
        seat.resume();
        seat.send();
        seat.error("RATE_LIMITED", action.messageId());

        seat.at(seat.table.nextWake());
        seat.send();

        assertThat(seat.frames).containsExactly("r1-0 climb", "r1-0 climb", "r1-0 climb");
    }

    @Test
    void againToFailedWhenTheTurnIsOver() {
        Submission action = met("RATE_LIMITED");

        seat.turn();

        assertEnded(action, Stage.FAILED, "failed d1.1 RATE_LIMITED", "0");
    }

    @Test
    void againToFailedWhenSpendingStops() {
        Submission action = met("RATE_LIMITED");

        seat.limits.paused(true);

        assertEnded(action, Stage.FAILED, "failed d1.1 RATE_LIMITED", "0");
    }

    @Test
    void againToSettledWhenTheTurnIsOverAfterAnInternalError() {
        Submission action = met("INTERNAL_ERROR");

        seat.turn();

        assertEnded(action, Stage.SETTLED, "failed d1.1 INTERNAL_ERROR", "10");
    }

    @Test
    void againToSettledWhenSpendingStopsAfterAnInternalError() {
        Submission action = met("INTERNAL_ERROR");

        seat.limits.paused(true);

        assertEnded(action, Stage.SETTLED, "failed d1.1 INTERNAL_ERROR", "10");
    }

    @Test
    void againToSettledWhenItWasInDoubtAndThenRateLimited() {
        Submission action = inDoubt();
        seat.resume();
        seat.send();
        seat.error("RATE_LIMITED", action.messageId());

        seat.limits.paused(true);

        seat.send();

        assertThat(action.stage).isEqualTo(Stage.SETTLED);
        assertThat(seat.frames).containsExactly("r1-0 climb", "r1-0 climb");
        assertThat(seat.table.staked()).isEqualByComparingTo("10");
    }

    @Test
    void againToUnconfirmedWhenTheTurnIsOverWithNoError() {
        Submission action = inDoubt();

        seat.missedTurn();
        seat.resume();

        assertEnded(action, Stage.UNCONFIRMED, "unconfirmed d1.1", "10");
    }

    @Test
    void againToUnconfirmedAtTheLastCall() {
        Submission action = inDoubt();

        seat.at(LAST_CALL);
        seat.resume();

        assertEnded(action, Stage.UNCONFIRMED, "unconfirmed d1.1", "10");
    }

    @Test
    void againToUnconfirmedWhenSpendingStopsWithNoError() {
        Submission action = inDoubt();

        seat.limits.paused(true);
        seat.resume();

        assertEnded(action, Stage.UNCONFIRMED, "unconfirmed d1.1", "10");
    }

    @Test
    void unconfirmedToFailedWhenARefusalStillComes() {
        Submission action = inDoubt();
        seat.missedTurn();
        seat.resume();

        seat.error("INVALID_AMOUNT", action.messageId());

        assertThat(action.stage).isEqualTo(Stage.FAILED);
        assertThat(seat.events).containsSubsequence("unconfirmed d1.1", "failed d1.1 INVALID_AMOUNT");
    }

    @ParameterizedTest
    @ValueSource(strings = {CLIMB, "{'action':'climb','amount':20}"})
    void aHeldBackAnswerGetsAProblemAndUsesUpNoKey(String retry) {
        seat.turn();
        CompletableFuture<Receipt> first = seat.answer(CLIMB, "key");
        seat.limits.storageError("The disk is full.");
        seat.send();
        assertHas(problem(first), "{'code':'STORAGE_UNAVAILABLE'}");

        seat.limits.storageError(null);
        CompletableFuture<Receipt> second = seat.answer(retry, "key");
        seat.send();

        assertThat(second).isCompletedWithValue(Receipt.SENT);
        assertThat(seat.frames).containsExactly("r1-1 climb");
    }

    @Test
    void aRetryOfABetThatIsBeingWrittenSharesItsFate() {
        seat.window();
        CompletableFuture<Receipt> first = seat.answer(WAGER, "key");
        CompletableFuture<Receipt> retry = seat.answer(WAGER, "key");
        assertThat(retry).isNotDone();

        seat.send();

        assertThat(first).isCompletedWithValue(Receipt.SENT);
        assertThat(retry).isCompletedWithValue(Receipt.SENT_BEFORE);
        assertThat(seat.frames).containsExactly("r1-0 wager");
    }

    @Test
    void theBetsOfAnArrayAreHeldBackTogether() {
        seat.window();
        CompletableFuture<Receipt> reply = seat.answer("[" + WAGER + "," + WAGER + "]");

        // Either bet alone would fit the new limit.
        seat.limits.permit(new Permissions(BigDecimal.valueOf(7), null, null));
        seat.send();

        assertHas(problem(reply), "{'code':'LIMIT_EXCEEDED'}");
        assertThat(seat.frames).isEmpty();
        assertThat(seat.table.staked()).isZero();
        assertThat(seat.decision().needsAnswer()).isTrue();
    }

    private Submission queued() {
        seat.turn();
        seat.drop();
        assertThat(seat.answer(CLIMB)).isCompletedWithValue(Receipt.QUEUED);
        assertThat(seat.action().stage).isEqualTo(Stage.QUEUED);
        return seat.action();
    }

    private Submission recording() {
        seat.turn();
        assertThat(seat.answer(CLIMB)).isNotDone();
        assertThat(seat.action().stage).isEqualTo(Stage.RECORDING);
        return seat.action();
    }

    private Submission sent() {
        seat.turn();
        return seat.answerAndSend(CLIMB);
    }

    private Submission inDoubt() {
        Submission action = sent();
        seat.drop();
        return action;
    }

    private Submission met(String errorCode) {
        Submission action = sent();
        seat.error(errorCode, action.messageId());
        return action;
    }

    private void assertResumeLeavesFrames(String... frames) {
        seat.resume();
        seat.send();
        assertThat(seat.frames).containsExactly(frames);
    }

    private void assertNeverLeft(Submission action) {
        seat.send();
        assertThat(action.stage).isEqualTo(Stage.FAILED);
        assertThat(seat.events).containsOnlyOnce("failed d1.1 NOT_SENT");
        assertThat(seat.frames).isEmpty();
        assertThat(seat.table.staked()).isZero();
    }

    /** It left once, and does not leave again. */
    private void assertEnded(Submission action, Stage stage, String event, String staked) {
        seat.send();
        assertThat(action.stage).isEqualTo(stage);
        assertThat(seat.events).containsOnlyOnce(event);
        assertThat(seat.frames).containsExactly("r1-0 climb");
        assertThat(seat.table.staked()).isEqualByComparingTo(staked);
    }
}
