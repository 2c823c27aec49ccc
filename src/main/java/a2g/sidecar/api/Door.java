package a2g.sidecar.api;

import a2g.sidecar.config.Loopback;
import a2g.sidecar.json.Sha256;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Who may call the API. Every route, however it is served, passes here first. */
public final class Door {
    private static final String BEARER = "Bearer ";

    private final byte @Nullable [] apiToken;
    private final byte @Nullable [] ownerToken;

    public Door(@Nullable String apiToken, @Nullable String ownerToken) {
        this.apiToken = apiToken == null ? null : hash(apiToken);
        this.ownerToken = ownerToken == null ? null : hash(ownerToken);
    }

    void admit(HttpHeaders headers) {
        admitWithoutToken(headers);
        if (apiToken != null && !bears(headers, apiToken) && !(ownerToken != null && bears(headers, ownerToken))) {
            throw new Problem(
                    Code.UNAUTHORIZED, "Send the value of A2G_API_TOKEN in the header Authorization: Bearer <token>.");
        }
    }

    /** Keeps out other sites' pages, and without a token also a site whose name was pointed at this machine. */
    void admitWithoutToken(HttpHeaders headers) {
        String host = headers.get(HttpHeaderNames.HOST, "localhost");
        String origin = headers.get(HttpHeaderNames.ORIGIN);
        if (origin != null
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host)) {
            throw new Problem(
                    Code.FORBIDDEN_ORIGIN,
                    "The Origin header is another site's. Only the console may call from a browser.");
        }
        if (apiToken == null && !Loopback.isHost(withoutPort(host))) {
            throw new Problem(
                    Code.FORBIDDEN_ORIGIN,
                    "The Host header is not loopback. Call 127.0.0.1 or localhost, or set A2G_API_TOKEN.");
        }
    }

    void requireOwner(HttpHeaders headers) {
        if (ownerToken != null && !bears(headers, ownerToken)) {
            throw new Problem(
                    Code.OWNER_ONLY, "Only the owner lifts a pause: send A2G_OWNER_TOKEN as the Bearer token.");
        }
    }

    private static String withoutPort(String host) {
        int colon = host.lastIndexOf(':');
        return colon > host.lastIndexOf(']') && host.chars().skip(colon + 1).allMatch(Character::isDigit)
                ? host.substring(0, colon)
                : host;
    }

    /** Hashes are compared, in constant time, so that not even the token's length shows. */
    private static boolean bears(HttpHeaders headers, byte[] expected) {
        String given = headers.get(HttpHeaderNames.AUTHORIZATION, "");
        return given.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && MessageDigest.isEqual(hash(given.substring(BEARER.length()).strip()), expected);
    }

    private static byte[] hash(String token) {
        return Sha256.digest().digest(token.getBytes(StandardCharsets.UTF_8));
    }
}
