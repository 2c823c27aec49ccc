package a2g.sidecar.identity;

import static a2g.sidecar.identity.SignerChoice.SIGNER_TOKEN;
import static a2g.sidecar.identity.SignerChoice.SIGNER_URL;

import a2g.sidecar.config.SettingException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Where a custody service is, and how we authenticate to it. Any part of the URL may be a secret. */
final class CustodyEndpoint {
    private static final int MAX_PORT = 65_535;

    private final URI url;
    private final @Nullable String authorization;

    private CustodyEndpoint(URI url, @Nullable String authorization) {
        this.url = url;
        this.authorization = authorization;
    }

    static CustodyEndpoint of(String text, @Nullable String token) {
        URI url = parse(text);
        if (token != null && !token.matches("[!-~]++")) {
            throw new SettingException(SIGNER_TOKEN + " must be the token alone: visible ASCII with no spaces.");
        }
        String user = url.getUserInfo();
        if (user == null) {
            return new CustodyEndpoint(url, token == null ? null : "Bearer " + token);
        }
        if (token != null) {
            throw new SettingException(SIGNER_URL + " holds credentials and " + SIGNER_TOKEN + " is set. Keep one.");
        }
        // The JDK's client would drop them without a word.
        byte[] credentials = (user.contains(":") ? user : user + ":").getBytes(StandardCharsets.UTF_8);
        return new CustodyEndpoint(url, "Basic " + Base64.getEncoder().encodeToString(credentials));
    }

    HttpRequest post(byte[] json) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(json));
        if (authorization != null) {
            request.header("Authorization", authorization);
        }
        return request.build();
    }

    private static URI parse(String text) {
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            throw notAUrl();
        }
        boolean web = "http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme());
        if (!web || url.getHost() == null || url.getPort() > MAX_PORT) {
            throw notAUrl();
        }
        return url;
    }

    private static SettingException notAUrl() {
        return new SettingException(
                SIGNER_URL + " must be an http(s) URL, such as http://127.0.0.1:9000, with no underscore in its host.");
    }
}
