package a2g.sidecar.protocol.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.netty.http.client.HttpClient;

class ServerProxyTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://play.casino.example      | other.example, casino.example | true
            https://play.casino.example      | .CASINO.example               | true
            https://play.casino.example      | *.casino.example:443          | true
            https://play.casino.example      | *                             | true
            https://play.casino.example:8443 | casino.example:443            | false
            https://bigcasino.example        | casino.example,,10.0.0.0/8    | false
            http://10.2.3.4:80               | ::1/128,10.0.0.0/8            | true
            http://11.2.3.4                  | 10.0.0.0/8,11.0.0.0/99        | false
            http://[::1]:1                   | ::1                           | true
            """)
    void noProxyExemptsHostsDomainsAndRanges(URI server, String noProxy, boolean exempt) {
        Map<String, String> variables = Map.of("https_proxy", "proxy.example:3128", "NO_PROXY", noProxy);

        assertThat(isProxied(server, null, variables)).isEqualTo(!exempt);
    }

    @Test
    void ourOwnSettingComesFirst() {
        URI server = URI.create("https://casino.example");

        assertThat(isProxied(server, "none", Map.of("HTTPS_PROXY", "http://proxy.example")))
                .isFalse();
        assertThat(isProxied(server, "socks5://proxy.example", Map.of("NO_PROXY", "*")))
                .isTrue();
        assertThatThrownBy(() -> isProxied(server, null, Map.of("HTTPS_PROXY", "ftp://me:hunter-two@proxy.example")))
                .hasMessageContaining("HTTPS_PROXY")
                .hasMessageNotContaining("hunter-two");
    }

    private static boolean isProxied(URI server, String setting, Map<String, String> variables) {
        return ServerProxy.choose(server, setting, variables::get)
                .apply(HttpClient.create())
                .configuration()
                .hasProxy();
    }
}
