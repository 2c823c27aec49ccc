package a2g.sidecar.api.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import a2g.sidecar.testing.RunningSidecar;
import a2g.sidecar.testing.RunningSidecar.Response;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManagementPortTest {
    private static RunningSidecar sidecar;

    @BeforeAll
    static void start(@TempDir Path directory) {
        sidecar = new RunningSidecar(
                directory,
                "a2g.api.token=the-agents-token",
                "management.metrics.tags.team=blue",
                "management.endpoints.web.exposure.include=*");
        sidecar.awaitState("READY");
    }

    @AfterAll
    static void stop() {
        sidecar.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"health", "health/liveness", "health/readiness"})
    void aProbeNeedsNoTokenAndMayNameAnyHost(String probe) throws IOException {
        assertThat(send(sidecar.managementUri("/").getPort(), "GET /actuator/" + probe))
                .startsWith("HTTP/1.1 200")
                .containsIgnoringCase("Content-Type: application/json")
                .contains("\"status\":\"UP\"");
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /v1/status",
        "POST, /v1/pause",
        "POST, /mcp",
        "GET, /console/main.js",
        "GET, /actuator",
        "GET, /actuator/env",
        "GET, /actuator/loggers",
        "GET, /actuator/heapdump",
        "POST, /actuator/health",
        "GET, /actuator/../v1/status"
    })
    void nothingElseIsServedEvenWithTheToken(String method, String path) {
        Response response = sidecar.call(method, sidecar.managementUri(path), "");

        assertThat(response.status()).isEqualTo(404);
        assertThat(response.json().path("code").asString()).isEqualTo("NOT_FOUND");
    }

    @Test
    void theApiPortHasNoActuator() {
        assertThat(sidecar.get("/actuator/health").status()).isEqualTo(404);
    }

    @Test
    void aScrapeIsCurrentAndIsTextWhateverItAccepts() {
        for (String change : List.of("pause", "resume")) {
            sidecar.post("/v1/" + change, "");

            assertThat(sidecar.manage("/actuator/prometheus", "Accept", "application/vnd.google.protobuf")
                            .text())
                    .contains("a2g_stopped{by=\"pause\",team=\"blue\"} " + (change.equals("pause") ? 1 : 0));
        }
    }

    @Test
    void noLabelHoldsACallersText() throws IOException {
        for (String request : List.of("GET /v1/stray", "STRAY /v1/status", "GET /actuator/health/stray")) {
            send(sidecar.uri("/").getPort(), request);
            send(sidecar.managementUri("/").getPort(), request);
        }
        sidecar.get("/v1/decisions/stray");

        await().untilAsserted(
                        () -> assertThat(sidecar.manage("/actuator/prometheus").text())
                                .contains("uri=\"/v1/decisions/{decisionId}\"")
                                .doesNotContainIgnoringCase("stray"));
    }

    private static String send(int port, String request) throws IOException {
        try (Socket socket = new Socket("127.0.0.1", port)) {
            String head = request + " HTTP/1.1\r\nHost: pod.example\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(head.getBytes(StandardCharsets.US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
