package a2g.sidecar.play.table;

import static a2g.sidecar.play.table.TableFixture.CLIMB;
import static a2g.sidecar.play.table.TableFixture.DEADLINE;
import static a2g.sidecar.play.table.TableFixture.WAGER;
import static a2g.sidecar.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.protocol.wire.Permissions;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.testing.Jsons;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A table is saved in each state of its turn, and a new one plays on from the text. */
class SavedTableTest {
    private final TableFixture before = new TableFixture();
    private final TableFixture after = new TableFixture();

    @Test
    void aDueTurnIsShownAfterTheResume() {
        before.drop();
        before.missedTurn();

        restart("Due");

        assertThat(after.events).containsExactly("opened d1");
    }

    @Test
    void aTurnThatIsDueAgainKeepsItsCountOfRefusals() {
        before.turn();
        for (int refusals = 0; refusals < 2; refusals++) {
            before.error("INVALID_AMOUNT", before.answerAndSend(CLIMB).messageId());
        }
        Submission third = before.answerAndSend(CLIMB);
        before.drop();
        before.error("INVALID_AMOUNT", third.messageId());

        restart("Due");
        after.error("INVALID_AMOUNT", after.answerAndSend(CLIMB).messageId());

        assertThat(after.frames).containsExactly("r1-3 climb");
        assertThat(after.state()).isEqualTo("Closed");
    }

    @Test
    void anOpenTurnKeepsItsIdAndItsDeadline() {
        before.turn();
        before.at(3 * Time.SECOND);

        restart("Open");

        assertThat(after.decision().id()).isEqualTo("d1");
        assertThat(after.decision().deadline()).isEqualTo(DEADLINE);
        assertThat(after.events).isEmpty();
    }

    @Test
    void anOpenWindowKeepsItsBetsAndTheirKeys() {
        before.window();
        CompletableFuture<Receipt> first = before.answer(WAGER, "key");
        before.send();
        assertThat(first).isCompletedWithValue(Receipt.SENT);

        restart("Open");

        assertThat(after.answer(WAGER, "key")).isCompletedWithValue(Receipt.SENT_BEFORE);
        after.send();
        assertThat(after.frames).containsExactly("r1-0 wager");
        assertThat(after.table.staked()).isEqualByComparingTo("5");
    }

    @Test
    void theBetsOfAnArrayAreStillHeldBackTogether() {
        before.window();
        before.drop();
        assertThat(before.answer("[" + WAGER + "," + WAGER + "]")).isCompletedWithValue(Receipt.QUEUED);
        after.limits.permit(new Permissions(BigDecimal.valueOf(7), null, null));

        restart("Open");

        assertThat(after.events).containsExactly("failed d1.1 NOT_SENT", "failed d1.2 NOT_SENT");
    }

    @Test
    void aClosingTurnSendsItsQueuedAnswer() {
        before.turn();
        before.drop();
        assertThat(before.answer(CLIMB)).isCompletedWithValue(Receipt.QUEUED);

        restart("Closing");

        assertThat(after.frames).containsExactly("r1-0 climb");
        assertThat(after.events).containsExactly("closed d1 answered with climb");
    }

    @Test
    void aClosingTurnsAnswerThatWasBeingWrittenIsInDoubt() {
        before.turn();
        assertThat(before.answer(CLIMB)).isNotDone();

        restart("Closing");
        after.error("DUPLICATE_MESSAGE", "r1-0");

        assertThat(after.frames).containsExactly("r1-0 climb");
        assertThat(after.events).containsExactly("closed d1 answered with climb");
    }

    @Test
    void aClosingTurnKeepsTheReasonForItsDefault() {
        before.turn();
        assertThat(before.pass()).isNotDone();

        restart("Closing");

        assertThat(after.events).containsExactly("closed d1 passed with land");
    }

