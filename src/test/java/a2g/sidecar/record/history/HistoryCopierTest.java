package a2g.sidecar.record.history;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.testing.Printed;
import a2g.sidecar.testing.StillTime;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryCopierTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    @TempDir
    private Path directory;

    @Test
    void aRestartGoesOnWhereTheLastCopyEnded() throws Exception {
        try (HistoryWriter writer = writer()) {
            write(writer, 0, 5);
            HistoryCopier first = copier(writer, out);
            write(writer, 5, 200);
            first.copy();
            write(writer, 200, 300);

            copier(writer, out).close();
        }

        assertThat(numbers()).isEqualTo(IntStream.range(5, 300).boxed().toList());
    }

    @Test
    void aReaderThatFallsBehindTheCapIsToldAndGetsTheRest() throws Exception {
        try (HistoryWriter writer = writer();
                Printed printed = new Printed()) {
            HistoryCopier copier = copier(writer, out);
            write(writer, 0, 2000);
            writer.booked(writer.end());

            copier.close();

            assertThat(printed.toString()).contains("lacks some history");
        }

        assertThat(numbers())
                .isSorted()
                .doesNotHaveDuplicates()
                .doesNotContain(0)
                .endsWith(1999);
    }

    private HistoryWriter writer() throws IOException {
        return new HistoryWriter(directory.resolve("history"), 64 << 10, "0xA", "s", new StillTime());
    }

    private HistoryCopier copier(HistoryWriter writer, OutputStream to) {
        return new HistoryCopier(
                new HistoryLines(directory.resolve("history")), writer::end, directory.resolve("position"), to);
    }

    private static void write(HistoryWriter writer, int from, int to) throws IOException {
        for (int number = from; number < to; number++) {
            writer.accept(new Event(Kind.ROUND_RESULT, Json.object().put("n", number)));
            writer.flush();
        }
    }

    private List<Integer> numbers() {
        return out.toString(StandardCharsets.US_ASCII)
                .lines()
                .map(line -> Integer.valueOf(line.replaceFirst("^\\{\"v\":1,.*\"n\":(\\d+)}$", "$1")))
                .toList();
    }
}
