package a2g.sidecar.boot;

import a2g.sidecar.json.Json;
import a2g.sidecar.json.MalformedJsonException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** Plays some practice rounds and exits: the training run for the JVM's ahead-of-time cache. */
public final class WarmUp {
    private static final int DECISIONS = 3000;
    private static final int TIMEOUT_MILLIS = 30_000;

    private final String api;

    private WarmUp(String api) {
        this.api = api;
    }

    public static void run() throws IOException, MalformedJsonException {
        Path state = Files.createTempDirectory("a2g-warm-up");
        try (ConfigurableApplicationContext context = SidecarApplication.run(
                "--a2g.server.url=",
                "--a2g.api.token=",
                "--a2g.practice.pace=fast",
                "--a2g.state.dir=" + state,
                "--a2g.shutdown.drain-timeout=0s",
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--management.server.address=127.0.0.1",
                "--management.server.port=0")) {
            new WarmUp("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port")).play();
            WarmUp management =
                    new WarmUp("http://127.0.0.1:" + context.getEnvironment().getProperty("local.management.port"));
            management.read("/actuator/health/liveness", null);
            management.read("/actuator/prometheus", null);
        } finally {
            FileSystemUtils.deleteRecursively(state);
        }
    }

    private void play() throws IOException, MalformedJsonException {
        try (BufferedReader events =
                new BufferedReader(new InputStreamReader(open("/v1/events", null), StandardCharsets.US_ASCII))) {
            JsonNode status = next(events, "status");
            while (!status.path("state").asString().equals("READY")) {
                status = next(events, "status");
            }
            read("/v1/status", null);
            for (JsonNode table : Json.parse(read("/v1/lobby", null)).path("tables")) {
                JsonNode buyIn = Json.object().set("buyIn", table.path("minBuyin"));
                read("/v1/tables/" + table.path("tableId").asString() + "/join", buyIn);
            }
            for (int i = 0; i < DECISIONS; i++) {
                answer(next(events, "decision"));
            }
        }
    }

    /** The default where it is offered, else the least bet that needs no further choice. */
    private void answer(JsonNode decision) throws IOException {
        String path = "/v1/decisions/" + decision.path("decisionId").asString();
        for (JsonNode offer : decision.path("availableActions")) {
            if (offer.path("type").equals(decision.path("defaultAction"))) {
                read(path + "/action", Json.object().set("action", offer.path("type")));
                return;
            }
            if (offer.has("minBet") && !offer.has("betTypes")) {
                read(
                        path + "/action",
                        Json.object().set("action", offer.path("type")).set("amount", offer.path("minBet")));
                return;
            }
        }
        read(path + "/pass", Json.object());
    }

    private static JsonNode next(BufferedReader events, String name) throws IOException, MalformedJsonException {
        for (String line = events.readLine(); line != null; line = events.readLine()) {
            if (line.equals("event: " + name)) {
                return Json.parse(events.readLine().substring("data: ".length()));
            }
        }
        throw new IOException("The event stream ended");
    }

    private byte[] read(String path, @Nullable JsonNode body) throws IOException {
        try (InputStream reply = open(path, body)) {
            return reply.readAllBytes();
        }
    }

    private InputStream open(String path, @Nullable JsonNode body) throws IOException {
        HttpURLConnection call =
                (HttpURLConnection) URI.create(api + path).toURL().openConnection(Proxy.NO_PROXY);
        call.setReadTimeout(TIMEOUT_MILLIS);
        if (body != null) {
            call.setDoOutput(true);
            call.getOutputStream().write(Json.bytes(body));
        }
        return call.getInputStream();
    }
}
