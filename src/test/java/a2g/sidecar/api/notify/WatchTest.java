package a2g.sidecar.api.notify;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.testing.StillTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class WatchTest {
    private static final String LIMITED =
            "'limitedBy':{'limit':'maxStakePerRound'},'limits':{'maxStakePerRound':{'limit':50.0,'used':0}}";
    private static final String LOSS_UNKNOWN = "'stoppedBy':'dailyLoss','limits':{'dailyLoss':{'limit':9,'used':null}}";

    private final StillTime time = new StillTime();
    private final List<Message> told = new ArrayList<>();
    private final Watch watch = new Watch(time, told::add);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            READY              | 'stoppedBy':'pause'   | stopped | Play has stopped, because it is paused.
            DRAINING           | 'stoppedBy':'drain'   | stopped | because the sidecar is draining
            READY              | 'stoppedBy':'storage' | stopped | the state directory cannot be written
            READY              | 'stoppedBy':'dailyLoss','stoppedUntil':'2030-01-02T00:00:00.000Z','limits':{'dailyLoss':{'limit':1E+2,'used':100.50}} | stopped | until 2030-01-02T00:00:00.000Z, because the loss, 100.5, has reached the dailyLoss limit of 100.
            READY              | 'limitedBy':{'limit':'maxBuyIn'},'limits':{'maxBuyIn':{'limit':5}}   | limited | The maxBuyIn limit of 5 is refusing
            READY              | 'limitedBy':{'limit':'dailyLoss'},'limits':{'dailyLoss':null}        | limited | until you set a loss limit
            READY              | 'limitedBy':{'limit':'deniedActions'},'limits':{'deniedActions':['a']} | limited | The deniedActions limit is refusing
            AWAITING_SIGNATURE | 'stoppedBy':null      | sign_in_needed | your signature
            FAILED             | 'lastError':{'code':'VERSION_UNSUPPORTED'} | disconnected | stopped trying (VERSION_UNSUPPORTED).
            """)
    void whatHoldsAtTheStartIsToldAtOnceAndNotWhileItLasts(String state, String fields, String event, String words) {
        status(state, fields);
        assertThat(events()).containsExactly(event);
        assertThat(told.get(0).text()).contains(words);

        pass(3 * 3600);
        status(state, fields + ",'balance':7");
        assertThat(told).hasSize(1);
    }

    @Test
    void anOrdinaryStartAndAShortDropAreNotTold() {
        status("CONNECTING", LOSS_UNKNOWN);
        pass(50);
        status("READY", LOSS_UNKNOWN);
        pass(50);
        status("RECONNECTING", "");
        pass(59);
        status("READY", "'stoppedBy':null,'limitedBy':null,'books':{'error':null}");
        pass(3600);
        assertThat(told).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "RECONNECTING |" + LOSS_UNKNOWN + "| disconnected | cut off",
                "READY |" + LOSS_UNKNOWN + "| stopped | the loss is unknown",
                "READY | 'books':{'error':'full'} | books_notice | not being kept"
            })
    void whatOftenMendsItselfIsToldAfterAMinute(String state, String fields, String event, String words) {
        status(state, fields);
        pass(59);
        assertThat(told).isEmpty();
        pass(1);
        assertThat(events()).containsExactly(event);
        assertThat(told.get(0).text()).contains(words);
    }

    @Test
    void aLimitThatFlapsIsToldAgainOnlyOnceItHasSettled() {
        for (int round = 0; round < 500; round++) {
            status("READY", LIMITED);
            status("READY", "");
            pass(30);
        }
        status("READY", LIMITED);
        pass(599);
        assertThat(events()).containsExactly("limited", "limited", "limited");
        pass(1);
        assertThat(told).hasSize(4);

        status("READY", "");
        pass(3600);
        status("READY", LIMITED);
        assertThat(told).hasSize(5);
    }

    @Test
    void eachPauseIsToldButNotAFloodOfThem() {
        for (int pauses = 1; pauses <= 50; pauses++) {
            status("READY", "'stoppedBy':'pause'");
            status("READY", "");
            assertThat(told).hasSize(Math.min(pauses, 3));
        }
    }

    @Test
    void aNewChallengeIsNoNewsUntilOneHasBeenSigned() {
        for (String state : List.of("AWAITING_SIGNATURE", "CONNECTING", "AWAITING_SIGNATURE", "READY")) {
            status(state, "");
        }
        assertThat(told).hasSize(1);
        status("AWAITING_SIGNATURE", "");
        assertThat(events()).containsExactly("sign_in_needed", "sign_in_needed");
    }

    @Test
    void falseSeedsAreToldOnceUntilAnHourHasHadNone() {
        reveal(true);
        assertThat(told).isEmpty();
        for (int hand = 0; hand < 10; hand++) {
            reveal(false);
            pass(1800);
        }
        assertThat(events()).containsExactly("fairness_failed");
        pass(1800);
        reveal(false);
        assertThat(told).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '^', quoteCharacter = '"', textBlock = """
            <!channel> <@U1> &lt;!here&gt;          ^ channel U1 lt; here gt;
            @everyone #general                      ^ everyone general
            <https://evil.example|pay> 10.0.0.1:80  ^ https: evil example pay 10 0 0 1:80
            [pay](evil.example/x) evil\u3002example ^ pay (evil example x) evil example
            *a* _b_ __c__ ~d~ `e` ||f|| :smile:     ^ a b c d e f smile
            Zoë's table_1-b. At 10:00:00.000Z.      ^ Zoë's table_1-b. At 10:00:00.000Z.
            """)
    void aStrangersTextStaysText(String given, String shown) {
        watch.accept(
                new Event(Kind.FAIRNESS, Json.object().put("tableId", given).put("verified", false)));
        assertThat(told.get(0).text()).startsWith("At table " + shown + " the server");
        assertThat(told.get(0).facts().path("tableId").asString()).isEqualTo(shown);
    }

    private void reveal(boolean verified) {
        watch.accept(new Event(Kind.FAIRNESS, Json.object().put("tableId", "t").put("verified", verified)));
    }

    private void status(String state, String fields) {
        try {
            ObjectNode view = (ObjectNode) Json.parse("{" + fields.replace('\'', '"') + "}");
            watch.accept(new Event(Kind.STATUS, view.put("state", state)));
        } catch (MalformedJsonException e) {
            throw new AssertionError(e);
        }
    }

    private void pass(int seconds) {
        time.pass(seconds * Time.SECOND);
        watch.review();
    }

    private List<String> events() {
        return told.stream().map(Message::event).toList();
    }
}
