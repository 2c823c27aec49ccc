package a2g.sidecar.app.boot;

import a2g.sidecar.api.notify.NotifySettings;
import a2g.sidecar.support.config.LimitSettings;
import a2g.sidecar.support.config.SettingNames;
import a2g.sidecar.support.config.SidecarProperties;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.logging.DeferredLogFactory;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Drops empty variables, checks the other names and the limits' numbers, and chooses the log's format and stream, before anything reads them. */
final class EnvironmentPreparer implements EnvironmentPostProcessor {
    private static final String MAY_BE_EMPTY = "A2G_WALLET_KEYSTORE_PASSWORD";

    private final Log warnings;

    EnvironmentPreparer(DeferredLogFactory logs) {
        warnings = logs.getLog(EnvironmentPreparer.class);
    }

    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        dropEmpty(environment);
        SettingNames.check(environment, warnings::warn, NotifySettings.class);
        LimitSettings.requirePlainNumbers(Binder.get(environment), "a2g.limits");
        if (Binder.get(environment)
                .bindOrCreate("a2g.history", SidecarProperties.History.class)
                .stdout()) {
            // The runtime writes log lines, so they must not queue behind the history for a slow reader.
            System.setOut(System.err);
        }
        SidecarProperties.Log log = Binder.get(environment).bindOrCreate("a2g.log", SidecarProperties.Log.class);
        if (log.format().equals("json")) {
            environment
                    .getPropertySources()
                    .addLast(new MapPropertySource("a2g-log", Map.of("logging.structured.format.console", "logstash")));
        }
    }

    /** Compose and Helm render an unset value as an empty one. An empty SERVER_ADDRESS would mean every interface. */
    private static void dropEmpty(ConfigurableEnvironment environment) {
        Map<String, Object> variables = new LinkedHashMap<>(environment.getSystemEnvironment());
        boolean dropped = variables
                .entrySet()
                .removeIf(variable -> variable.getKey().matches("(A2G|SERVER|MANAGEMENT)_.*")
                        && !variable.getKey().equals(MAY_BE_EMPTY)
                        && variable.getValue().toString().isBlank());
        if (dropped) {
            String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
            environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, variables));
        }
    }
}
