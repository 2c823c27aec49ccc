package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.testing.Printed;
import a2g.sidecar.testing.RunningSidecar.Response;
import a2g.sidecar.testing.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The token that the sidecar makes for an owner who has set none. */
class OwnerTokenTest {
    @AutoClose
    private final Stage stage = new Stage();

    private final Path file = stage.state().resolve("owner.token");

    @Test
    void itIsMadeOnceAndKeptPrivateAndOnlyItLiftsAPause() throws IOException {
        try (Printed printed = new Printed()) {
            assertHas(stage.ready().sidecar.post("/v1/pause", "").json(), "{'paused':true}");
            String token = Files.readString(file).strip();
            stage.ready();

            Response refusal = stage.sidecar.post("/v1/resume", "");
            assertRefused(refusal, 403, "OWNER_ONLY");
            assertThat(refusal.text()).contains("owner.token");
            assertHas(resume(token).json(), "{'paused':false}");
            assertHas(
                    stage.sidecar
                            .get("/v1/access", "Authorization", "Bearer " + token)
                            .json(),
                    "{'admittedBy':'none','hasOwnerToken':true}");
            assertThat(token).hasSize(64);
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
            assertThat(printed.toString()).contains(file.toString()).doesNotContain(token);

            stage.ready("a2g.owner.token=the-owners-own");
            assertRefused(resume(token), 403, "OWNER_ONLY");
        }
    }

    @Test
    void aThrowawayKeyGetsNone() {
        stage.launch("a2g.wallet.private-key=", "a2g.wallet.throwaway=true").post("/v1/pause", "");

        assertHas(stage.sidecar.post("/v1/resume", "").json(), "{'paused':false}");
        assertThat(file).doesNotExist();
        assertHas(stage.sidecar.get("/v1/access").json(), "{'hasOwnerToken':false}");
    }

    @Test
    void aCallFromTheConsoleIsRecordedAsSuchAndGainsNoRight() {
        String origin = "http://" + stage.ready().sidecar.uri("/").getAuthority();
        stage.sidecar.post("/v1/pause", "");

        assertRefused(stage.sidecar.post("/v1/resume", "", "Origin", origin), 403, "OWNER_ONLY");

        JsonNode entries = stage.sidecar.get("/v1/history?type=control").json().get("entries");
        assertHas(entries.get(0), "{'change':'resume','by':'agent','via':'console','accepted':false}");
        assertThat(entries.get(1).has("via")).isFalse();
    }

    private Response resume(String token) {
        return stage.sidecar.post("/v1/resume", "", "Authorization", "Bearer " + token);
    }
}
