package a2g.sidecar.play.runtime;

import static a2g.sidecar.play.runtime.ScriptedEngine.RESULT;
import static a2g.sidecar.play.runtime.ScriptedEngine.turn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.play.table.Receipt;
import a2g.sidecar.play.table.SavedParts;
import a2g.sidecar.play.table.SavedTable;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Orders of events that are too rare, or too far outside the model, for the simulation to be relied on. */
class EngineTest {

    private ScriptedEngine play;

    @BeforeEach
    void sitDown() throws IOException {
        play = new ScriptedEngine();
    }

    @Test
    void anActionWhoseTurnEndsInItsOwnBatchNeverLeaves() {
        play.say(turn("a"));
        Answer fold = Answer.of(Json.object().put("action", "fold"), null);
        CompletableFuture<Receipt> reply =
                play.engine.answers.answer(play.engine.decisions.next("t").id(), fold);
        play.say(turn("b"));
        assertThat(play.sent("submit_action")).isEmpty();
        assertThat(reply).isCompletedExceptionally();
        assertThat(play.fields(Kind.DECISION_CLOSED, "reason")).containsExactly("superseded");
        assertThat(play.fields(Kind.ACTION_HELD_BACK, "code")).containsExactly("NOT_SENT");
    }

    @Test
    void aNoteIsLetGoOnceTheHistoryHasIt() {
        play.say(turn("a"));
        JsonNode bet = Json.object().put("action", "bet").put("amount", 10).put("$note", "a hunch");
        play.engine.answers.answer(play.engine.decisions.next("t").id(), Answer.of(bet, null));
        play.settle();
        assertThat(play.events)
                .filteredOn(event -> event.kind() == Kind.ACTION)
                .singleElement()
                .satisfies(event -> assertThat(Json.text(event.forHistory())).contains("a hunch"));
        ObjectNode saved = Json.object();
        SavedTable.save(play.engine.seats.require("t").table(), new SavedParts("t"), saved, play.engine.time);
        assertThat(saved.get("action.1:t")).asString().contains("amount").doesNotContain("a hunch");
    }

    @Test
    void aJoinOfAHeldSeatKeepsItsNameUnlessItHasTheKey() {
        play.engine.joins.join("t", Json.object().put("$agent", "old"));
        play.engine.joins.join("t", Json.object());
        assertThat(play.engine.seats.require("t").agent()).isEqualTo("old");
        play.engine.joins.join("t", Json.object().putNull("$agent"));
        assertThat(play.engine.seats.require("t").agent()).isNull();
    }

    @Test
    void aMessageThatCannotBeAppliedDropsTheSocketAndTheResumeBringsTheRest() {
        String update = "{'type':'game_state_update','messageId':'u','tableId':'t','payload':{}}";
        play.say(turn("a"));
        play.reader = event -> {
            if (event.kind() == Kind.TABLE_UPDATE) {
                throw new IllegalStateException("a fault in applying it");
            }
            play.events.add(event);
        };

        play.say(update, turn("b"));
        assertThat(play.engine.connection.isUp()).isFalse();
        play.bet(10);
        play.say("{'type':'hello'}");
        play.say(report(update, turn("b")));

        assertThat(play.sent("reconnect").get(0).toString()).contains("\"a\"");
        assertThat(play.sent("submit_action")).isEmpty();
        assertThat(play.fields(Kind.DECISION_CLOSED, "reason")).containsExactly("superseded");
        play.bet(10);
        assertThat(play.sent("submit_action")).hasSize(1);
    }

    @Test
    void aQueuedAnswerWaitsForWhatCameWithTheReport() {
        play.say(turn("a"));
        play.drop();
        play.bet(10);
        play.say(report(), turn("b"));
        assertThat(play.sent("submit_action")).isEmpty();
        assertThat(play.fields(Kind.DECISION_CLOSED, "reason")).containsExactly("superseded");
    }

