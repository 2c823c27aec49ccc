package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.assertRefused;
import static a2g.sidecar.testing.Jsons.json;
import static a2g.sidecar.testing.Jsons.quoted;
import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import a2g.sidecar.protocol.identity.ChallengePolicy;
import a2g.sidecar.protocol.identity.Identity;
import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.RunningSidecar;
import a2g.sidecar.testing.ScriptedServer;
import a2g.sidecar.testing.ScriptedServer.Scripted;
import a2g.sidecar.testing.Stage;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Signing in, the handshake, and what ends or spares a session. */
class ConnectionTest {
    @AutoClose
    private final Stage stage = new Stage();

    @Test
    void signsInAndAuthenticatesAfterHello() {
        stage.socket.authenticated = "{'balance':12.50,'permissions':{'mood':'calm'}}";

        JsonNode status = stage.launch().awaitState("READY");

        assertThat(stage.server.calls("/api/auth/challenge")).singleElement().satisfies(call -> {
            assertThat(call.target()).endsWith("?address=" + Stage.ADDRESS);
            assertThat(call.authorization()).isNull();
        });
        JsonNode proof = json(stage.server.calls("/api/auth/verify").get(0).body());
        assertHas(proof, "{'address':'%s','nonce':'windward42'}", Stage.ADDRESS);
        assertThat(text(proof, "/signature")).matches("0x[0-9a-f]{128}1[bc]");
        assertHas(
                stage.socket.take("authenticate"),
                "{'token':'%s','protocolVersion':'1.0','sequence':1}",
                stage.server.token());
        assertHas(
                status,
                "{'practice':false,'walletAddress':'%s','balance':12.50,'permissions':{'mood':'calm'},"
                        + "'supportedGames':['kite-duel'],'lastError':null}",
                Stage.ADDRESS);
        assertThat(stage.sidecar.manage("/actuator/health/readiness").status()).isEqualTo(200);
    }

    @Test
    void anotherSitesChallengeIsNotSigned() {
        stage.server.always("/api/auth/challenge", ScriptedServer.challenge("bank.example", Stage.ADDRESS));

        stage.launch();

        assertHas(stage.awaitError(), "{'code':'CHALLENGE_REFUSED'}");
        assertThat(stage.server.calls("/api/auth/verify")).isEmpty();
        assertThat(stage.sidecar.manage("/actuator/health/liveness").status()).isEqualTo(200);
        assertThat(stage.sidecar.manage("/actuator/health/readiness").status()).isEqualTo(503);
        assertRefused(stage.table().join(""), 503, "NOT_CONNECTED");
    }

    @Test
    void anUnlinkedAccountIsFatal() {
        stage.server.always("/api/auth/verify", new Scripted(403, quoted("{'error':{'code':'ACCOUNT_NOT_LINKED'}}")));

        assertHas(stage.launch().awaitState("FAILED").get("lastError"), "{'code':'ACCOUNT_NOT_LINKED'}");
    }

    @Test
    void extendsAheadOfExpiryWithNoWarning() {
        stage.socket.on(
                "authenticate",
                message -> stage.socket.send(
                        "authenticated", "{'expiresAt':%d}", Instant.now().getEpochSecond() + 2));
        long tomorrow = Instant.now().plus(Duration.ofDays(1)).toEpochMilli();
        stage.socket.on(
                "session_extend", message -> stage.socket.send("session_extended", "{'expiresAt':%d}", tomorrow));

        stage.ready().socket.take("session_extend");

        await().untilAsserted(() -> assertThat(
                        stage.sidecar.manage("/actuator/prometheus").text())
                .containsPattern("a2g_session_time_left_seconds 8\\d{4}\\."));
    }

    @Test
    void oneTableAtATimeWhereTheServerSaysSo() {
        stage.socket.hello = "{'protocolVersion':'1.3','capabilities':{'multiTable':false}}";
        KiteTable first = stage.ready().seat();
        KiteTable second = stage.table();

        assertRefused(second.join(""), 409, "MULTI_TABLE_UNSUPPORTED");
        assertThat(stage.server.calls(second.room("join"))).isEmpty();

        first.leave();
        second.sit();
    }

    @Test
    void a401GetsANewTokenAndKeepsTheSeats() {
        KiteTable table = stage.ready().seat();
        JsonNode decision = table.turn();
        stage.server.next("/api/wallet/balance", Scripted.error(401, "AUTH_EXPIRED"), Scripted.ok("{'balance':7}"));

        assertHas(stage.sidecar.get("/v1/wallet/balance").json(), "{'balance':7}");

        assertThat(stage.server.calls("/api/wallet/balance"))
                .extracting(ScriptedServer.Request::authorization)
                .containsExactly("Bearer token-of-sign-in-1", "Bearer token-of-sign-in-2");
        assertThat(stage.act(decision, "{'action':'dive'}").status()).isEqualTo(202);
        table.assertServerGot("{'action':'dive'}");
        assertThat(stage.socket.all("authenticate")).hasSize(1);
    }

    @Test
    void anExpiredSessionLosesItsSeatsAndSignsInAgain() {
        KiteTable table = stage.ready().seat();
        table.turn();
        stage.socket.take("authenticate");

        stage.socket.send("error", "{'code':'AUTH_EXPIRED','message':'Too old.'}");

        assertHas(table.event("decision_closed"), "{'reason':'cancelled'}");
        assertHas(table.event("table_left"), "{'reason':'session_lost'}");
        assertHas(stage.socket.take("authenticate"), "{'token':'token-of-sign-in-2'}");
    }

    @Test
    void aPersonSignsThroughTheApi() throws Exception {
        Path file = Files.writeString(stage.directory.resolve("address"), Stage.ADDRESS + "\n");
        RunningSidecar sidecar = stage.launch("a2g.wallet.private-key=", "a2g.wallet.address-file=" + file);
        sidecar.awaitState("AWAITING_SIGNATURE");
        JsonNode challenge = sidecar.get("/v1/auth/challenge").json();
        assertHas(challenge, "{'address':'%s'}", Stage.ADDRESS);
        assertThat(Instant.parse(text(challenge, "/expiresAt"))).isAfter(Instant.now());
        Identity wallet = Identity.ofKey(
                Stage.KEY, new ChallengePolicy(URI.create(stage.server.url()), null, false), Clock.systemUTC());
        String message = text(challenge, "/message");
        String ofOtherText =
                wallet.sign(message.replace("Fly", "Buy"), "windward42").get();
        String signature = wallet.sign(message, "windward42").get();

        assertRefused(sidecar.post("/v1/auth/signature", "{}"), 400, "MALFORMED_REQUEST");
        assertRefused(
                sidecar.post("/v1/auth/signature", quoted("{'signature':'%s'}", ofOtherText)),
                422,
                "INVALID_SIGNATURE");
        assertThat(sidecar.post("/v1/auth/signature", quoted("{'signature':'%s'}", signature))
                        .status())
                .isEqualTo(202);

        sidecar.awaitState("READY");
        assertThat(stage.server.calls("/api/auth/verify"))
                .singleElement()
                .satisfies(call -> assertThat(call.body()).contains(signature));
        assertRefused(sidecar.get("/v1/auth/challenge"), 409, "NO_CHALLENGE");
    }
}
