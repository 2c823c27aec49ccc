package a2g.sidecar.app.boot;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Plays some practice rounds and exits: the training run for the JVM's ahead-of-time cache. */
public final class WarmUp {
    /** Enough to load the classes that play needs. The cache keeps no profiles, so more would add nothing. */
    private static final int DECISIONS = 400;

    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final WebClient client;

    private WarmUp(ConfigurableApplicationContext context, String portProperty) {
        client = WebClient.create("http://127.0.0.1:" + context.getEnvironment().getProperty(portProperty));
    }

    public static void run() throws IOException, MalformedJsonException {
        Path state = Files.createTempDirectory("a2g-warm-up");
        try (ConfigurableApplicationContext context = SidecarApplication.run(
                "--a2g.server.url=",
                "--a2g.api.token=",
                "--a2g.api.token-file=",
                "--a2g.control.file=",
                "--a2g.notify.url=",
                "--a2g.notify.url-file=",
                "--a2g.practice.pace=fast",
                "--a2g.state.dir=" + state,
                "--a2g.shutdown.drain-timeout=0s",
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--management.server.address=127.0.0.1",
                "--management.server.port=0")) {
            new WarmUp(context, "local.server.port").play();
            WarmUp management = new WarmUp(context, "local.management.port");
            List.of("health/liveness", "prometheus").forEach(name -> management.call("/actuator/" + name, null));
        } finally {
            FileSystemUtils.deleteRecursively(state);
        }
    }

    private void play() throws MalformedJsonException {
        Flux<String> events = client.get()
                .uri("/v1/events")
                .retrieve()
                .bodyToFlux(String.class)
                .timeout(TIMEOUT);
        events.filter(data -> data.contains("\"READY\"")).blockFirst();
        for (JsonNode table : Json.parse(call("/v1/lobby", null)).path("tables")) {
            call(
                    "/v1/tables/" + table.path("tableId").asString() + "/join",
                    Json.object().set("buyIn", table.path("minBuyin")));
        }
        for (String data : events.filter(data -> data.contains("\"deadline\""))
                .take(DECISIONS)
                .toIterable()) {
            answer(Json.parse(data));
        }
        List.of("/v1/rounds", "/v1/report").forEach(path -> call(path, null));
    }

    /** The default where it is offered, else the least bet that needs no further choice. */
    private void answer(JsonNode decision) {
        String path = "/v1/decisions/" + decision.path("decisionId").asString();
        for (JsonNode offer : decision.path("availableActions")) {
            ObjectNode action = Json.object().set("action", offer.path("type"));
            boolean isPlainBet = offer.has("minBet") && !offer.has("betTypes");
            if (isPlainBet || offer.path("type").equals(decision.path("defaultAction"))) {
                call(path + "/action", isPlainBet ? action.set("amount", offer.path("minBet")) : action);
                return;
            }
        }
        call(path + "/pass", Json.object());
    }

    private String call(String path, @Nullable JsonNode body) {
        var request =
                body == null ? client.get().uri(path) : client.post().uri(path).bodyValue(Json.bytes(body));
        return String.valueOf(request.retrieve().bodyToMono(String.class).block(TIMEOUT));
    }
}
