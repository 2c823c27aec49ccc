package a2g.sidecar.support.config;

import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.NestedExceptionUtils;
import org.web3j.crypto.Hash;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads the control file. Each value is taken as it is written, since YAML would read 0100 as 64. No error shows a
 * value, since the path may lead to a secret by mistake.
 */
public final class ControlFile {
    private static final String VARIABLE = "A2G_CONTROL_FILE";
    private static final int VERSION_BYTES = 6;
    private static final String LIMITS = "limits.";
    private static final ObjectNode NO_LIMITS = LimitSettings.NONE.changeable();
    private static final Pattern LIMIT_VARIABLE = Pattern.compile("A2G_LIMITS_\\w+");

    private final Set<String> names = new HashSet<>();
    private final Map<String, String> values = new HashMap<>();
    private PriceDeclarations prices = PriceDeclarations.NONE;

    private ControlFile() {}

    /** Throws a {@link SettingException} if the file is missing or broken. */
    public static Control read(String path) {
        return parse(text(path));
    }

    static String text(String path) {
        return SettingText.ofFile(path, VARIABLE);
    }

    /** As {@link #read}, for the file's text. */
    public static Control parse(String yaml) {
        ControlFile file = new ControlFile();
        file.collect("", document(yaml));
        return file.bind(
                HexFormat.of().formatHex(Hash.sha256(yaml.getBytes(StandardCharsets.UTF_8)), 0, VERSION_BYTES));
    }

    private static Node document(String yaml) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        List<Node> documents = new ArrayList<>();
        try {
            new Yaml(options).composeAll(new StringReader(yaml)).forEach(documents::add);
        } catch (MarkedYAMLException e) {
            throw broken("line %d is not valid YAML. Indent with spaces, and close each bracket and quote."
                    .formatted(e.getProblemMark().getLine() + 1));
        } catch (YAMLException | StackOverflowError e) {
            throw broken("it is not plain YAML. Write it like \"paused: true\".");
        }
        documents.removeIf(ControlFile::isBlank);
        if (documents.isEmpty()) {
            throw broken("it is empty, or has only comments. To set nothing, write {} in it.");
        }
        if (documents.size() > 1) {
            throw broken("it holds several YAML documents. Join them into one.");
        }
        return documents.get(0);
    }

    private void collect(String prefix, Node node) {
        if (!(node instanceof MappingNode mapping)) {
            throw broken(
                    "it must hold names with their values, such as \"paused: true\" or \"limits: {dailyLoss: 100}\".");
        }
        for (NodeTuple entry : mapping.getValue()) {
            String name = known(prefix + (entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : ""));
            Node value = entry.getValueNode();
            if (!names.add(name)) {
                throw broken("%s is given again in line %d. Keep one."
                        .formatted(name, entry.getKeyNode().getStartMark().getLine() + 1));
            }
            if (name.equals("prices")) {
                prices = PriceDeclarations.read(value);
            } else if (name.equals("limits") && !isBlank(value)) {
                collect(LIMITS, value);
            } else if (value instanceof SequenceNode list
                    && NO_LIMITS.path(name.replace(LIMITS, "")).isArray()) {
                for (int i = 0; i < list.getValue().size(); i++) {
                    take(name + "[" + i + "]", list.getValue().get(i));
                }
            } else {
                take(name, value);
            }
        }
    }

    private void take(String name, Node value) {
        if (isBlank(value)) {
            throw broken(name + " has no value. Give it one, or remove the name.");
        }
        if (!(value instanceof ScalarNode text)) {
            throw broken(name + " must be a plain value. Remove the brackets or the indented lines after it.");
        }
        values.put(name, text.getValue());
    }

    private Control bind(String version) {
        Binder binder = new Binder(new MapConfigurationPropertySource(values));
        try {
            LimitSettings.requirePlainNumbers(binder, "limits");
            return new Control(
                    binder.bind("paused", Boolean.class).orElseGet(() -> false),
                    binder.bind("drain", Boolean.class).orElseGet(() -> false),
                    binder.bindOrCreate("limits", LimitSettings.class),
                    prices,
                    version);
        } catch (SettingException refusal) {
            throw inOurNames(refusal);
        } catch (BindException e) {
            throw NestedExceptionUtils.getMostSpecificCause(e) instanceof SettingException refusal
                    ? inOurNames(refusal)
                    : broken("%s must be %s.".formatted(nearest(e.getName().toString()), SettingException.expected(e)));
        }
    }

    private static SettingException inOurNames(SettingException refusal) {
        return broken(
                LIMIT_VARIABLE.matcher(String.valueOf(refusal.getMessage())).replaceAll(name -> nearest(name.group())));
    }

    private static boolean isBlank(Node node) {
        return node instanceof ScalarNode text
                && (text.getTag().equals(Tag.NULL) || text.getValue().isBlank());
    }

    /** The name in its usual spelling. A misspelt one is refused: it would be no limit, or no pause. */
    private static String known(String name) {
        if (spelling(name).startsWith("prices.")) {
            throw broken(
                    "a game's name may hold dots, so prices must be nested, as in \"prices: {dice: {reroll: 0}}\".");
        }
        if (spelling(name).equals("limits.totallosssince")) {
            throw broken(
                    "limits.totalLossSince cannot change while the sidecar runs. Set A2G_LIMITS_TOTAL_LOSS_SINCE.");
        }
        String known = spelling(name).equals("limits") ? "limits" : nearest(name);
        if (!spelling(name).equals(spelling(known))) {
            throw broken("%s is not one of its settings. The nearest is %s."
                    .formatted(name.matches("[\\w.-]{1,40}") ? name : "a name", known));
        }
        return known;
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
