package a2g.sidecar.api.notify;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.testing.Inbox;
import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.Printed;
import a2g.sidecar.testing.Stage;
import a2g.sidecar.testing.StillTime;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import tools.jackson.databind.JsonNode;

@Timeout(120)
class WebhookTest {
    private static final int HANG_UP = 0;

    private record Request(String target, String type, String authorization, JsonNode body) {}

    private final Inbox<Request> received = new Inbox<>();

    /** The statuses of the next replies. After them it is 200. */
    private final Queue<Mono<Integer>> replies = new ConcurrentLinkedQueue<>();

    private final DisposableServer chat = HttpServer.create()
            .host("127.0.0.1")
            .handle((request, response) -> request.receive()
                    .aggregate()
                    .asString()
                    .flatMap(body -> {
                        received.add(new Request(
                                request.uri(),
                                request.requestHeaders().get("Content-Type"),
                                request.requestHeaders().get("Authorization"),
                                parse(body)));
                        return replies.isEmpty() ? Mono.just(200) : replies.remove();
                    })
                    .flatMap(status -> status == HANG_UP
                            ? Mono.fromRunnable(() -> response.withConnection(
                                    connection -> connection.channel().close()))
                            : response.status(status)
                                    .header("Location", "/elsewhere")
                                    .send()))
            .bindNow();

    private final String url = "http://me:hunter@127.0.0.1:" + chat.port() + "/hunter?m=%7B%7B.text%7D%7D";

    @AfterEach
    void stop() {
        chat.disposeNow();
    }

    @Test
    void aMessageIsTriedUntilItArrivesAndTheNextWaitsForIt() {
        IntStream.of(503, 429, HANG_UP, 408, 500, 204).forEach(status -> replies.add(Mono.just(status)));
        try (Webhook webhook = webhook()) {
            CompletableFuture<Boolean> first = webhook.send(message("first"));
            assertThat(webhook.send(message("second")).join()).isTrue();
            assertThat(first).isCompletedWithValue(true);
        }

        assertThat(events()).containsExactly("first", "first", "first", "first", "first", "first", "second");
        Request request = received.take("a request", any -> true);
        assertThat(request.target()).isEqualTo("/hunter?m=%7B%7B.text%7D%7D");
        assertThat(request.type()).isEqualTo("application/json");
        assertThat(request.authorization()).isEqualTo("Basic bWU6aHVudGVy");
        assertThat(request.body()).isEqualTo(parse("""
                {"event": "first", "at": "2030-01-01T00:00:00.000Z", "walletAddress": "%s", "limit": "x",
                 "text": "Wallet 0xf39Fd6e5: Look.", "content": "Wallet 0xf39Fd6e5: Look."}""".formatted(Stage.ADDRESS)));
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 307, 404})
    void aRefusalOrARedirectIsGivenUpSoon(int status) {
        IntStream.range(0, 3).forEach(each -> replies.add(Mono.just(status)));
        try (Webhook webhook = webhook()) {
            assertThat(webhook.send(message("first")).join()).isFalse();
            assertThat(webhook.send(message("second")).join()).isTrue();
        }
        assertThat(events()).containsExactly("first", "first", "first", "second");
        assertThat(received.all(request -> request.target().contains("elsewhere")))
                .isEmpty();
    }

    @Test
    void whileOneHangsTheOldestBehindItAreDropped() {
        CompletableFuture<Integer> hung = new CompletableFuture<>();
        replies.add(Mono.fromFuture(hung));
        try (Webhook webhook = webhook()) {
            List<CompletableFuture<Boolean>> sent = IntStream.range(0, 1 + Webhook.MAX_QUEUED + 2)
                    .mapToObj(number -> webhook.send(message("m" + number)))
                    .toList();
            hung.complete(200);
            assertThat(IntStream.range(0, sent.size())
                            .filter(number -> !sent.get(number).join()))
                    .containsExactly(1, 2);
        }
    }

    @Test
    void aRunningSidecarTellsItsOwnerAndNeverShowsTheUrl() throws IOException {
        replies.add(Mono.just(HANG_UP));
        try (Printed printed = new Printed();
                Stage stage = new Stage()) {
            Files.createDirectories(stage.state());
            Files.writeString(
                    stage.state().resolve("notified.json"),
                    "{\"summaryFrom\":\"2020-01-01\",\"noticeDay\":\"2020-01-01\"}");
            stage.ready("a2g.notify.url=" + url, "a2g.limits.daily-loss=500");
            assertThat(take("daily_summary").at("/report/rounds").asInt()).isZero();

            KiteTable table = stage.seat();
            table.say("seed_commitment", "{'handId':'h','seedHash':'%s'}", "0".repeat(64));
            table.say("seed_reveal", "{'handId':'h','seed':'other','algorithm':'sha256'}");
            assertThat(take("fairness_failed").path("tableId").asString()).isEqualTo(table.id());

            LoggingSystem logging = stage.sidecar.bean(LoggingSystem.class);
            logging.setLogLevel(LoggingSystem.ROOT_LOGGER_NAME, LogLevel.TRACE);
            try {
                stage.sidecar.post("/v1/pause", "");
                assertThat(take("stopped").path("stoppedBy").asString()).isEqualTo("pause");
            } finally {
                logging.setLogLevel(LoggingSystem.ROOT_LOGGER_NAME, LogLevel.WARN);
            }
            String metrics = stage.sidecar.manage("/actuator/prometheus").text();
            String shown = metrics + stage.sidecar.get("/v1/status").text();

            stage.ready("a2g.notify.url=" + url);
            assertThat(take("stopped").path("stoppedBy").asString()).isEqualTo("pause");
            stage.stop();

            assertThat(events())
                    .containsExactly("daily_summary", "daily_summary", "fairness_failed", "stopped", "stopped");
            assertThat(metrics).containsPattern("disk_free_bytes\\{path=\"\\Q" + stage.state() + "\\E\"} [1-9]");
            assertThat(printed + shown)
                    .contains("will be tried again")
                    .doesNotContain("hunter")
                    .doesNotContain("is not a setting");
        }
    }

    private JsonNode take(String event) {
        return received.take(
                        event,
                        request -> request.body().path("event").asString().equals(event))
                .body();
    }

    private List<String> events() {
        return received.all(any -> true).stream()
                .map(request -> request.body().path("event").asString())
                .toList();
    }

    private Webhook webhook() {
        return new Webhook(
                HttpClient.newConnection(),
                URI.create(url),
                Stage.ADDRESS,
                new StillTime(),
                ForkJoinPool.commonPool(),
                Duration.ofMillis(1));
    }

    private static Message message(String event) {
        return new Message(event, "Look.", Json.object().put("limit", "x"));
    }

    private static JsonNode parse(String json) {
        try {
            return Json.parse(json);
        } catch (MalformedJsonException e) {
            throw new AssertionError(e);
        }
    }
}
