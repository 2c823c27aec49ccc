package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.assertRefused;
import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.testing.Jsons;
import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.Printed;
import a2g.sidecar.testing.RunningSidecar.Response;
import a2g.sidecar.testing.ScriptedServer;
import a2g.sidecar.testing.ScriptedServer.Scripted;
import a2g.sidecar.testing.Stage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers that differ from the practice house within the published text. */
class OtherServersTest {

    @AutoClose
    private final Stage stage = new Stage();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "3600 | Mon, 01 Jan 2001 00:00:00 GMT",
                "Mon, 01 Jan 2001 01:00:00 GMT | Mon, 01 Jan 2001 00:00:00 GMT"
            })
    void aLongRetryAfterIsKeptAndPassedOn(String retryAfter, String date) {
        stage.server.always("/api/lobby", new Scripted(429, "{}", "Retry-After", retryAfter, "Date", date));
        stage.ready();

        for (int call = 0; call < 2; call++) {
            Response refusal = stage.sidecar.get("/v1/lobby");
            assertRefused(refusal, 429, "RATE_LIMITED");
            assertThat(refusal.headers().firstValueAsLong("Retry-After").orElseThrow())
                    .isBetween(3000L, 3600L);
        }
        assertThat(stage.server.calls("/api/lobby")).hasSize(1);
        assertThat(stage.sidecar.get("/v1/games").status()).isEqualTo(200);
    }

    @Test
    void aGzippedReplyIsReadWithinTheSameBound() throws IOException {
        stage.server.next("/api/wallet/config", gzip("{\"unit\":\"kite\"}", 0), gzip("{}", 200));
        stage.ready();

        assertHas(stage.sidecar.get("/v1/wallet/config").json(), "{'unit':'kite'}");
        assertThat(text(assertRefused(stage.sidecar.get("/v1/wallet/config"), 502, "UPSTREAM_ERROR"), "/detail"))
                .contains("too large");
    }

    @Test
    void aNewerSpecIsUsedFromTheNextJoin() {
        stage.ready().seat();
        stage.server.publish(
                ScriptedServer.GAME,
                "9.0",
                ScriptedServer.spec()
                        .replaceFirst("(?m)^version:.*", "version: 9.0.0")
                        .replaceFirst("(defaultTimeoutAction:).*", "$1 check"));

        assertHas(stage.seat().turn(), "{'defaultAction':'check'}");
    }

    @Test
    void winnersMayStandAtTheTopLevelAndTheBalanceBeCalledAvailable() {
        stage.socket.on(
                "balance_query", message -> stage.socket.send("balance_response", "{'available':7,'locked':3}"));
        KiteTable table = stage.ready().seat();

        table.say("round_result", KiteTable.RESULT);

        assertHas(table.event("round_result").get("payload"), KiteTable.RESULT);
        assertHas(stage.sidecar.awaitStatus(status -> status.path("balance").asInt(0) != 1000), "{'balance':7}");
    }

    @Test
    void theWireLogOfAWholeGameHasNoSecret() {
        stage.socket.authenticated =
                "{'balance':1,'sessionId':'a-second-session-id','resumeUrl':'/a-second-session-id'}";
        try (Printed printed = new Printed()) {
            KiteTable table = stage.ready("logging.level.wire=DEBUG").seat();
            String signature = text(
                    Jsons.parse(stage.server.calls("/api/auth/verify").get(0).body()), "/signature");
            table.say("game_state_update", "{'payload':{'echo':'%s %s'}}", stage.server.token(), signature);
            stage.socket.sendText("not JSON " + stage.server.token());
            stage.act(table.turn(), "{'action':'dive'}");
            table.result();
            stage.socket.on("reconnect", message -> table.report());
            stage.socket.cut();
            stage.socket.take("reconnect");
            table.leave();
            stage.stop();

            assertThat(printed.toString())
                    .contains(
                            "POST /api/auth/verify",
                            "\"authenticate\"",
                            "\"submit_action\"",
                            "\"round_result\"",
                            "\"reconnect\"",
                            "minBuyin")
                    .doesNotContain(
                            stage.server.token(),
                            ScriptedServer.SESSION_ID,
                            "a-second-session-id",
                            signature.substring(2),
                            Stage.KEY);
        }
    }

    private static Scripted gzip(String json, int megabytesOfSpace) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(json.getBytes(StandardCharsets.UTF_8));
            byte[] space = " ".repeat(1 << 20).getBytes(StandardCharsets.UTF_8);
            for (int i = 0; i < megabytesOfSpace; i++) {
                out.write(space);
            }
        }
        return new Scripted(200, packed.toString(StandardCharsets.ISO_8859_1), "Content-Encoding", "gzip");
    }
}
