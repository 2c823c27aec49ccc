package a2g.sidecar.protocol.identity;

import static a2g.sidecar.protocol.identity.SignerChoice.ADDRESS;
import static a2g.sidecar.protocol.identity.SignerChoice.SIGNER_METHOD;
import static a2g.sidecar.protocol.identity.SignerChoice.SIGNER_TOKEN;
import static a2g.sidecar.protocol.identity.SignerChoice.SIGNER_URL;

import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.net.Bodies;
import io.netty.buffer.Unpooled;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Asks a JSON-RPC service for each signature. Agents can read our errors, and a message from the service or the
 * HTTP client may contain the URL or the token, so only numeric codes are passed on.
 */
final class CustodySigner implements Signer {
    static final Duration TIMEOUT = Duration.ofSeconds(30);
    static final int MAX_REPLY_BYTES = 64 * 1024;

    private static final String ETH_SIGN = "eth_sign";
    private static final String PERSONAL_SIGN = "personal_sign";
    private static final int METHOD_NOT_FOUND = -32_601;
    private static final int MAX_PORT = 65_535;

    private final URI url;
    private final @Nullable String authorization;
    private final String method;
    private final String address;
    private final Duration timeout;
    private final HttpClient http;

    CustodySigner(String url, @Nullable String token, @Nullable String method, String address, Duration timeout) {
        this.url = parseUrl(url);
        this.authorization = authorization(this.url.getUserInfo(), token);
        this.method = method == null ? ETH_SIGN : method.toLowerCase(Locale.ROOT);
        this.address = address;
        this.timeout = timeout;
        if (!this.method.equals(ETH_SIGN) && !this.method.equals(PERSONAL_SIGN)) {
            throw new SettingException(SIGNER_METHOD + " must be " + ETH_SIGN + " or " + PERSONAL_SIGN + ".");
        }
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .build();
    }

    @Override
    public String address() {
        return address;
    }

    @Override
    public CompletableFuture<String> sign(ChallengeCheck.Passed challenge) {
        byte[] message = challenge.bytes();
        return Mono.fromFuture(() -> http.sendAsync(request(message), HttpResponse.BodyHandlers.ofPublisher()))
                .zipWhen(CustodySigner::body)
                // A request's own timeout ends with the headers; this one covers the body too.
                .timeout(timeout)
                .onErrorMap(this::unanswered)
                .flatMap(reply ->
                        Mono.fromCallable(() -> verified(result(reply.getT1().statusCode(), reply.getT2()), message)))
                .toFuture();
    }

    private HttpRequest request(byte[] message) {
        String data = "0x" + HexFormat.of().formatHex(message);
        ObjectNode call = Json.object().put("jsonrpc", "2.0").put("id", 1).put("method", method);
        if (method.equals(ETH_SIGN)) {
            call.putArray("params").add(address).add(data);
        } else {
            call.putArray("params").add(data).add(address);
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(call)));
        return (authorization == null ? request : request.header("Authorization", authorization)).build();
    }

    private static Mono<byte[]> body(HttpResponse<Flow.Publisher<List<ByteBuffer>>> reply) {
        Flux<ByteBuffer> parts =
                JdkFlowAdapter.flowPublisherToFlux(reply.body()).concatMapIterable(list -> list);
        return Bodies.read(parts.map(Unpooled::wrappedBuffer), MAX_REPLY_BYTES);
    }

    private String result(int status, byte[] reply) throws SigningException {
        if (reply.length > MAX_REPLY_BYTES) {
            throw failed("answered with more than " + MAX_REPLY_BYTES / 1024 + " KiB.");
        }
        if (status == 401) {
            throw failed("answered HTTP 401. Check " + SIGNER_TOKEN + ".");
        }
        if (status == 403) {
            throw failed(
                    "answered HTTP 403. For Web3Signer, add the URL's host to its --http-host-allowlist. Else check "
                            + SIGNER_TOKEN + ".");
        }
        if (status / 100 == 3) {
            throw failed("answered with a redirect (HTTP " + status + "), which is not followed. Set the final URL.");
        }
        JsonNode body = jsonOrEmpty(reply);
        if (body.hasNonNull("error")) {
            int code = body.path("error").path("code").asInt(0);
            String cure = code == METHOD_NOT_FOUND
                    ? "Set " + SIGNER_METHOD + " to a method that it has."
                    : "Check its log, and that it holds the key of " + ADDRESS + ".";
            throw failed("refused " + method + " (HTTP " + status + ", JSON-RPC error " + code + "). " + cure);
        }
        String result = Json.string(body.get("result"));
        if (status / 100 != 2 || result == null) {
            throw failed("answered HTTP " + status + " with no JSON-RPC result. Check that it is a JSON-RPC endpoint.");
        }
        return result;
    }

    private String verified(String signature, byte[] message) throws SigningException {
        try {
            return Eip191.verify(message, signature, address);
        } catch (SigningException e) {
            throw failed(
                    "gave a wrong signature. " + e.getMessage() + " Check " + ADDRESS + " and " + SIGNER_METHOD + ".");
        }
    }

    private SigningException unanswered(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof TimeoutException) {
                return failed("did not answer " + method + " within " + timeout.toSeconds() + " s.");
            }
            if (cause instanceof SSLException) {
                return failed("failed in TLS. Check that it speaks https and that this JVM trusts its certificate.");
            }
            if (cause instanceof ConnectException) {
                return failed("cannot be reached. Check the URL, and that the service is running.");
            }
        }
        return failed("broke off, or does not speak HTTP.");
    }

    private static URI parseUrl(String text) {
        try {
            URI url = new URI(text);
            boolean web = "http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme());
            if (web && url.getHost() != null && url.getPort() <= MAX_PORT) {
                return url;
            }
        } catch (URISyntaxException e) {
            // Its message quotes the URL, any part of which may be a secret.
        }
        throw new SettingException(
                SIGNER_URL + " must be an http(s) URL, such as http://127.0.0.1:9000, with no underscore in its host.");
    }

    private static @Nullable String authorization(@Nullable String user, @Nullable String token) {
        if (token != null && !token.matches("[!-~]++")) {
            throw new SettingException(SIGNER_TOKEN + " must be the token alone: visible ASCII with no spaces.");
        }
        if (user == null) {
            return token == null ? null : "Bearer " + token;
        }
        if (token != null) {
            throw new SettingException(SIGNER_URL + " holds credentials and " + SIGNER_TOKEN + " is set. Keep one.");
        }
        // The JDK's client ignores credentials in a URL.
        byte[] credentials = (user.contains(":") ? user : user + ":").getBytes(StandardCharsets.UTF_8);
        return "Basic " + Base64.getEncoder().encodeToString(credentials);
    }

    private static JsonNode jsonOrEmpty(byte[] body) {
        try {
            return Json.parse(body);
        } catch (MalformedJsonException e) {
            return Json.object();
        }
    }

    private static SigningException failed(String what) {
        return new SigningException(SigningException.Code.SIGNER_FAILED, "The signer at " + SIGNER_URL + " " + what);
    }
}
