package a2g.sidecar.record.history;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.json;
import static a2g.sidecar.testing.Jsons.quoted;
import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timestamps;
import a2g.sidecar.testing.Jsons;
import a2g.sidecar.testing.StillTime;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class HistoryTest {
    /** As the first release writes it. Every later one must still read it. */
    private static final String FORMAT_1 =
            quoted("{'v':1,'at':'2030-01-01T00:00:00.000Z','type':'result','wallet':'0xA','tableId':'a','n':1.50}\n");

    private static final long CAP = 64 << 10;

    @TempDir
    private Path directory;

    @Test
    void writesAndReadsFormat1() throws IOException {
        write(CAP, Stream.of("{'tableId':'a','n':1.50}"));
        assertThat(firstFile()).hasContent(FORMAT_1.replace("\"tableId", "\"server\":\"s\",\"tableId"));
        Files.writeString(firstFile(), FORMAT_1);

        assertThat(Json.text(new HistoryReader(directory)
                        .newest(HistoryFilter.ALL, 9, 0, Long.MAX_VALUE)
                        .at("/entries/0")))
                .isEqualTo(FORMAT_1.strip());
    }

    @Test
    void rotationKeepsTheNewestEntriesUnderTheCap() throws IOException {
        for (int restart = 0; restart < 4; restart++) {
            write(CAP, IntStream.range(restart * 500, restart * 500 + 500).mapToObj(n -> "{'n':" + n + "}"));

            try (Stream<Path> files = Files.list(directory)) {
                assertThat(files.mapToLong(file -> file.toFile().length()).sum())
                        .isBetween(CAP / 2, CAP);
            }
        }

        List<String> kept = numbers(null, null, 10_000);
        assertThat(kept)
                .hasSizeGreaterThan(500)
                .isEqualTo(IntStream.range(0, kept.size())
                        .mapToObj(age -> "" + (1999 - age))
                        .toList());
    }

    @Test
    void aTornOrDamagedLineCostsOnlyItself() throws IOException {
        Files.writeString(firstFile(), FORMAT_1 + "\u0000\u0000{]\n" + FORMAT_1.strip());
        assertThat(numbers(null, null, 9)).containsExactly("1.50");

        write(CAP, Stream.of("{'n':2}"));

        assertThat(numbers(null, null, 9)).containsExactly("2", "1.50");
    }

    @Test
    void filtersMatchTheEntrysOwnFieldsAlone() throws IOException {
        write(
                CAP,
                Stream.of(
                        "{'tableId':'a','n':1}",
                        "{'tableId':'ab','n':2,'payload':{'tableId':'a','type':'action'}}",
                        "{'tableId':'a','n':3}"));

        assertThat(numbers("a", null, 9)).containsExactly("3", "1");
        assertThat(numbers("a", "result", 1)).containsExactly("3");
        assertThat(numbers(null, "action", 9)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"4096, 42", "128, 21"})
    void longLinesAreReadWholeUpToTheLimitThatTheHeapAllows(long heapMebibytes, int entries) throws IOException {
        write(
                256 << 20,
                IntStream.range(0, 60).mapToObj(n -> "{'n':%d,'sky':'%s'}".formatted(n, "x".repeat(200_000 + n))));

        JsonNode reply = Jsons.parse(Json.text(new HistoryReader(directory, heapMebibytes << 20, Long.MAX_VALUE)
                .newest(HistoryFilter.ALL, 100, 0, Long.MAX_VALUE)));

        assertHas(reply, "{'truncated':true}");
        assertThat(reply.get("entries")
                        .valueStream()
                        .map(entry -> text(entry, "/sky").length() - 200_000))
                .isEqualTo(IntStream.range(0, entries).mapToObj(age -> 59 - age).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            999999999999999999           | 999999999999999999
            1000000000000000000          | "1000000000000000000"
            [-1000000000000000000.5,1]   | ["-1000000000000000000.5",1]
            0.12345678901234567890123    | 0.12345678901234567890123
            "a\\":12345678901234567890"  | "a\\":12345678901234567890"
            """)
    void aNumberBeyond64BitsIsQuotedWhereverItStands(String value, String stored) {
        String line = "{\"" + "$1\\\\".repeat(30_000) + "\":%s}";

        assertThat(LongNumbers.quoted(line.formatted(value).getBytes(StandardCharsets.US_ASCII)))
                .asString(StandardCharsets.US_ASCII)
                .isEqualTo(line.formatted(stored));
    }

    @Test
    void aLongNumberIsFoundAtEveryOffset() {
        for (int before = 0; before < 60; before++) {
            String line = "[" + "1,".repeat(before / 2) + (before % 2 == 0 ? "1," : "11,") + "%s]";

            assertThat(LongNumbers.quoted(line.formatted("1000000000000000000").getBytes(StandardCharsets.US_ASCII)))
                    .asString(StandardCharsets.US_ASCII)
                    .isEqualTo(line.formatted("\"1000000000000000000\""));
        }
    }

    @Test
    void pagesCrossFilesAndMissNothing() throws IOException {
        write(CAP, IntStream.range(0, 300).mapToObj(n -> "{'n':" + n + "}"));
        List<String> seen = new ArrayList<>();
        int pages = 0;
        for (long before = Long.MAX_VALUE; before > 0; pages++) {
            JsonNode page =
                    Jsons.parse(Json.text(new HistoryReader(directory).newest(HistoryFilter.ALL, 50, 0, before)));
            assertHas(page, "{'truncated':false}");
            seen.addAll(page.findValuesAsString("n"));
            before = page.path("next").asLong(0);
        }

        assertThat(pages).isEqualTo(6);
        assertThat(seen)
                .isEqualTo(IntStream.range(0, 300)
                        .mapToObj(age -> "" + (299 - age))
                        .toList());
    }

    @Test
    void aReaderThatFollowsGetsEachEntryOnce() throws IOException {
        List<String> seen = new ArrayList<>();
        long after = 0;
        for (int batch = 0; batch < 30; batch++) {
            write(
                    CAP,
                    IntStream.range(seen.size(), seen.size() + batch % 3 * 10).mapToObj(n -> "{'n':" + n + "}"));
            JsonNode page = Jsons.parse(
                    Json.text(new HistoryReader(directory).newest(HistoryFilter.ALL, 50, after, Long.MAX_VALUE)));
            seen.addAll(0, page.findValuesAsString("n"));
            after = page.path("last").asLong();
        }

        assertThat(seen)
                .isEqualTo(IntStream.range(0, 300)
                        .mapToObj(age -> "" + (299 - age))
                        .toList());
        assertHas(
                new HistoryReader(directory).newest(HistoryFilter.ALL, 50, after * 2, Long.MAX_VALUE),
                "{'last':'%d'}",
                after);
    }

    @Test
    void aLastEntryThatFillsTheReplyIsNotCalledTruncated() throws IOException {
        write(CAP, Stream.of("{'sky':'%s'}".formatted("x".repeat(2000))));

        assertHas(
                new HistoryReader(directory, 32 << 10, Long.MAX_VALUE).newest(HistoryFilter.ALL, 9, 0, Long.MAX_VALUE),
                "{'truncated':false,'next':null}");
    }

    @Test
    void filesThatAreNotBookedOutliveTheCapUntilTheyAre() throws IOException {
        try (HistoryWriter writer = new HistoryWriter(directory, CAP, "0xA", "s", new StillTime())) {
            for (int n = 0; n < 2000; n++) {
                writer.accept(new Event(Kind.ROUND_RESULT, Json.object().put("n", n)));
                writer.flush();
            }
            assertThat(firstFile()).exists();

            writer.booked(writer.end());
            assertThat(firstFile()).doesNotExist();
        }
    }

    @Test
    void theNoticeHasTheTimeOfTheLastEntryThatWasDeleted() throws IOException {
        StillTime time = new StillTime();
        long start = time.wallMillis();
        try (HistoryWriter writer = new HistoryWriter(directory, CAP, "0xA", "s", time)) {
            writer.booked(Long.MAX_VALUE);
            assertThat(writer.deletionNotice()).isNull();
            for (int n = 0; n < 2000; n++) {
                writer.accept(new Event(Kind.ROUND_RESULT, Json.object().put("n", n)));
                writer.flush();
                time.pass(Time.SECOND);
            }

            int deleted = 2000 - numbers(null, null, 10_000).size();
            assertThat(writer.deletionNotice()).contains(Timestamps.format(start + (deleted - 1) * 1000L));
        }
    }

    @Test
    void withNoCapFilesStillRotateAndNoneIsDeleted() throws IOException {
        try (RandomAccessFile full = new RandomAccessFile(firstFile().toFile(), "rw")) {
            full.seek(300 << 20);
            full.writeBytes("\n" + FORMAT_1);
        }

        write(HistoryWriter.NO_CAP, Stream.of("{'n':2}"));

        assertThat(directory.toFile().list()).containsOnly("history-000000001.jsonl", "history-000000002.jsonl");
    }

    @Test
    void aLongSearchIsCutIntoPagesAndATimeSkipsWholeFiles() throws IOException {
        for (int year = 2001; year <= 2040; year++) {
            Files.writeString(
                    directory.resolve("history-%09d.jsonl".formatted(year)),
                    FORMAT_1.replace("2030", "" + year).replace("\"a\"", "\"t" + year + "\""));
        }
        HistoryReader reader = new HistoryReader(directory, 1 << 30, 9L * FORMAT_1.length());
        HistoryFilter oldest = new HistoryFilter("t2001", null, null, null, null);
        List<Integer> found = new ArrayList<>();
        for (long before = Long.MAX_VALUE; before > 0; ) {
            JsonNode page = reader.newest(oldest, 9, 0, before);
            found.add(page.path("entries").size());
            before = page.path("next").asLong(0);
        }
        assertThat(found).containsExactly(0, 0, 0, 0, 1);

        long from = Instant.parse("2015-01-01T00:00:00Z").toEpochMilli();
        JsonNode page = reader.newest(new HistoryFilter(null, null, null, from, from + 1), 9, 0, Long.MAX_VALUE);
        assertThat(Json.text(page)).containsOnlyOnce("tableId").contains("t2015", "\"next\":null");
    }

    private Path firstFile() {
        return directory.resolve("history-000000001.jsonl");
    }

    private void write(long cap, Stream<String> entries) throws IOException {
        try (HistoryWriter writer = new HistoryWriter(directory, cap, "0xA", "s", new StillTime())) {
            writer.booked(Long.MAX_VALUE);
            for (String data : entries.toList()) {
                writer.accept(new Event(Kind.STATUS, (ObjectNode) json(data)));
                writer.accept(new Event(Kind.ROUND_RESULT, (ObjectNode) json(data)));
                writer.flush();
            }
        }
    }

    private List<String> numbers(String tableId, String type, int limit) throws IOException {
        return Jsons.parse(Json.text(new HistoryReader(directory)
                        .newest(new HistoryFilter(tableId, type, null, null, null), limit, 0, Long.MAX_VALUE)))
                .findValuesAsString("n");
    }
}
