package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.Printed;
import a2g.sidecar.testing.RunningSidecar.Response;
import a2g.sidecar.testing.Stage;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Who may call the API. */
class AccessTest {
    private static final String TOKEN = "the-agents-token";
    private static final String OWNER = "the-owners-token";
    private static final String[] TOKENS = {"a2g.api.token=" + TOKEN, "a2g.owner.token=" + OWNER};
    private static final String HERE = "Host: localhost:1";

    @AutoClose
    private static final Stage OPEN = new Stage().ready();

    @AutoClose
    private static final Stage LOCKED = new Stage().ready(TOKENS);

    @ParameterizedTest
    @CsvSource({
        "GET /v1/status, 200",
        "GET /v1/events, 200",
        "GET /v1/events?tableId=a, 200",
        "GET /%761/status, 200",
        "GET /v1/history, 200",
        "POST /v1/decisions/none/action, 400",
        "POST /v1/decisions/none/action?x=1, 400",
        "POST /mcp, 400",
        "GET /v1/tables/, 200",
        "GET /v1/events/?tableId=a, 200",
        "POST /v1/decisions/none/action/, 400",
        "POST /mcp/, 400",
        "PUT /v1/status/, 405",
        "PUT /v1/status, 405",
        "GET /v1/nothing, 404"
    })
    void everyRoutePassesTheFilter(String request, int admitted) throws IOException {
        String bearer = "Authorization: Bearer " + TOKEN;

        assertThat(status(OPEN, request, HERE)).isEqualTo(admitted);
        assertThat(status(OPEN, request, "Host: [::1]:1", "Origin: http://[::1]:1"))
                .isEqualTo(admitted);
        for (String origin : List.of("https://site.example", "null", "http://localhost:2")) {
            assertThat(status(OPEN, request, HERE, "Origin: " + origin))
                    .as(origin)
                    .isEqualTo(403);
            assertThat(status(LOCKED, request, HERE, bearer, "Origin: " + origin))
                    .as(origin)
                    .isEqualTo(403);
        }
        for (String host : List.of("site.example", "127.0.0.1.site.example:1", "localhost.site.example")) {
            assertThat(status(OPEN, request, "Host: " + host)).as(host).isEqualTo(403);
            assertThat(status(LOCKED, request, "Host: " + host, bearer))
                    .as(host)
                    .isEqualTo(admitted);
        }
        assertThat(status(LOCKED, request, HERE)).isEqualTo(401);
        for (String wrong : List.of("Bearer", "Bearer " + TOKEN + "x", "Bearer the-agents", "Basic " + TOKEN, TOKEN)) {
            assertThat(status(LOCKED, request, HERE, "Authorization: " + wrong))
                    .as(wrong)
                    .isEqualTo(401);
        }
        assertThat(status(LOCKED, request, HERE, "Authorization: bearer " + OWNER))
                .isEqualTo(admitted);
    }

    @Test
    void onlyTheConsolesFilesNeedNoToken() throws IOException {
        assertThat(status(LOCKED, "GET /", HERE)).isEqualTo(200);
        assertThat(status(LOCKED, "GET /console/main.js", HERE)).isEqualTo(200);
        assertThat(status(LOCKED, "GET /console/styles/base.css", HERE)).isEqualTo(200);
        assertThat(status(LOCKED, "GET /console/%2e%2e/openapi.json", HERE)).isEqualTo(404);
        assertThat(status(LOCKED, "GET /console/absent.js", HERE)).isEqualTo(404);
        assertThat(status(LOCKED, "GET /console/../v1/status", HERE)).isEqualTo(404);
        assertThat(status(LOCKED, "POST /", HERE)).isEqualTo(401);
        assertThat(status(LOCKED, "GET /v1/openapi.json", HERE)).isEqualTo(401);
    }

