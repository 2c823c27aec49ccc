package a2g.sidecar.identity;

import static a2g.sidecar.identity.SignerChoice.ADDRESS;
import static a2g.sidecar.identity.SignerChoice.SIGNER_METHOD;
import static a2g.sidecar.identity.SignerChoice.SIGNER_TOKEN;
import static a2g.sidecar.identity.SignerChoice.SIGNER_URL;

import a2g.sidecar.config.SettingException;
import a2g.sidecar.json.Json;
import a2g.sidecar.json.MalformedJsonException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Asks a JSON-RPC service for each signature. An agent reads our errors, and the service's words or the HTTP client's
 * may repeat the URL or the token, so only numeric codes are passed on.
 */
final class CustodySigner implements Signer {
    static final Duration TIMEOUT = Duration.ofSeconds(30);
    static final int MAX_REPLY_BYTES = 64 * 1024;

    private static final String ETH_SIGN = "eth_sign";
    private static final String PERSONAL_SIGN = "personal_sign";
    private static final int METHOD_NOT_FOUND = -32_601;

    private final CustodyEndpoint endpoint;
    private final String method;
    private final String address;
    private final Duration timeout;
    private final HttpClient http;

    CustodySigner(CustodyEndpoint endpoint, @Nullable String method, String address, Duration timeout) {
        this.endpoint = endpoint;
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
    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome ends in the future that is returned.
    public CompletableFuture<String> sign(ChallengeCheck.Passed challenge) {
        byte[] message = challenge.bytes();
        CompletableFuture<String> signature = new CompletableFuture<>();
        CompletableFuture<HttpResponse<byte[]>> exchange =
                http.sendAsync(endpoint.post(call(message)), head -> new BoundedBody(MAX_REPLY_BYTES));
        // A request's own timeout ends with the headers; this one covers the body too.
        exchange.thenAccept(reply -> settle(signature, reply, message))
                .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(failure -> {
                    signature.completeExceptionally(unanswered(failure));
                    return null;
                });
        signature.whenComplete((signed, failure) -> exchange.cancel(true));
        return signature;
    }

    private byte[] call(byte[] message) {
        String data = "0x" + HexFormat.of().formatHex(message);
        ObjectNode call = Json.object().put("jsonrpc", "2.0").put("id", 1).put("method", method);
        if (method.equals(ETH_SIGN)) {
            call.putArray("params").add(address).add(data);
        } else {
            call.putArray("params").add(data).add(address);
        }
        return Json.bytes(call);
    }

    private void settle(CompletableFuture<String> signature, HttpResponse<byte[]> reply, byte[] message) {
        try {
            signature.complete(verified(result(reply), message));
        } catch (SigningException e) {
            signature.completeExceptionally(e);
        }
    }

    private String result(HttpResponse<byte[]> reply) throws SigningException {
        int status = reply.statusCode();
        if (status == 401 || status == 403) {
            throw failed("answered HTTP " + status + ". Check " + SIGNER_TOKEN + ".");
        }
        if (status / 100 == 3) {
            throw failed("answered with a redirect (HTTP " + status + "), which is not followed. Set the final URL.");
        }
        JsonNode body = jsonOrEmpty(reply.body());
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
            if (cause instanceof BoundedBody.TooLargeException) {
                return failed("answered with more than " + MAX_REPLY_BYTES / 1024 + " KiB.");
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