    @Test
    void aClosedTurnRepeatsItsReplyAndItsMessageId() {
        before.turn();
        before.answerAndSend(CLIMB);

        List<Receipts> closed = restart("Closed");

        assertThat(closed).extracting(Receipts::decisionId).containsExactly("d1");
        assertThat(closed.get(0).answerLate(Answer.of(json(CLIMB), null))).isCompletedWithValue(Receipt.SENT);
        assertThat(after.frames).containsExactly("r1-0 climb");
        assertThat(after.events).isEmpty();
    }

    @Test
    void aTurnThatClosedUnaskedStaysUnasked() {
        before.drop();
        before.missedTurn();
        before.at(DEADLINE);
        before.resume();

        assertThat(restart("Closed")).isEmpty();

        assertThat(after.events).isEmpty();
    }

    @Test
    void aTurnThatIsOverIsStillKnownToALateTimeout() {
        before.table.skipped("broken");
        before.turn();
        before.answerAndSend(CLIMB);
        before.table.roundEnded();

        assertThat(restart("Over")).extracting(Receipts::decisionId).containsExactly("d1");
        after.turn();
        after.error("TIMEOUT", "broken");
        after.error("TIMEOUT", "r1-0");

        assertThat(after.state()).isEqualTo("Open");
    }

    @Test
    void aDecisionWritesOnlyWhatIsNewInIt() {
        SavedParts parts = new SavedParts("t");
        for (int turn = 0; turn < 10; turn++) {
            before.turn();
            before.answerAndSend(CLIMB);
        }
        changes(parts);

        before.turn();
        assertThat(changes(parts).propertyNames())
                .containsExactly("request:t", "turn:t", "action.1:t", "recent.1:t", "past.1:t");
        assertThat(before.answer(CLIMB)).isNotDone();
        assertThat(changes(parts).propertyNames()).containsExactly("round:t", "turn:t", "action.1:t");
        before.send();
        assertThat(changes(parts).propertyNames()).containsExactly("turn:t");
        assertThat(changes(parts)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 8, 11})
    void theLastNineDecisionsComeBackHoweverManyACommitHolds(int turnsInACommit) {
        SavedParts parts = new SavedParts("t");
        ObjectNode file = Json.object();
        for (int turn = 1; turn <= 21; turn++) {
            before.turn();
            before.answerAndSend(CLIMB);
            if (turn % turnsInACommit == 0 || turn == 21) {
                file.setAll(changes(parts)).removeNulls();
            }
        }

        assertThat(restore(records(file)))
                .extracting(Receipts::decisionId)
                .containsExactly("d13", "d14", "d15", "d16", "d17", "d18", "d19", "d20", "d21");
        assertThat(after.table.pastTurns.items()).hasSize(8).isEqualTo(before.table.pastTurns.items());
        parts.removeAll(file);
        assertThat(file.removeNulls()).isEmpty();
    }

    @Test
    void opensTheRecentDecisionsAndPastTurnsOfFormat2() {
        List<Receipts> closed = restore(Map.of(
                "seat", Jsons.quoted("{'staked':5,'inRound':true,'round':'old'}"),
                "recent", Jsons.quoted("[{'id':'d6','reason':'TIMEOUT'},{'id':'d7','reason':'PASSED'}]"),
                "past", Jsons.quoted("[['newer',1],['older',0]]")));

        assertThat(closed).extracting(Receipts::decisionId).containsExactly("d6", "d7");
        assertThat(after.table.pastTurns.items())
                .containsExactly(new Table.PastTurn("older", 0), new Table.PastTurn("newer", 1));
        assertThat(after.table.round().id()).isEqualTo("old");
        assertThat(after.table.staked()).isEqualByComparingTo("5");
    }

