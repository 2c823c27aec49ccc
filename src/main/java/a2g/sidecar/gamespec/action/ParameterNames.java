package a2g.sidecar.gamespec.action;

import a2g.sidecar.gamespec.budget.Budget;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Stand-ins for the names of parameters that some LLM providers refuse. */
public final class ParameterNames {
    private static final int MAX_STEM = 54;
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_]\\w{0,63}");
    private static final Pattern ALIAS = Pattern.compile("\\w{1,55}_[0-9a-f]{8}");

    private ParameterNames() {}

    /** Whether every provider takes it. */
    public static boolean isPlain(String name) {
        return PLAIN.matcher(name).matches();
    }

    /** It depends on the name alone, so the real one can be found again without knowing which tool was shown. */
    public static String alias(String name) {
        String stem = name.substring(0, Math.min(MAX_STEM, name.length())).replaceAll("\\W", "_");
        return "%s_%08x".formatted(isPlain(stem) ? stem : "_" + stem, name.hashCode());
    }

    static boolean mayBeAlias(String name) {
        return name.indexOf('_') >= 0 && ALIAS.matcher(name).matches();
    }

    /** The name itself, unless it stands for a field of the flat schema. */
    static String real(String name, JsonNode schema, Budget budget) {
        JsonNode fields = schema.path("properties");
        if (!mayBeAlias(name) || fields.has(name)) {
            return name;
        }
        budget.spend(256L * (fields.size() + schema.path("required").size()));
        return Stream.concat(
                        fields.propertyNames().stream(),
                        schema.path("required").valueStream().map(JsonNode::stringValue))
                .filter(field -> !isPlain(field) && alias(field).equals(name))
                .findFirst()
                .orElse(name);
    }
}
