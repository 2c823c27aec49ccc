package a2g.sidecar.config;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.web3j.crypto.Hash;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the control file. No error shows a value, since the path may lead to a secret by mistake. */
public final class ControlFile {
    private static final String VARIABLE = "A2G_CONTROL_FILE";
    private static final int VERSION_BYTES = 6;
    private static final String LIMITS = "limits.";
    private static final ObjectNode NO_LIMITS = LimitSettings.NONE.changeable();
    private static final Pattern LIMIT_VARIABLE = Pattern.compile("A2G_LIMITS_\\w+");
    private static final Pattern PRICES = Pattern.compile("(?s)prices([.\\[].*)?");

    private ControlFile() {}

    /** Throws a {@link SettingException} if the file is missing or broken. */
    public static Control read(String path) {
        return parse(SettingText.ofFile(path, VARIABLE));
    }

    /** As {@link #read}, for the file's text. */
    public static Control parse(String yaml) {
        byte[] text = yaml.getBytes(StandardCharsets.UTF_8);
        Map<String, String> values = new HashMap<>();
        documents(text).forEach(document -> collect(document, values));
        Binder binder = new Binder(new MapConfigurationPropertySource(values));
        try {
            return new Control(
                    binder.bind("paused", Boolean.class).orElseGet(() -> false),
                    binder.bind("drain", Boolean.class).orElseGet(() -> false),
                    binder.bindOrCreate("limits", LimitSettings.class),
                    prices(yaml),
                    HexFormat.of().formatHex(Hash.sha256(text), 0, VERSION_BYTES));
        } catch (BindException e) {
            String message = NestedExceptionUtils.getMostSpecificCause(e) instanceof SettingException refusal
                    ? LIMIT_VARIABLE
                            .matcher(String.valueOf(refusal.getMessage()))
                            .replaceAll(name -> nearest(name.group()))
                    : "%s must be %s.".formatted(nearest(e.getName().toString()), SettingException.expected(e));
            throw broken(message);
        }
    }

    private static List<PropertySource<?>> documents(byte[] text) {
        try {
            List<PropertySource<?>> documents =
                    new YamlPropertySourceLoader().load(VARIABLE, new ByteArrayResource(text));
            if (documents.size() > 1) {
                throw broken("it holds several YAML documents. Join them into one.");
            }
            return documents;
        } catch (MarkedYAMLException e) {
            throw broken("line %d is not valid YAML. Indent with spaces, and give each name once."
                    .formatted(e.getProblemMark().getLine() + 1));
        } catch (IOException | YAMLException | IllegalStateException | StackOverflowError e) {
            throw broken("it is not plain YAML. Write it like \"paused: true\".");
        }
    }

    /** The text is known to be valid YAML by now. */
    private static PriceDeclarations prices(String yaml) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        List<Node> found = new ArrayList<>();
        for (Node document : new Yaml(options).composeAll(new StringReader(yaml))) {
            for (NodeTuple entry : document instanceof MappingNode root ? root.getValue() : List.<NodeTuple>of()) {
                String name = entry.getKeyNode() instanceof ScalarNode key ? spelling(key.getValue()) : "";
                if (name.equals("prices")) {
                    found.add(entry.getValueNode());
                } else if (PRICES.matcher(name).matches()) {
                    throw broken(
                            "a game's name may hold dots, so prices must be nested, as in \"prices: {dice: {reroll: 0}}\".");
                }
            }
        }
        if (found.size() > 1) {
            throw broken("prices is given in two spellings. Keep one.");
        }
        return found.isEmpty() ? PriceDeclarations.NONE : PriceDeclarations.read(found.get(0));
    }

    /** Takes each value as text, as a variable would give it. A misspelt name is refused: it would be no limit, or no pause. */
    private static void collect(PropertySource<?> document, Map<String, String> values) {
        for (String name : ((EnumerablePropertySource<?>) document).getPropertyNames()) {
            if (PRICES.matcher(spelling(name)).matches()) {
                continue;
            }
            String known = nearest(name);
            String plain =
                    NO_LIMITS.path(known.replace(LIMITS, "")).isArray() ? name.replaceFirst("\\[\\d+]$", "") : name;
            String value = Objects.toString(document.getProperty(name), "");
            if (spelling(name).equals("limits") && value.matches("|\\{}")) {
                continue;
            }
            if (name.equals("document") || spelling(name).equals("limits") || name.matches("(document|limits)\\[.*")) {
                throw broken(
                        "it must hold names with their values, such as \"paused: true\" or \"limits: {dailyLoss: 100}\".");
            }
            if (spelling(name).equals("limits.totallosssince")) {
                throw broken(
                        "limits.totalLossSince cannot change while the sidecar runs. Set A2G_LIMITS_TOTAL_LOSS_SINCE.");
            }
            if (!spelling(plain).equals(spelling(known))) {
                throw broken("%s is not one of its settings. The nearest is %s."
                        .formatted(name.matches("[\\w.\\[\\]-]{1,40}") ? name : "a name", known));
            }
            if (values.put(known + name.substring(plain.length()), value) != null) {
                throw broken(known + " is given in two spellings. Keep one.");
            }
        }
    }

    /** As Spring compares names: dailyLoss is also daily-loss. */
    private static String spelling(String name) {
        return name.replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
    }

    private static String nearest(String name) {
        Stream<String> limits = NO_LIMITS.propertyNames().stream().map(LIMITS::concat);
        return SettingNames.nearest(name, Stream.concat(Stream.of("paused", "drain", "prices"), limits));
    }

    static SettingException broken(String why) {
        return new SettingException(VARIABLE + " cannot be used: " + why);
    }
}
