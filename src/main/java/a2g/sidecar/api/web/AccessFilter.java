package a2g.sidecar.api.web;

import a2g.sidecar.play.runtime.control.Caller;
import a2g.sidecar.play.runtime.control.Caller.Role;
import a2g.sidecar.support.config.Loopback;
import a2g.sidecar.support.config.SidecarProperties;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.web3j.crypto.Hash;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Who may call the API. Every request passes here before its body is read. */
@Order(0)
final class AccessFilter implements WebFilter {
    static final String BEAN_NAME = "accessFilter";
    private static final String BEARER = "Bearer ";

    private final byte @Nullable [] apiToken;
    private final byte @Nullable [] ownerToken;

    AccessFilter(SidecarProperties properties, OwnerToken owners) {
        String api = properties.api().token();
        String owner = owners.value();
        this.apiToken = api == null ? null : hash(api);
        this.ownerToken = owner == null ? null : hash(owner);
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        setSafetyHeaders(exchange.getResponse().getHeaders());
        ServerHttpRequest request = exchange.getRequest();
        requireOwnSite(request.getHeaders());
        if (!isForConsole(request)) {
            requireToken(request.getHeaders());
        }
        return chain.filter(exchange);
    }

    /** A browser must not render a server's text as a page, and nothing may cache an agent's cards. */
    static void setSafetyHeaders(HttpHeaders headers) {
        headers.set("X-Content-Type-Options", "nosniff");
        headers.setCacheControl("no-store");
    }

    /** The console's own files hold nothing secret, and a browser cannot send a token for them. */
    private static boolean isForConsole(ServerHttpRequest request) {
        String path = request.getPath().pathWithinApplication().value();
        return request.getMethod().equals(HttpMethod.GET) && (path.equals("/") || path.startsWith("/console/"));
    }

    private void requireToken(HttpHeaders headers) {
        if (apiToken != null && !bears(headers, apiToken) && !(ownerToken != null && bears(headers, ownerToken))) {
            throw new Problem(
                    Code.UNAUTHORIZED, "Send the value of A2G_API_TOKEN in the header Authorization: Bearer <token>.");
        }
    }

    /** Keeps out other sites' pages, and without a token also a site whose name was pointed at this machine. */
    private void requireOwnSite(HttpHeaders headers) {
        String host = Objects.requireNonNullElse(headers.getFirst(HttpHeaders.HOST), "localhost");
        String origin = headers.getOrigin();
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

    /** A browser sends an Origin with each change, and only the console's own has come this far. */
    Caller caller(ServerRequest request) {
        HttpHeaders headers = request.headers().asHttpHeaders();
        Role role = ownerToken == null ? Role.ANYONE : bears(headers, ownerToken) ? Role.OWNER : Role.AGENT;
        return new Caller(role, headers.getOrigin() != null);
    }

    /** Names only a token that let the call in. Where none is needed, naming one would let it be guessed unrecorded. */
    JsonNode describe(ServerRequest request) {
        String admittedBy =
                apiToken == null ? "none" : bears(request.headers().asHttpHeaders(), apiToken) ? "api" : "owner";
        return Json.object().put("admittedBy", admittedBy).put("hasOwnerToken", ownerToken != null);
    }

    private static String withoutPort(String host) {
        int colon = host.lastIndexOf(':');
        return colon > host.lastIndexOf(']') && host.chars().skip(colon + 1).allMatch(Character::isDigit)
                ? host.substring(0, colon)
                : host;
    }

    /** Hashes are compared, in constant time, so that not even the token's length shows. */
    private static boolean bears(HttpHeaders headers, byte[] expected) {
        String given = Objects.requireNonNullElse(headers.getFirst(HttpHeaders.AUTHORIZATION), "");
        return given.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && MessageDigest.isEqual(hash(given.substring(BEARER.length()).strip()), expected);
    }

    private static byte[] hash(String token) {
        return Hash.sha256(token.getBytes(StandardCharsets.UTF_8));
    }
}