    @Test
    void aWrongMethodIsToldTheRightOnes() {
        Response refusal = OPEN.sidecar.get("/v1/drain");

        assertRefused(refusal, 405, "METHOD_NOT_ALLOWED");
        assertThat(refusal.headers().firstValue("Allow")).contains("POST, DELETE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/x-www-form-urlencoded", "multipart/form-data", "text/plain", "no type"})
    void aMistypedRouteIsNotFoundWhateverTheBodyAndTheMethod(String type) {
        try (Printed printed = new Printed()) {
            for (String method : List.of("POST", "GET", "PATCH", "OPTIONS", "BREW")) {
                for (URI uri : List.of(OPEN.sidecar.uri("/v1/tables/t/joinn"), OPEN.sidecar.managementUri("/x"))) {
                    assertRefused(OPEN.sidecar.call(method, uri, "a=%zz", "Content-Type", type), 404, "NOT_FOUND");
                }
            }
            assertRefused(OPEN.sidecar.post("/v1/status", "a=1", "Content-Type", type), 405, "METHOD_NOT_ALLOWED");
            assertThat(printed.toString()).doesNotContain("\tat ");
        }
    }

    @Test
    void aSlashAtTheEndChangesNeitherAnIdNorTheQuery() {
        assertThat(OPEN.sidecar.get("/v1/tables/a%2Fb%20%25/").text()).contains("'a/b %'");
        assertThat(OPEN.sidecar.get("/v1/rounds/?a%26%25=1").text()).contains("'a&%'");
        assertThat(OPEN.sidecar.manage("/actuator/health/liveness/").status()).isEqualTo(200);
    }

    @Test
    void anActionThatIsTurnedAwayIsNotSent() {
        KiteTable table = LOCKED.seat();
        JsonNode decision = table.turn();

        Response refusal = LOCKED.act(decision, "{'action':'dive'}", "Authorization", "Bearer guess");
        assertRefused(refusal, 401, "UNAUTHORIZED");
        assertRefused(
                LOCKED.act(decision, "{'action':'dive'}", "Origin", "https://site.example"), 403, "FORBIDDEN_ORIGIN");

        assertThat(refusal.headers().firstValue("WWW-Authenticate")).contains("Bearer");
        table.assertServerGot();
    }

    @Test
    void theManagementPortShowsOnlyHealthAndMetrics() {
        KiteTable table = LOCKED.seat();
        table.turn();

        assertThat(LOCKED.sidecar.manage("/actuator/prometheus").text())
                .contains("a2g_connection_ready 1")
                .doesNotContain(table.id());
        for (String path : List.of("/v1/decisions", "/actuator/env", "/actuator/heapdump", "/mcp", "/")) {
            assertRefused(LOCKED.sidecar.manage(path), 404, "NOT_FOUND");
        }
    }

    @Test
    void aPauseSurvivesARestartAndOnlyTheOwnerLiftsIt() throws IOException {
        try (Stage stage = new Stage().ready(TOKENS)) {
            KiteTable table = stage.seat();
            JsonNode decision = table.turn();
            assertHas(stage.sidecar.post("/v1/pause", "").json(), "{'paused':true}");
            stage.crash();
            stage.socket.on("reconnect", message -> table.report());
            stage.ready(TOKENS);
            table.event("decision");

            assertRefused(stage.sidecar.post("/v1/resume", ""), 403, "OWNER_ONLY");
            assertRefused(stage.table().join(""), 403, "PAUSED");
            assertRefused(stage.act(decision, "{'action':'dive'}"), 403, "PAUSED");
            assertThat(stage.act(decision, "{'action':'land'}").status()).isEqualTo(202);

            assertHas(
                    stage.sidecar
                            .post("/v1/resume", "", "Authorization", "Bearer " + OWNER)
                            .json(),
                    "{'paused':false}");
            table.assertServerGot("{'action':'land'}");
        }
    }

    /** By hand, since the JDK's client will not send another Host. */
    private static int status(Stage stage, String request, String... headers) throws IOException {
        try (Socket socket = new Socket("127.0.0.1", stage.sidecar.uri("/").getPort())) {
            socket.setSoTimeout(30_000);
            String head =
                    "%s HTTP/1.1\r\n%s\r\nContent-Length: 0\r\n\r\n".formatted(request, String.join("\r\n", headers));
            socket.getOutputStream().write(head.getBytes(StandardCharsets.US_ASCII));
            return Integer.parseInt(
                    new String(socket.getInputStream().readNBytes(12), StandardCharsets.US_ASCII).substring(9));
        }
    }
}
