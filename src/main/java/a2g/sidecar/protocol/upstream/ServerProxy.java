package a2g.sidecar.protocol.upstream;

import a2g.sidecar.support.config.SettingException;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.StringUtils;
import reactor.netty.http.client.HttpClient;
import reactor.netty.transport.ProxyProvider;

/** Chooses the proxy through which the server is reached. */
public final class ServerProxy {

    private static final Logger LOG = LoggerFactory.getLogger(ServerProxy.class);

    /** Looser than a URI, since people paste passwords unescaped and leave the scheme out. */
    private static final Pattern URL = Pattern.compile(
            "(?is)(?:(?<scheme>\\w+)://)?(?:(?<user>[^:]*)(?::(?<password>.*))?@)?(?<host>\\[[\\da-f:.]+]|[\\w.-]+)(?::(?<port>\\d{1,5}))?/?");

    private ServerProxy() {}

    /** {@code setting} is that of A2G_SERVER_PROXY, and {@code variables} gives the environment's. */
    public static UnaryOperator<HttpClient> choose(
            URI server, @Nullable String setting, Function<String, @Nullable String> variables) {
        if (setting != null) {
            return setting.equalsIgnoreCase("none") ? UnaryOperator.identity() : through("A2G_SERVER_PROXY", setting);
        }
        String url = variable(variables, "HTTPS_PROXY");
        if (url.isEmpty()) {
            return HttpClient::proxyWithSystemProperties;
        }
        return isExempt(server, variable(variables, "NO_PROXY"))
                ? UnaryOperator.identity()
                : through("HTTPS_PROXY", url);
    }

    /** An entry is a host, a domain, an address range or {@code *}. A host or a domain may have a port. */
    static boolean isExempt(URI server, String noProxy) {
        String host = server.getHost().replaceAll("[\\[\\]]", "");
        int port = server.getPort() >= 0 ? server.getPort() : server.getScheme().equals("https") ? 443 : 80;
        return Stream.of(noProxy.toLowerCase(Locale.ROOT).split("[,\\s]+"))
                .map(entry -> entry.equals(host) ? entry : entry.replaceAll("^\\*?\\.|:" + port + "$|[\\[\\]]", ""))
                .anyMatch(entry -> entry.equals("*")
                        || host.equals(entry)
                        || host.endsWith("." + entry)
                        || isInRange(host, entry));
    }

    private static boolean isInRange(String host, String range) {
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
        String[] parts = range.split("/", 2);
        InetAddress first = NetUtil.createInetAddressFromIpAddressString(parts[0]);
        return address != null
                && first != null
                && first.getClass().equals(address.getClass())
                && range.matches(".*/\\d{1,3}")
                && Integer.parseInt(parts[1]) <= first.getAddress().length * Byte.SIZE
                && new IpSubnetFilterRule(first, Integer.parseInt(parts[1]), IpFilterRuleType.ACCEPT)
                        .matches(new InetSocketAddress(address, 0));
    }

    private static String variable(Function<String, @Nullable String> variables, String name) {
        return Stream.of(name.toLowerCase(Locale.ROOT), name)
                .map(spelling -> Objects.requireNonNullElse(variables.apply(spelling), "")
                        .strip())
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }

    private static UnaryOperator<HttpClient> through(String variable, String url) {
        Matcher parts = URL.matcher(url);
        String scheme = parts.matches() ? Objects.requireNonNullElse(parts.group("scheme"), "http") : "";
        boolean socks = scheme.matches("(?i)socks5h?");
        if (!(socks || scheme.equalsIgnoreCase("http")) || port(parts, socks) > 65_535) {
            throw new SettingException(variable
                    + " must be an http or socks5 URL, such as http://user:password@proxy.example:3128."
                    + " For no proxy, set A2G_SERVER_PROXY=none.");
        }
        String host = parts.group("host").replaceAll("[\\[\\]]", "");
        int port = port(parts, socks);
        String user = decode(parts.group("user"));
        String password = decode(parts.group("password"));
        LOG.info("Connecting through the proxy at {} port {}, as {} says", host, port, variable);
        return client -> client.proxy(spec -> {
            ProxyProvider.Builder proxy = spec.type(socks ? ProxyProvider.Proxy.SOCKS5 : ProxyProvider.Proxy.HTTP)
                    .host(host)
                    .port(port);
            if (!user.isEmpty()) {
                proxy.username(user).password(name -> password);
            }
        });
    }

    private static int port(Matcher parts, boolean socks) {
        return parts.group("port") != null ? Integer.parseInt(parts.group("port")) : socks ? 1080 : 80;
    }

    /** A percent sign that starts no escape stands for itself. */
    private static String decode(@Nullable String text) {
        return text == null
                ? ""
                : StringUtils.uriDecode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8);
    }
}
