package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.quoted;
import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import a2g.sidecar.protocol.identity.Identity;
import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.Printed;
import a2g.sidecar.testing.ScriptedServer;
import a2g.sidecar.testing.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Drops and restarts over a real socket and real files. The simulation tries the same rules in every order. */
class ResumeTest {
    private static final String DIVE = "{'action':'dive'}";

    @AutoClose
    private final Printed log = new Printed();

    @AutoClose
    private final Stage stage = new Stage().ready();

    private final KiteTable table = stage.seat();

    @Test
    void aMissedTurnKeepsOnlyItsRemainingTime() {
        stage.socket.take("balance_query");
        JsonNode seen = table.say("game_state_update", "{'payload':{}}");
        table.event("table_update");

        JsonNode reconnect = drop();
        table.report(
                table.request(900, KiteTable.TURN),
                table.request(1000, KiteTable.TURN).put("timestamp", System.currentTimeMillis() - 500_000));

        assertHas(
                reconnect,
                "{'sessionId':'%s','lastSeenMessageId':%s}",
                ScriptedServer.SESSION_ID,
                seen.get("messageId"));
        assertThat(table.event("decision").get("timeoutSeconds").doubleValue()).isBetween(260.0, 300.0);
    }

    @Test
    void anActionInDoubtIsSentAgainUnderItsOwnId() {
        stage.act(table.turn(), DIVE);
        JsonNode first = table.received("submit_action");

        drop();
        table.report();

        assertHas(
                table.received("submit_action"), "{'messageId':%s,'payload':%s}", first.get("messageId"), quoted(DIVE));
        stage.socket.send("error", "{'code':'DUPLICATE_MESSAGE','relatedMessageId':%s}", first.get("messageId"));
        table.result();
        assertThat(stage.events.names()).doesNotContain("action_failed", "server_error");
    }

    @Test
    void aMessageOfOverAMebibyteClosesTheSocketAndKeepsTheSeat() {
        table.say("game_state_update", "{'payload':{'sky':'%s'}}", "x".repeat(1 << 20));

        assertHas(stage.events.take("violation", ""), "{'code':'MESSAGE_TOO_LARGE'}");
        stage.socket.take("reconnect");
        table.report();
        table.assertServerGot();
    }

    @Test
    void aRestartTakesBackTheSeatAndItsDecisionDespiteATornRecord() throws IOException {
        JsonNode decision = table.turn();
        stage.crash();
        Files.writeString(resumeFile(), "{\"seat:meadow-1\":nu", StandardOpenOption.APPEND);
        stage.socket.on("reconnect", message -> table.report());

        stage.ready();

        assertHas(table.event("decision"), "{'decisionId':%s}", decision.get("decisionId"));
        assertThat(stage.act(decision, DIVE).status()).isEqualTo(202);
        table.assertServerGot(DIVE);
        assertThat(stage.server.calls("/api/auth/verify")).hasSize(1);
        assertThat(log.toString()).contains("torn record");
        assertThat(stage.sidecar.get("/v1/history?limit=50").json().findValuesAsString("type"))
                .contains("table_joined");
    }

    @Test
    void anUnreadableStateIsSetAside() throws IOException {
        stage.crash();
        Files.writeString(resumeFile(), "not a state\n");

        stage.ready();

        assertStartedAnew("cannot be used");
        assertThat(stage.state().resolve("resume.set-aside")).hasContent("not a state");
    }

    @Test
    void anotherWalletsStateIsNotUsed() throws IOException {
        stage.crash();

        stage.ready("a2g.wallet.private-key=" + Identity.randomKey());

        assertStartedAnew("another wallet");
    }

    @Test
    void onlyItsOwnerCanReadTheState() throws IOException {
        assumeTrue(resumeFile().getFileSystem().supportedFileAttributeViews().contains("posix"), "needs POSIX modes");

        assertThat(resumeFile()).content().contains(stage.server.token()).doesNotContain(Stage.KEY);
        stage.awaitBooks();
        try (Stream<Path> files = Files.walk(stage.state())) {
            // The first sidecar in a JVM also copies SQLite's library there, which is no secret.
            Path libraries = stage.state().resolve("lib");
            for (Path file :
                    files.filter(each -> !each.getParent().equals(libraries)).toList()) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .as("%s", file)
                        .endsWith("------");
            }
        }
    }

    private JsonNode drop() {
        stage.socket.cut();
        return stage.socket.take("reconnect");
    }

    private Path resumeFile() {
        return stage.state().resolve("resume.state");
    }

    private void assertStartedAnew(String why) {
        assertThat(log.toString()).contains("A2G_STATE_DIR", why);
        assertHas(stage.sidecar.get("/v1/tables").json(), "{'tables':[]}");
        assertThat(stage.socket.all("reconnect")).isEmpty();
        assertThat(stage.socket.all("authenticate"))
                .extracting(message -> text(message, "/token"))
                .containsExactly("token-of-sign-in-1", "token-of-sign-in-2");
    }
}