    @Test
    void opensAWindowInFormat1() {
        List<Receipts> closed = openFormat1(true, """
                {'staked':5,'inRound':true,'recent':[{'id':'d7','reason':'PASSED'}],'askedAt':%d,
                 'decision':{'id':'d8','keys':{'key':[%d,'SENT']}},'messages':1,
                 'actions':[{'decisionId':'d8','action':%s,'payload':%3$s,
                             'stake':5,'stage':'SENT','messageId':'old-0','attempts':1}]}
                """, WAGER);

        assertThat(closed).extracting(Receipts::decisionId).containsExactly("d7");
        assertThat(closed.get(0).passLate()).isCompletedWithValue(CloseReason.PASSED);
        assertThat(after.decision().id()).isEqualTo("d8");
        assertThat(after.decision().deadline()).isEqualTo(DEADLINE - Time.SECOND);
        assertThat(after.answer(WAGER, "key")).isCompletedWithValue(Receipt.SENT_BEFORE);
        after.answerAndSend(WAGER);
        assertThat(after.frames).containsExactly("old-0 wager", "old-1 wager");
        assertThat(after.table.staked()).isEqualByComparingTo("10");
    }

    @Test
    void opensAQueuedAnswerInFormat1() {
        openFormat1(false, """
                {'staked':10,'inRound':true,'recent':[],'askedAt':%d,'decision':{'id':'d8','answer':%d},'messages':0,
                 'actions':[{'decisionId':'d8','action':%s,'payload':%3$s,
                             'stake':10,'stage':'QUEUED','messageId':'','attempts':0}]}
                """, CLIMB);

        assertThat(after.frames).containsExactly("old-0 climb");
        assertThat(after.events).containsExactly("closed d8 answered with climb");
    }

    @Test
    void opensABetThatNeverLeftInFormat1AsNoBet() {
        openFormat1(true, """
                {'staked':0,'inRound':true,'recent':[],'askedAt':%d,
                 'decision':{'id':'d8','keys':{'key':[%d,'QUEUED']}},'messages':0,
                 'actions':[{'decisionId':'d8','action':%s,'payload':%3$s,
                             'stake':5,'stage':'SETTLED','messageId':'','attempts':0}]}
                """, WAGER);

        assertThat(after.decision().needsAnswer()).isTrue();
        assertThat(after.frames).isEmpty();
    }

    /** Checks that the state comes back and saves to the same text, and then resumes. */
    private List<Receipts> restart(String state) {
        assertThat(before.state()).isEqualTo(state);
        Map<String, String> records = records(before);
        after.time.pass(before.time.now());

        List<Receipts> closed = restore(records);

        assertThat(after.state()).isEqualTo(state);
        assertThat(records(after)).isEqualTo(records);
        resume();
        return closed;
    }

    /** The record takes the time of its request, a second ago, and the action's fingerprint and text. */
    private List<Receipts> openFormat1(boolean window, String seat, String action) {
        String request = """
                {'key':'old','window':%b,'timeoutNanos':10000000000,'sentAt':null,'state':{'wind':3},
                 'offers':[{'type':'climb'},{'type':'wager'}]}
                """;
        long askedAt = after.time.wallMillis() - 1000;
        long fingerprint = Answer.of(json(action), null).fingerprint();
        List<Receipts> closed = restore(Map.of(
                "seat", Jsons.quoted(seat, askedAt, fingerprint, Jsons.quoted(action)),
                "request", Jsons.quoted(request, window)));
        resume();
        return closed;
    }

    private List<Receipts> restore(Map<String, String> records) {
        Map<String, JsonNode> parsed = new HashMap<>();
        records.forEach((name, text) -> parsed.put(name, Jsons.parse(text)));
        return SavedTable.restore(after.table, parsed.remove("seat"), parsed::remove, after.time);
    }

    private void resume() {
        SavedTable.resume(after.table);
        after.resume();
        after.send();
    }

    private ObjectNode changes(SavedParts parts) {
        ObjectNode commit = Json.object();
        SavedTable.save(before.table, parts, commit, before.time);
        return commit;
    }

    private static Map<String, String> records(TableFixture seat) {
        ObjectNode commit = Json.object();
        SavedTable.save(seat.table, new SavedParts("t"), commit, seat.time);
        return records(commit);
    }

    private static Map<String, String> records(ObjectNode file) {
        Map<String, String> records = new HashMap<>(Map.of("seat", "{}"));
        file.forEachEntry((name, part) -> records.put(name.replace(":t", ""), Json.text(part)));
        return records;
    }
}
