package a2g.sidecar.support.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class SettingNamesTest {

    private final List<String> warnings = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({
        "A2G_LIMITS_MAX_STAKE_PER_ROUNDS, A2G_LIMITS_MAX_STAKE_PER_ROUND.",
        "A2G_LIMITS_MAXSTAKE_PER_ROUND, A2G_LIMITS_MAX_STAKE_PER_ROUND.",
        "A2G_LIMITS_DAILY_LOSS_0, A2G_LIMITS_DAILY_LOSS.",
        "A2G_LIMITS_MAX_BUYIN, A2G_LIMITS_MAX_BUY_IN.",
        "a2g.limits.dayly-loss, a2g.limits.daily-loss"
    })
    void aMisspeltLimitStopsTheStart(String name, String nearest) {
        assertThatThrownBy(() -> check(name, "5")).hasMessageContainingAll(name, "nearest is " + nearest);
    }

    @ParameterizedTest
    @CsvSource({
        "A2G_LIMITS_DAILY_LOSS, 5",
        "A2G_LIMITS_DAILYLOSS, 5",
        "a2g.limits.dailyLoss, 5",
        "A2G_LIMITS_DENIED_ACTIONS_0, x",
        "a2g.limits.denied-actions[1], x",
        "A2G_SIDECAR_URL, x",
        "A2G_LIMITS_SERVICE_HOST, 10.0.0.1",
        "A2G_HOUSE_PORT, tcp://10.0.0.1:80",
        "A2G_HOUSE_PORT_80_TCP_ADDR, 10.0.0.1",
        "A2G_SERVICE_PORT_HTTP, 80"
    })
    void whatSpringBindsOrKubernetesMakesIsLetBe(String name, String value) {
        check(name, value);

        assertThat(warnings).isEmpty();
    }

    @Test
    void anyOtherNameGetsAWarningWithoutItsValue() {
        check("A2G_OWNER_TOKENN", "hunter-two");

        assertThat(warnings).containsExactly("A2G_OWNER_TOKENN is not a setting. The nearest is A2G_OWNER_TOKEN.");
    }

    private void check(String name, String value) {
        ConfigurableEnvironment environment = new org.springframework.core.env.AbstractEnvironment() {};
        Map<String, Object> given = Map.of(name, value);
        environment
                .getPropertySources()
                .addFirst(
                        name.contains(".")
                                ? new MapPropertySource("arguments", given)
                                : new SystemEnvironmentPropertySource("systemEnvironment", given));
        SettingNames.check(environment, warnings::add);
    }
}
