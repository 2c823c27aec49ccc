package a2g.sidecar.api.notify;

import a2g.sidecar.support.config.Loopback;
import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.config.SettingText;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.web.util.UriUtils;

/**
 * Where the owner is told.
 *
 * @param url Webhook that gets a JSON POST when the owner should look. It is a secret.
 * @param urlFile File that holds the URL.
 * @param allowInsecure Whether to allow http to a host that is not loopback.
 */
@ConfigurationProperties("a2g.notify")
public record NotifySettings(@Nullable String url, @Nullable String urlFile, boolean allowInsecure) {
    /** What people paste into a URL and a URI does not allow, such as the braces of an ntfy template. */
    private static final Pattern UNESCAPED = Pattern.compile("[ \"<>^`{|}\\P{ASCII}]");

    /** Null if none is set. No error shows any part of it. */
    public @Nullable URI webhook() {
        String value = SettingText.given(url);
        String file = SettingText.given(urlFile);
        if (file == null) {
            return value == null ? null : parse(value, "A2G_NOTIFY_URL");
        }
        if (value != null) {
            throw new SettingException("A2G_NOTIFY_URL and A2G_NOTIFY_URL_FILE are both set. Keep one.");
        }
        String text = SettingText.ofSecretFile(file, "A2G_NOTIFY_URL_FILE");
        return parse(SettingText.unwrapped(text), "A2G_NOTIFY_URL_FILE");
    }

    @Override
    public String toString() {
        return "NotifySettings";
    }

    private URI parse(String text, String variable) {
        String escaped = UNESCAPED
                .matcher(text.replaceFirst("(?i)^https:", "https:").replaceFirst("(?i)^http:", "http:"))
                .replaceAll(found -> UriUtils.encode(found.group(), StandardCharsets.UTF_8));
        URI webhook;
        try {
            webhook = new URI(escaped);
        } catch (URISyntaxException e) {
            throw notAUrl(variable);
        }
        if (!escaped.matches("https?://.*") || webhook.getHost() == null || webhook.getPort() > 65_535) {
            throw notAUrl(variable);
        }
        if (webhook.getScheme().equals("http") && !Loopback.isHost(webhook.getHost()) && !allowInsecure) {
            throw new SettingException(variable + " is not encrypted and not loopback. Use https, or on a network"
                    + " that you trust set A2G_NOTIFY_ALLOW_INSECURE=true.");
        }
        return webhook;
    }

    private static SettingException notAUrl(String variable) {
        return new SettingException(
                variable + " must hold one URL such as https://chat.example/hook, with no underscore in its host.");
    }
}
