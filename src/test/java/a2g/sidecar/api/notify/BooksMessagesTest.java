package a2g.sidecar.api.notify;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.record.books.report.RoundFilter;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timestamps;
import a2g.sidecar.testing.StillTime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class BooksMessagesTest {
    private static final int DAY = 24 * 60;

    @TempDir
    Path directory;

    private final StillTime time = new StillTime();
    private final List<String> told = new ArrayList<>();
    private final List<String> asked = new ArrayList<>();
    private CompletableFuture<Boolean> arrival = CompletableFuture.completedFuture(true);
    private boolean complete = true;
    private String notice;
    private BooksMessages messages;

    @BeforeEach
    void restart() {
        messages = new BooksMessages(
                directory,
                this::report,
                message -> {
                    told.add(message.text());
                    return arrival;
                },
                time);
    }

    @Test
    void aDayIsSummedUpOnceWhateverRestartsThereAre() {
        pass(DAY + 4);
        restart();
        pass(0);
        assertThat(told).isEmpty();
        pass(1);
        restart();
        pass(60);
        assertThat(told)
                .containsExactly("On 2030-01-01 (UTC) the net was -35 over 7 rounds, with 700 staked and 2 in rake.");

        restart();
        pass(3 * DAY);
        assertThat(told).hasSize(2).last().asString().startsWith("From 2030-01-02 to 2030-01-04 (UTC)");
        assertThat(asked)
                .containsExactly(
                        "2030-01-01T00:00:00.000Z 2030-01-02T00:00:00.000Z",
                        "2030-01-02T00:00:00.000Z 2030-01-05T00:00:00.000Z");
    }

    @Test
    void aSummaryWaitsForWholeBooksAndIsSentUntilItArrives() {
        complete = false;
        pass(DAY + 5);
        assertThat(told).isEmpty();

        complete = true;
        arrival = new CompletableFuture<>();
        pass(15);
        pass(60);
        assertThat(told).hasSize(1);

        restart();
        arrival = CompletableFuture.completedFuture(false);
        pass(0);
        arrival = CompletableFuture.completedFuture(true);
        pass(14);
        assertThat(told).hasSize(2);
        pass(1);
        pass(60);
        assertThat(told).hasSize(3).containsOnly(told.get(0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{}", "{\"summaryFrom\":\"2099-01-01\",\"noticeDay\":\"2099-01-01\"}"})
    void aFileThatIsDamagedOrFromTheFutureStopsNoSummary(String content) throws IOException {
        Files.writeString(directory.resolve("notified.json"), content);
        restart();
        pass(10);
        pass(DAY);
        assertThat(told).singleElement().asString().startsWith("On 2030-01-01");
    }

    @Test
    void aNoticeIsToldWhenItIsNew() {
        notice = "Deleted up to 10:00.";
        pass(0);
        restart();
        pass(1);
        notice = "Deleted up to 11:00.";
        pass(1);
        assertThat(told).containsExactly("The books have a notice: Deleted up to 10:00.");

        notice += " A type '<!channel>'.";
        pass(1);
        assertThat(told).hasSize(2).last().asString().endsWith("11:00. A type ' channel '.");
    }

    private CompletableFuture<JsonNode> report(RoundFilter filter) {
        asked.add(Timestamps.format(filter.from()) + " " + Timestamps.format(filter.to()));
        return CompletableFuture.completedFuture(Json.object()
                .put("rounds", 7)
                .put("net", -35)
                .put("staked", 700)
                .put("rake", 2)
                .put("complete", complete));
    }

    private void pass(int minutes) {
        time.pass(minutes * Time.MINUTE);
        messages.review(Json.object().set("books", Json.object().put("notice", notice)));
        messages.settle();
    }
}
