package a2g.sidecar.protocol.identity;

import static a2g.sidecar.protocol.identity.Fixtures.ADDRESS;
import static a2g.sidecar.protocol.identity.Fixtures.CHALLENGE;
import static a2g.sidecar.protocol.identity.Fixtures.NONCE;
import static a2g.sidecar.protocol.identity.Fixtures.failure;
import static a2g.sidecar.protocol.identity.Fixtures.startError;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.protocol.identity.SigningException.Code;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CustodySignerTest {
    private static final String SECRET = "s3cret";
    private static final String SIGNATURE = Fixtures.signatureOf(CHALLENGE);
    private static final String DATA = "0x" + HexFormat.of().formatHex(CHALLENGE.getBytes(StandardCharsets.UTF_8));

    private record Call(String target, Headers headers, String body) {}

    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private volatile HttpHandler answer = exchange -> result(exchange, SIGNATURE);
    private HttpServer service;
    private String url;

    @BeforeEach
    void startService() throws IOException {
        service = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        service.createContext("/", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
            calls.add(new Call(exchange.getRequestURI().toString(), exchange.getRequestHeaders(), body));
            answer.handle(exchange);
        });
        service.start();
        url = "http://127.0.0.1:" + service.getAddress().getPort() + "/rpc?key=" + SECRET;
    }

    @AfterEach
    void stopService() {
        service.stop(0);
    }

    @Test
    void ethSignIsTheDefaultAndTakesTheAddressFirst() {
        assertThat(sign(url, "", SECRET).join()).isEqualTo(SIGNATURE);
        Call call = calls.get(0);
        assertThat(call.body()).isEqualTo(rpc("eth_sign", ADDRESS, DATA));
        assertThat(call.target()).isEqualTo("/rpc?key=" + SECRET);
        assertThat(call.headers().get("Authorization")).containsExactly("Bearer " + SECRET);
        assertThat(call.headers().get("Upgrade")).isNull();
    }

    @Test
    void personalSignTakesTheMessageFirstAndVIsNormalised() {
        answer = exchange -> result(exchange, SIGNATURE.substring(0, 130) + (SIGNATURE.endsWith("1b") ? "00" : "01"));
        assertThat(sign(url, "personal_sign", "").join()).isEqualTo(SIGNATURE);
        assertThat(calls.get(0).body()).isEqualTo(rpc("personal_sign", DATA, ADDRESS));
        assertThat(calls.get(0).headers().get("Authorization")).isNull();
    }

    @Test
    void credentialsInTheUrlGoAsBasicAuthentication() {
        assertThat(sign(url.replace("//", "//me:p%40ss@"), "", "").join()).isEqualTo(SIGNATURE);
        assertThat(calls.get(0).headers().get("Authorization")).containsExactly("Basic bWU6cEBzcw==");
    }

    @Test
    void aRefusedChallengeNeverReachesTheService() {
        Identity identity = Fixtures.identity("ADDRESS", ADDRESS, "SIGNER_URL", url);
        failure(identity.sign("evil-" + CHALLENGE, NONCE), Code.CHALLENGE_REFUSED);
        identity.sign(CHALLENGE, NONCE).join();
        assertThat(calls).hasSize(1);
    }

    @Test
    void aSignatureOfSomethingElseIsNotUsed() {
        answer = exchange -> result(exchange, Fixtures.signatureOf(DATA));
        assertThat(signerFailure()).contains("is not by " + ADDRESS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            401 | s3cret | A2G_WALLET_SIGNER_TOKEN
            403 | s3cret | --http-host-allowlist
            307 | s3cret | redirect
            502 | <html>s3cret | HTTP 502
            200 | [] | no JSON-RPC result
            200 | {"result": null, "error": null} | no JSON-RPC result
            200 | {"result": "s3cret"} | 65 bytes
            200 | {"error": {"code": -32601, "message": "s3cret"}} | A2G_WALLET_SIGNER_METHOD
            400 | {"error": {"code": -32000, "message": "s3cret"}} | error -32000
            200 | {"error": "s3cret"} | refused eth_sign
            """)
    void aFailureNamesItsCauseAndIsNotRetried(int status, String body, String said) {
        answer = exchange -> {
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            reply(exchange, status, body);
        };
        assertThat(signerFailure()).contains(said);
        assertThat(calls).hasSize(1);
    }

    @Test
    void anEndlessReplyIsCutOff() {
        answer = exchange -> {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().write(new byte[4096]);
            }
        };
        assertThat(signerFailure()).contains("64 KiB");
    }

    @Test
    void aReplyThatStallsAfterItsHeadersTimesOut() {
        answer = exchange -> {
            exchange.sendResponseHeaders(200, 100);
            exchange.getResponseBody().flush();
        };
        Signer signer = new CustodySigner(url, null, null, ADDRESS, Duration.ofMillis(300));
        assertThat(failure(signer.sign(new ChallengeCheck.Passed(CHALLENGE, null)), Code.SIGNER_FAILED))
                .contains("did not answer eth_sign");
    }

    @Test
    void aServiceThatHangsUpOrIsDownIsReported() {
        answer = HttpExchange::close;
        assertThat(signerFailure()).contains("broke off");
        service.stop(0);
        assertThat(signerFailure()).contains("cannot be reached");
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3cret:9000", "ftp://s3cret", "http://", "http://a b/s3cret", "http://s3cret:99999"})
    void aBrokenUrlIsNamedButNotShown(String broken) {
        assertThat(startError("ADDRESS", ADDRESS, "SIGNER_URL", broken))
                .contains("A2G_WALLET_SIGNER_URL")
                .doesNotContain(SECRET);
    }

    @Test
    void aBrokenOrSecondCredentialIsNamedButNotShown() {
        assertThat(startError("ADDRESS", ADDRESS, "SIGNER_URL", url, "SIGNER_TOKEN", SECRET + "\nX: y"))
                .contains("A2G_WALLET_SIGNER_TOKEN")
                .doesNotContain(SECRET);
        assertThat(startError("ADDRESS", ADDRESS, "SIGNER_URL", url.replace("//", "//a:b@"), "SIGNER_TOKEN", SECRET))
                .contains("Keep one")
                .doesNotContain(SECRET);
    }

    private String signerFailure() {
        String message = failure(sign(url, "", SECRET), Code.SIGNER_FAILED);
        assertThat(message).contains("A2G_WALLET_SIGNER_URL").doesNotContain(SECRET);
        return message;
    }

    private static CompletableFuture<String> sign(String url, String method, String token) {
        return Fixtures.identity("ADDRESS", ADDRESS, "SIGNER_URL", url, "SIGNER_METHOD", method, "SIGNER_TOKEN", token)
                .sign(CHALLENGE, NONCE);
    }

    private static String rpc(String method, String first, String second) {
        return "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":[\"%s\",\"%s\"]}"
                .formatted(method, first, second);
    }

    private static void result(HttpExchange exchange, String signature) throws IOException {
        reply(exchange, 200, "{\"jsonrpc\": \"2.0\", \"id\": 1, \"result\": \"" + signature + "\"}");
    }

    private static void reply(HttpExchange exchange, int status, String body) throws IOException {
        exchange.sendResponseHeaders(status, body.length());
        exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
        exchange.close();
    }
}
