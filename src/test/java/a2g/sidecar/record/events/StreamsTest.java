package a2g.sidecar.record.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timers;
import a2g.sidecar.testing.StillTime;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StreamsTest {
    private final StillTime time = new StillTime();
    private final Timers timers = new Timers(time);
    private final EventLog log = new EventLog("e", time, List.of());
    private final Streams streams = new Streams(log, new NothingOpen(), time, timers);

    @Test
    void aStalledReaderIsCutOffAndAHealthyOneMissesNothing() {
        Reader stalled = open(null);
        Reader healthy = open(null);
        stalled.chunksWanted = 0;

        for (int published = 100; published <= 4000; published += 100) {
            publish(100);
            time.pass(10 * Time.MILLISECOND);
            streams.pump();
            assertThat(stalled.cut).as("after %d", published).isEqualTo(published > 3000);
        }

        assertThat(streams.count()).isOne();
        assertThat(healthy.updates()).isEqualTo(ids(1, 4000));
    }

    @Test
    void aBurstCutsOffNoReaderThatKeepsReading() {
        Reader slow = open(null);
        publish(20_000);

        for (int turn = 0; turn < 60; turn++) {
            slow.chunksWanted = turn % 2;
            time.pass(100 * Time.MILLISECOND);
            streams.pump();
        }

        assertThat(slow.cut).isFalse();
        assertThat(slow.updates()).isEqualTo(ids(1, 20_000));
    }

    @Test
    void aReaderIsCutOffRatherThanSkipped() {
        Reader overrun = open(null);

        publish(EventLog.MAX_EVENTS + 1);
        streams.pump();

        assertThat(overrun.cut).isTrue();
        assertThat(overrun.updates()).isEmpty();
    }

    @Test
    void theLastThousandAreReplayedAndOlderOnesAreAGap() {
        publish(5000);
        streams.pump();

        assertThat(open("e-4000").updates()).isEqualTo(ids(4001, 5000));
        for (String gone : List.of("e-1", "e-5001", "earlier-4000", "e-99999999999999999999")) {
            assertThat(open(gone).text).contains("event: gap").doesNotContain("table_update");
        }
    }

    @Test
    void aQuietStreamGetsACommentEveryThreeSeconds() {
        Reader reader = open(null);

        for (int second = 0; second < 9; second++) {
            time.pass(Time.SECOND);
            timers.runDue(time.now());
        }

        assertThat(reader.text.toString().lines().filter(line -> line.startsWith(":")))
                .hasSize(3);
    }

    @Test
    void theNumberOfStreamsHasALimit() {
        List<Reader> readers =
                Stream.generate(() -> open(null)).limit(Streams.MAX_STREAMS).toList();
        assertThat(catchThrowableOfType(Problem.class, streams::requireRoom).code())
                .isEqualTo(Code.TOO_MANY);

        readers.get(0).cut = true;
        streams.pump();

        assertThat(open(null).cut).isFalse();
    }

    private Reader open(String lastEventId) {
        Reader reader = new Reader();
        streams.open(reader, null, lastEventId);
        streams.pump();
        return reader;
    }

    private void publish(int count) {
        for (int i = 0; i < count; i++) {
            log.publish(new Event(Kind.TABLE_UPDATE, Json.object()));
        }
    }

    private static List<String> ids(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(number -> "id: e-" + number)
                .toList();
    }

    private static final class Reader implements EventSink {
        final StringBuilder text = new StringBuilder();
        int chunksWanted = Integer.MAX_VALUE;
        boolean cut;

        List<String> updates() {
            return Stream.of(text.toString().split("\n\n"))
                    .filter(event -> event.contains("event: table_update"))
                    .map(event -> event.substring(0, event.indexOf('\n')))
                    .toList();
        }

        @Override
        public boolean isReady() {
            return chunksWanted > 0;
        }

        @Override
        public boolean isClosed() {
            return cut;
        }

        @Override
        public void write(byte[] chunk) {
            chunksWanted--;
            text.append(new String(chunk, StandardCharsets.US_ASCII));
        }

        @Override
        public void end() {
            throw new AssertionError("No test here ends the streams");
        }

        @Override
        public void cutOff() {
            cut = true;
        }
    }

    private static final class NothingOpen implements CurrentState {
        @Override
        public byte[] status() {
            return Json.bytes(Json.object());
        }

        @Override
        public List<String> unanswered(String tableId) {
            return List.of();
        }

        @Override
        public byte[] decision(String decisionId) {
            return null;
        }
    }
}
