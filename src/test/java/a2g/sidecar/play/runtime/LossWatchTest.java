package a2g.sidecar.play.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.config.ControlFile;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The owner adds a loss limit while the last reading is too old for a table whose results do not state our net. */
class LossWatchTest {
    private ScriptedEngine play;

    @BeforeEach
    void addALimitBetweenIdleReadings() throws IOException {
        play = new ScriptedEngine();
        play.say("{'type':'round_result','tableId':'t','payload':{'winners':[]}}");
        read();
        idle(25);
        play.engine.controls.fileChanged(ControlFile.parse("limits: {dailyLoss: 100000}"));
        play.settle();
    }

    @Test
    void theSeatIsKeptForTheNextReading() {
        assertThat(play.engine.lossWatch.readingDue()).isLessThanOrEqualTo(play.now());
        read();
        idle(15);

        assertThat(play.fields(Kind.TABLE_LEFT, "reason")).isEmpty();
    }

    @Test
    void theSeatIsLeftIfNoReadingComes() {
        idle(31);

        assertThat(play.fields(Kind.TABLE_LEFT, "reason")).containsExactly("limit");
    }

    private void read() {
        play.engine.lossWatch.booked(new ModelBooks().figures(play.wallMillis()));
        play.settle();
    }

    private void idle(int seconds) {
        for (int i = 0; i < seconds; i++) {
            play.say("{'type':'heartbeat'}");
            play.pass(1000);
        }
    }
}
