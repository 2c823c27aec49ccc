package a2g.sidecar.play.runtime;

import static a2g.sidecar.play.runtime.ScriptedEngine.RESULT;
import static a2g.sidecar.play.runtime.ScriptedEngine.turn;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.record.events.Kind;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LeavingAfterRoundTest {
    private ScriptedEngine play;

    @BeforeEach
    void sitDown() throws IOException {
        play = new ScriptedEngine();
    }

    @Test
    void playGoesOnUntilTheResult() {
        play.say(turn("a"));
        CompletableFuture<Boolean> left = leave();
        assertThat(play.bet(10)).isCompleted();
        assertThat(left).isNotDone();
        play.say(RESULT);
        assertThat(left).isCompleted();
        assertThat(play.fields(Kind.TABLE_LEFT, "reason")).containsExactly("left");
        assertThat(play.engine.departures.isDraining()).isFalse();
    }

    @Test
    void betweenRoundsItLeavesAtOnce() {
        assertThat(leave()).isCompleted();
    }

    @Test
    void aRoundWithNoResultIsWaitedForUntilTheDrainTimeout() {
        play.say(turn("a"));
        CompletableFuture<Boolean> left = leave();
        play.pass(19_000);
        assertThat(left).isNotDone();
        play.pass(1000);
        assertThat(left).isCompleted();
    }

    @Test
    void aServerThatWillNotLetGoIsAskedAgainAndThenReported() {
        play.rest = call ->
                call.name().equals("leave") ? new RestReply(500, null, "", null, 0) : ScriptedEngine.usualReply(call);
        CompletableFuture<Boolean> left = leave();
        IntStream.range(0, 24).forEach(second -> play.pass(1000));
        assertThat(left).isNotDone();
        play.pass(1000);
        assertThat(left).isCompletedExceptionally();
        assertThat(play.engine.seats.count()).isOne();
    }

    @Test
    void aJoinMeanwhileGetsANewSeat() {
        play.say(turn("a"));
        leave();
        play.join();
        play.say(RESULT);
        assertThat(play.fields(Kind.TABLE_JOINED, "tableId")).hasSize(2);
        assertThat(play.engine.seats.require("t").isSeated()).isTrue();
    }

    private CompletableFuture<Boolean> leave() {
        CompletableFuture<Boolean> left = play.engine.departures.leaveAfterRound("t");
        play.settle();
        return left;
    }
}
