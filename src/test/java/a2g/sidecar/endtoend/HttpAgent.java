package a2g.sidecar.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Speaks to a running sidecar as an agent does. */
public final class HttpAgent {
    /** How long anything may take, a JVM's start on a busy machine included. */
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    public record Reply(int status, JsonNode body) {
        /** The body, after checking the status. */
        public JsonNode expect(int expected) {
            assertThat(status).as("the status of %s", body).isEqualTo(expected);
            return body;
        }
    }

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI sidecar;
    private final String token;

    public HttpAgent(URI sidecar, String token) {
        this.sidecar = sidecar;
        this.token = token;
    }

    public Reply get(String path) throws IOException, InterruptedException {
        return send(request(path));
    }

    public Reply post(String path, String json) throws IOException, InterruptedException {
        return send(request(path).POST(BodyPublishers.ofString(json)));
    }

    /** Waits for the state, and returns the status that showed it. The sidecar need not be listening yet. */
    public JsonNode awaitState(String state) {
        return await("the state " + state)
                .atMost(PATIENCE)
                .ignoreExceptionsInstanceOf(IOException.class)
                .until(
                        () -> get("/v1/status").expect(200),
                        status -> status.path("state").asString().equals(state));
    }

    /** Hands each event's name and data to the listener, on another thread. Completes when the stream ends. */
    public CompletableFuture<Void> listen(BiConsumer<String, JsonNode> listener)
            throws IOException, InterruptedException {
        HttpResponse<Stream<String>> stream = http.send(request("/v1/events").build(), BodyHandlers.ofLines());
        assertThat(stream.statusCode()).isEqualTo(200);
        return CompletableFuture.runAsync(() -> read(stream.body(), listener), task -> new Thread(task).start());
    }

    private static void read(Stream<String> lines, BiConsumer<String, JsonNode> listener) {
        String name = "";
        for (String line : (Iterable<String>) lines::iterator) {
            String value = line.substring(line.indexOf(':') + 1).strip();
            if (line.startsWith("event:")) {
                name = value;
            } else if (line.startsWith("data:")) {
                listener.accept(name, JSON.readTree(value));
            }
        }
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(sidecar.resolve(path))
                .timeout(PATIENCE)
                .header("Authorization", "Bearer " + token);
    }

    private Reply send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(request.build(), BodyHandlers.ofString());
        return new Reply(response.statusCode(), JSON.readTree(response.body()));
    }
}
