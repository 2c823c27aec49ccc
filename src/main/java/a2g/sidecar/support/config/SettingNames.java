package a2g.sidecar.support.config;

import a2g.sidecar.support.json.Text;
import java.lang.reflect.RecordComponent;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Finds names that look like ours and that nothing reads. A misspelt limit would otherwise be no limit. */
public final class SettingNames {

    /** What Kubernetes makes for a Service whose name starts with a2g. */
    private static final Pattern OF_A_SERVICE = Pattern.compile(
            "(?s)A2G\\w*_(SERVICE_(HOST|PORT\\w*)=.*|PORT_\\d+_(TCP|UDP|SCTP)\\w*=.*|PORT=(tcp|udp|sctp)://.*)");

    /** The agent's own setting, which is often in the same shell. */
    private static final String OF_THE_AGENT = "A2G_SIDECAR_URL";

    /** Each setting, and whether it is a list. */
    private final Map<ConfigurationPropertyName, Boolean> known = new LinkedHashMap<>();

    private SettingNames(Class<?>... more) {
        collect("a2g", SidecarProperties.class);
        for (Class<?> group : more) {
            collect(
                    Objects.requireNonNull(group.getAnnotation(ConfigurationProperties.class))
                            .value(),
                    group);
        }
    }

    /** Refuses an unknown name among the limits, and warns of any other. {@code more} are other packages' settings. */
    public static void check(ConfigurableEnvironment environment, Consumer<String> warn, Class<?>... more) {
        SettingNames names = new SettingNames(more);
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> listed) {
                Stream.of(listed.getPropertyNames())
                        .filter(name -> name.matches("(?is)a2g[._].*") && !name.equals(OF_THE_AGENT))
                        .filter(name -> !OF_A_SERVICE
                                .matcher(name + "=" + source.getProperty(name))
                                .matches())
                        .forEach(name -> names.check(name, source instanceof SystemEnvironmentPropertySource, warn));
            }
        }
    }

    private void collect(String prefix, Class<?> group) {
        for (RecordComponent part : group.getRecordComponents()) {
            String name = prefix + "." + DataObjectPropertyName.toDashedForm(part.getName());
            if (part.getType().isRecord()) {
                collect(name, part.getType());
            } else {
                known.put(ConfigurationPropertyName.of(name), part.getType() == List.class);
            }
        }
    }

    private void check(String name, boolean isVariable, Consumer<String> warn) {
        String withoutIndex = name.replaceFirst("(\\[\\d+]|_\\d+)$", "");
        if (sets(name, isVariable).findAny().isPresent()
                || sets(withoutIndex, isVariable).anyMatch(Map.Entry::getValue)) {
            return;
        }
        String nearest = nearest(name, known.keySet().stream().map(ConfigurationPropertyName::toString));
        String variable = nearest.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT);
        String message = "%s is not a setting. The nearest is %s."
                .formatted(Text.oneLine(name, 100), isVariable ? variable : nearest + " (" + variable + ")");
        if (name.matches("(?is)a2g[._]limits([._].*)?")) {
            throw new SettingException(message);
        }
        warn.accept(message);
    }

    /** Spring is asked, since only it knows every spelling that it binds. */
    private Stream<Map.Entry<ConfigurationPropertyName, Boolean>> sets(String name, boolean isVariable) {
        Map<String, Object> alone = Map.of(name, "");
        ConfigurationPropertySource source = Objects.requireNonNull(ConfigurationPropertySource.from(
                isVariable
                        ? new SystemEnvironmentPropertySource(
                                StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, alone)
                        : new MapPropertySource("alone", alone)));
        return known.entrySet().stream().filter(setting -> source.getConfigurationProperty(setting.getKey()) != null);
    }

    static String nearest(String name, Stream<String> settings) {
        return settings.min(Comparator.comparingInt(setting -> distance(letters(setting), letters(name))))
                .orElseThrow();
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }

    /** Levenshtein's. */
    private static int distance(String one, String other) {
        int[] row = IntStream.rangeClosed(0, other.length()).toArray();
        for (int i = 0; i < one.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < other.length(); j++) {
                int replaced = diagonal + (one.charAt(i) == other.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replaced, Math.min(row[j], row[j + 1]) + 1);
            }
        }
        return row[other.length()];
    }
}
