package a2g.sidecar.record.store;

import static a2g.sidecar.testing.Jsons.json;
import static a2g.sidecar.testing.Jsons.quoted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.testing.Printed;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class JournalTest {
    /** As the first release writes it. Every later one must still open it. */
    private static final String FORMAT_1 = """
            {"format":"a2g-resume","version":1,"server":"https://casino.example","wallet":"0xA"}
            {"account":{"balance":1.50},"seat:a":{"staked":1},"seat:b":{"staked":2}}
            {"seat:a":null,"seat:b":{"staked":3}}
            """;

    private static final JsonNode RECORDS = json("{'account':{'balance':1.50},'seat:b':{'staked':3}}");

    private Path file;
    private Journal journal;

    @AutoClose
    private StateDirectory files;

    @AutoClose
    private final Printed log = new Printed();

    @BeforeEach
    void open(@TempDir Path directory) {
        file = directory.resolve("resume.state");
        files = StateDirectory.open(directory);
        journal = new Journal(files, "https://casino.example", "0xA");
    }

    @Test
    void writesFormat3AndOpensEach() throws IOException {
        String format2 = FORMAT_1.replace("\"version\":1", "\"version\":2");
        journal.rewrite(Stream.of((ObjectNode) json(FORMAT_1.lines().toList().get(1))));
        journal.append((ObjectNode) json(FORMAT_1.lines().toList().get(2)));

        String format3 = FORMAT_1.replace("\"version\":1", "\"version\":3");
        assertThat(file).hasContent(format3);
        assertThat(load(format3)).isEqualTo(RECORDS);
        assertThat(load(format2)).isEqualTo(RECORDS);
        assertThat(load(FORMAT_1)).isEqualTo(RECORDS);
    }

    @Test
    void aCommitThatIsTornAnywhereCountsForNothing() throws IOException {
        String commit = quoted("{'seat:b':null,'account':{'balance':0}}");

        for (int length = 1; length <= commit.length(); length++) {
            assertThat(load(FORMAT_1 + commit.substring(0, length))).isEqualTo(RECORDS);
        }
        assertThat(load(FORMAT_1 + commit + "\n")).isEqualTo(json("{'account':{'balance':0}}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0xA          | 0xB          | another wallet
            casino       | arcade       | another server
            "version":1  | "version":4  | a newer sidecar
            a2g-resume   | diary        | not a resume state
            "staked":2}} | "staked":2   | not valid JSON
            """)
    void aStateThatIsNotOursToUseIsSetAside(String was, String now, String why) throws IOException {
        assertThat(load(FORMAT_1.replace(was, now)).size()).isZero();

        assertThat(log.toString()).contains(why);
        assertThat(file).doesNotExist();
        assertThat(file.resolveSibling("resume.set-aside")).hasContent(FORMAT_1.replace(was, now));
    }

    @Test
    void asksForARewriteAtFirstWhenGrownAndAfterAFailedWrite() throws IOException {
        assertThat(journal.needsRewrite()).isTrue();
        journal.rewrite(Stream.of());
        for (int megabytes = 0; megabytes < 17; megabytes++) {
            assertThat(journal.needsRewrite()).isFalse();
            journal.append(Json.object().put("spec", "x".repeat(1_000_000)));
        }
        assertThat(journal.needsRewrite()).isTrue();

        journal.rewrite(Stream.of());
        assertThat(Files.size(file)).isLessThan(100);
        files.close();
        assertThatThrownBy(() -> journal.append(Json.object())).isInstanceOf(IOException.class);
        assertThat(journal.needsRewrite()).isTrue();
    }

    private JsonNode load(String content) throws IOException {
        Files.writeString(file, content);
        ObjectNode records = Json.object();
        journal.load().forEach((name, bytes) -> records.set(name, json(new String(bytes, StandardCharsets.US_ASCII))));
        return records;
    }
}
