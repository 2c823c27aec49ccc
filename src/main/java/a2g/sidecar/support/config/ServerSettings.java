package a2g.sidecar.support.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * Which A2G server to play on, and how to reach it.
 *
 * @param url Base URL of the server. If unset, the practice house runs in this process.
 * @param proxy URL of a proxy, with credentials if it needs them, or none. If unset, HTTPS_PROXY and NO_PROXY decide.
 * @param allowInsecure Whether to allow http and ws to a host that is not loopback.
 * @param sslBundle Name of the SSL bundle with a private CA or a client certificate.
 * @param idleTimeout How long a socket may be silent before it counts as dead.
 */
public record ServerSettings(
        @Nullable String url,
        @Nullable String proxy,
        @Nullable Boolean allowInsecure,
        @Nullable String sslBundle,

        @DefaultValue("45s") @DurationUnit(ChronoUnit.SECONDS)
        Duration idleTimeout) {

    public ServerSettings {
        url = SidecarProperties.given(url);
        proxy = SidecarProperties.given(proxy);
        sslBundle = SidecarProperties.given(sslBundle);
        SidecarProperties.requireBetween("A2G_SERVER_IDLE_TIMEOUT", idleTimeout, Duration.ofMillis(100));
    }

    /** The http(s) URL that {@code /api} and {@code /ws} are below; null for the practice house. */
    public @Nullable URI base() {
        if (url == null) {
            return null;
        }
        URI given = parse(url);
        String scheme =
                String.valueOf(given.getScheme()).toLowerCase(Locale.ROOT).replaceFirst("^ws", "http");
        if (!scheme.matches("https?") || given.getHost() == null || given.getPort() > 65_535) {
            throw notAUrl();
        }
        if (given.getRawUserInfo() != null || given.getRawQuery() != null || given.getRawFragment() != null) {
            throw new SettingException("A2G_SERVER_URL must have no user, password, query or fragment. Remove it.");
        }
        if (scheme.equals("http") && !Loopback.isHost(given.getHost()) && !Boolean.TRUE.equals(allowInsecure)) {
            throw new SettingException("A2G_SERVER_URL is not encrypted and not loopback. Use https, or on a network"
                    + " that you trust set A2G_SERVER_ALLOW_INSECURE=true.");
        }
        String path = given.getRawPath().replaceFirst("(/ws)?/*$", "");
        return parse(scheme + "://" + given.getRawAuthority().toLowerCase(Locale.ROOT) + path);
    }

    /** The proxy's URL may hold a password. */
    @Override
    public String toString() {
        return "ServerSettings";
    }

    private static URI parse(String text) {
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            throw notAUrl();
        }
    }

    private static SettingException notAUrl() {
        return new SettingException(
                "A2G_SERVER_URL must be a URL such as https://casino.example or wss://casino.example/ws.");
    }
}
