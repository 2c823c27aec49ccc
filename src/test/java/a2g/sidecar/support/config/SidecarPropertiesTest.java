package a2g.sidecar.support.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import a2g.sidecar.testing.Limits;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Settings as they are bound from variables. Nothing here opens a connection. */
class SidecarPropertiesTest {
    @Test
    void defaultsAreTheDocumentedOnes() {
        SidecarProperties settings = settings();

        assertThat(settings.server().base()).isNull();
        assertThat(settings.server().idleTimeout()).hasSeconds(45);
        assertThat(settings.shutdown().drainTimeout()).hasSeconds(20);
        assertThat(settings.history().maxSize()).isNull();
        assertThat(settings.state().path()).isEqualTo(Path.of("a2g-state"));
        assertThat(settings.limits().unpricedActions()).isEmpty();
        assertThat(settings.limits().deniedActions()).isEmpty();
    }

    @Test
    void variablesBindAndNoSecretIsPrinted() {
        SidecarProperties settings = settings(
                "A2G_SERVER_IDLE_TIMEOUT=30",
                "A2G_LIMITS_MAX_STAKE_PER_ROUND=12.50",
                "A2G_LIMITS_DENIED_ACTIONS= dive, follow,",
                "A2G_API_TOKEN= hunter-one\n",
                "A2G_WALLET_PRIVATE_KEY=hunter-two",
                "A2G_WALLET_ADDRESS_FILE=address.txt");

        assertThat(settings.server().idleTimeout()).hasSeconds(30);
        assertThat(settings.limits()).isEqualTo(Limits.of("max-stake-per-round=12.50", "denied-actions=dive,follow"));
        assertThat(settings.api().token()).isEqualTo("hunter-one");
        assertThat(settings.wallet().addressFile()).isEqualTo("address.txt");
        assertThat(settings.toString()).doesNotContain("hunter");
    }

    @ParameterizedTest
    @CsvSource({
        "https://casino.example/, https://casino.example",
        "WSS://Casino.Example:8443/ws, https://casino.example:8443",
        "' wss://casino.example/A2G/ws/ ', https://casino.example/A2G",
        "https://casino.example/news, https://casino.example/news",
        "ws://localhost:9/ws, http://localhost:9",
        "http://127.8.0.1, http://127.8.0.1",
        "http://[::1]:9, http://[::1]:9"
    })
    void everySpellingOfAServerGivesItsBase(String given, URI base) {
        assertThat(settings("A2G_SERVER_URL=" + given).server().base()).hasToString(base.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://casino.example", "http://127.0.0.1.casino.example", "http://192.0.2.1"})
    void plainTextOffLoopbackNeedsTheOwnersWord(String url) {
        assertThatThrownBy(() -> settings("A2G_SERVER_URL=" + url).server().base())
                .hasMessageContaining("A2G_SERVER_ALLOW_INSECURE");

        assertThat(settings("A2G_SERVER_URL=" + url, "A2G_SERVER_ALLOW_INSECURE=true")
                        .server()
                        .base())
                .hasToString(url);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "A2G_SERVER_URL=casino.example",
                "A2G_SERVER_URL=https://casino.example:99999",
                "A2G_SERVER_URL=https://casino.example/?token=hunter",
                "A2G_SERVER_URL=https://hunter two",
                "A2G_SERVER_IDLE_TIMEOUT=0s",
                "A2G_SHUTDOWN_DRAIN_TIMEOUT=-1s",
                "A2G_HISTORY_MAX_SIZE=256",
                "A2G_LIMITS_DAILY_LOSS=1e999",
                "A2G_LIMITS_DENIED_ACTIONS=dive;follow",
                "A2G_LIMITS_UNPRICED_ACTIONS=dive follow",
                "A2G_LIMITS_ALLOWED_GAMES=[\"kite-duel\"]",
                "A2G_API_TOKEN=hunter\ntwo",
                "A2G_OWNER_TOKEN=hunter-one"
            })
    void aBrokenValueIsRefusedByItsVariable(String variable) {
        Throwable failure = catchThrowable(
                () -> settings("A2G_API_TOKEN=hunter-one", variable).server().base());

        assertThat(NestedExceptionUtils.getMostSpecificCause(failure))
                .isInstanceOf(SettingException.class)
                .hasMessageStartingWith(variable.split("=")[0])
                .hasMessageNotContaining("hunter");
    }

    private static SidecarProperties settings(String... variables) {
        Map<String, Object> values = new HashMap<>();
        Stream.of(variables).map(variable -> variable.split("=", 2)).forEach(pair -> values.put(pair[0], pair[1]));
        StandardEnvironment environment = new StandardEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, values));
        ConfigurationPropertySources.attach(environment);
        return Binder.get(environment).bindOrCreate("a2g", SidecarProperties.class);
    }
}