    @Test
    void anActionThatAPowerCutErasedIsMadeAgainAsARepeat() throws IOException {
        byte[] beforeTheTurn = play.disk.readResume().readAllBytes();
        play.say(turn("a"));
        play.bet(10);
        play.disk.replaceResume(List.of(beforeTheTurn).iterator());
        play.restart();
        play.say(report(turn("a")));
        play.bet(20);
        assertThat(play.sent("submit_action")).hasSize(2);
        assertThat(play.sent("submit_action").get(1).path("messageId"))
                .isEqualTo(play.sent("submit_action").get(0).path("messageId"));
    }

    @Test
    void afterACrashNoOldRequestIsAskedAgainWhateverIsReplayed() throws IOException {
        play.say(turn("a"));
        play.bet(10);
        play.say(turn("b"));
        play.bet(10);
        play.say(error("RATE_LIMITED", 1));
        play.restart();
        play.say(report(turn("a"), turn("b")));
        assertThat(play.fields(Kind.DECISION, "decisionId")).hasSize(2);
    }

    @Test
    void aRefusalIsToldEvenAfterItsTurnOrItsSeatIsGone() {
        play.say(turn("a"));
        play.bet(10);
        play.drop();
        play.say(report(RESULT, error("ROUND_COMPLETE", 0)));
        play.say(turn("b"));
        play.bet(10);
        play.engine.departures.leave("t");
        play.settle();
        play.say(error("NOT_YOUR_TURN", 1));
        assertThat(play.fields(Kind.ACTION_FAILED, "code")).containsExactly("ROUND_COMPLETE", "NOT_YOUR_TURN");
    }

    @Test
    void aRefusalThatLeavesNoTimeStillGetsTheDefault() {
        play.say(turn("a"));
        play.bet(10);
        play.pass(8500);
        play.say(error("INVALID_AMOUNT", 0));
        assertThat(play.fields(Kind.DECISION_CLOSED, "reason")).containsExactly("answered", "timeout");
        assertThat(play.sent("submit_action").get(1).at("/payload/action").asString())
                .isEqualTo("fold");
    }

    @Test
    void aTurnIsShownThoughALeaveHangs() {
        play.rest = call -> null;
        play.engine.departures.leave("t");
        play.say(turn("a"));
        assertThat(play.engine.decisions.count()).isZero();
        play.pass(2500);
        assertThat(play.engine.decisions.count()).isOne();
    }

    @Test
    void aTurnIsShownThoughALookForANewerSpecHangs() {
        play.rest = call -> null;
        play.say(turn("a").replace("'turn':1,", ""), turn("b"));
        assertThat(play.engine.decisions.count()).isZero();
        play.pass(2500);
        assertThat(play.fields(Kind.VIOLATION, "code")).containsExactly("INVALID_PAYLOAD");
        assertThat(play.engine.decisions.count()).isOne();
    }

    @Test
    void leavingAndComingBackDoesNotResetTheRoundsStake() {
        play.say(turn("a"));
        play.bet(60);
        play.engine.departures.leave("t");
        play.settle();
        play.join();
        play.say(turn("b"));
        assertThatThrownBy(() -> play.bet(60)).hasMessageContaining("Stake at most 40,");
    }

    @Test
    void aWarningThatWasMissedIsAnswered() {
        play.drop();
        play.say(report("{'type':'session_expiring'}"));
        assertThat(play.sent("session_extend")).hasSize(1);
    }

    @Test
    void aRouteThatRefusesEveryTokenCostsOneSignInAMinute() {
        play.rest = call -> new RestReply(401, null, "", null, 0);
        for (int call = 0; call < 5; call++) {
            play.engine.calls.call(RestCall.walletConfig());
            play.pass(1000);
        }
        assertThat(play.signIns).isEqualTo(2);
    }

