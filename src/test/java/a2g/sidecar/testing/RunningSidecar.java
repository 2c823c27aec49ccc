package a2g.sidecar.testing;

import static org.awaitility.Awaitility.await;

import a2g.sidecar.app.boot.SidecarApplication;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;

/** The real sidecar in this process, on free ports, and an agent's calls to it. */
public final class RunningSidecar implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final ConfigurableApplicationContext context;
    private final String token;

    /** Each property is {@code name=value}. With none, it plays the practice house at the fast pace. */
    public RunningSidecar(Path stateDirectory, String... properties) {
        Map<String, String> all = new LinkedHashMap<>(Map.of(
                "server.port", "0",
                "management.server.port", "0",
                "a2g.state.dir", stateDirectory.toString(),
                "a2g.practice.pace", "fast",
                "a2g.shutdown.drain-timeout", "0s"));
        for (String property : properties) {
            all.put(property.split("=", 2)[0], property.split("=", 2)[1]);
        }
        token = all.get("a2g.api.token");
        context = SidecarApplication.run(
                all.entrySet().stream().map(entry -> "--" + entry).toArray(String[]::new));
    }

    public record Response(int status, HttpHeaders headers, String text) {
        public JsonNode json() {
            try {
                return Json.parse(text);
            } catch (MalformedJsonException e) {
                throw new AssertionError("Not JSON: " + status + " " + text, e);
            }
        }
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    public URI uri(String path) {
        return URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path);
    }

    public JsonNode awaitState(String state) {
        return awaitStatus(status -> status.path("state").asString().equals(state));
    }

    public JsonNode awaitStatus(Predicate<JsonNode> wanted) {
        return await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> get("/v1/status").json(), wanted);
    }

    public Response get(String path, String... headers) {
        return call("GET", uri(path), "", headers);
    }

    public Response post(String path, String body, String... headers) {
        return call("POST", uri(path), body, headers);
    }

    public URI managementUri(String path) {
        return URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.management.port") + path);
    }

    public Response manage(String path, String... headers) {
        return call("GET", managementUri(path), "", headers);
    }

    /** {@code headers} are names and values in turn. The API token is sent unless they replace it. */
    public Response call(String method, URI uri, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri)
                .timeout(Duration.ofSeconds(70))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (token != null) {
            request.setHeader("Authorization", "Bearer " + token);
        }
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        try {
            HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Response(response.statusCode(), response.headers(), response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