    @Test
    void aFullDiskHoldsBackTheBetAndTheDefaultAndPlayResumesByItself() {
        play.say(turn("a"));
        play.disk.full = true;
        assertThatThrownBy(play.bet(10)::join).hasMessageContaining("A2G_STATE_DIR");
        assertThatThrownBy(() -> play.bet(10)).hasMessageContaining("A2G_STATE_DIR");
        play.pass(8000);
        play.disk.full = false;
        play.pass(1000);
        play.say(turn("b"));
        play.bet(10);
        assertThat(play.sent("submit_action"))
                .map(sent -> sent.at("/payload/action").asString())
                .containsExactly("bet");
    }

    @Test
    void aBetThatTheHistoryHadNoRoomForIsNotSentAfterARestartEither() throws IOException {
        play.say(turn("a"));
        play.disk.historyFull = true;
        assertThat(play.bet(10)).isCompletedExceptionally();
        play.disk.historyFull = false;
        play.restart();
        play.say(report());

        assertThat(play.sent("submit_action")).isEmpty();
        assertThat(play.engine.decisions.next("t")).isNotNull();
    }

    @Test
    void aRequestThatLayUnreadIsAgedByItsTimestampAndByNoMoreThanTheStandstill() {
        play.say("{'type':'heartbeat','timestamp':%d}".formatted(play.wallMillis()));
        assertThat(secondsLeftAfterFreeze("a", 4000, 1000L)).isEqualTo("7.000");
        assertThat(secondsLeftAfterFreeze("b", 4000, 60_000L)).isEqualTo("4.000");
        assertThat(secondsLeftAfterFreeze("c", 4000, null)).isEqualTo("4.000");
        assertThat(secondsLeftAfterFreeze("d", 0, 60_000L)).isEqualTo("8.000");
    }

    private String secondsLeftAfterFreeze(String messageId, long frozenMillis, Long ageMillis) {
        play.world.now += frozenMillis * Time.MILLISECOND;
        String timestamp = ageMillis == null ? "" : "'timestamp':" + (play.wallMillis() - ageMillis) + ",";
        play.say(turn(messageId).replace("'tableId'", timestamp + "'tableId'"));
        List<String> all = play.fields(Kind.DECISION, "timeoutSeconds");
        return all.get(all.size() - 1);
    }

    @Test
    void theBytesWrittenForABetDoNotGrowWithTheBetsBeforeIt() throws IOException {
        List<Integer> bytes = new ArrayList<>();
        for (String window : List.of("a", "b")) {
            play.say(turn(window).replace("game_action_request", "betting_window_open"));
            String id = play.engine.decisions.next("t").id();
            for (int bet = 0; bet < 300; bet++) {
                int before = play.disk.readResume().available();
                play.engine.answers.answer(
                        id, Answer.of(Json.object().put("action", "bet").put("amount", 0), "key-" + bet));
                play.settle();
                bytes.add(play.disk.readResume().available() - before);
            }
        }

        assertThat(play.sent("submit_action")).hasSize(600);
        assertThat(Collections.max(bytes)).isLessThan(bytes.get(0) * 5 / 4);
    }

    @Test
    void aSilentSocketIsGivenUpAndItsTurnsDateFromItsLastSignOfLife() {
        play.pass(1_200_000);
        play.pass(2_400_000);
        play.say("{'type':'hello'}");
        play.say(report(turn("a")));
        assertThat(play.sent("reconnect")).hasSize(1);
        assertThat(play.fields(Kind.DECISION, "decisionId")).isEmpty();
    }

    private static String report(String... missed) {
        return "{'type':'reconnect_state','tableId':'t','missedMessages':[" + String.join(",", missed) + "]}";
    }

    private String error(String code, int action) {
        String related =
                play.sent("submit_action").get(action).path("messageId").asString();
        return "{'type':'error','messageId':'e%d','code':'%s','relatedMessageId':'%s'}"
                .formatted(action, code, related);
    }
}
