package a2g.sidecar.gamespec.tools;

import a2g.sidecar.gamespec.action.ParameterNames;
import a2g.sidecar.support.json.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** An LLM provider, with the keywords and parameter names that its function calling takes. */
public enum Provider {
    /** In strict mode. */
    OPENAI("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems pattern format", "(?s).*"),
    ANTHROPIC(
            "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems uniqueItems minLength maxLength pattern format default",
            "[\\w.-]{1,64}"),
    /** By the subset of OpenAPI 3.0 that a function declaration's {@code parameters} takes. */
    GEMINI("minimum maximum minItems maxItems minLength maxLength pattern format", "[A-Za-z_]\\w{0,63}");

    private static final int MAX_NAME = 64;
    private static final Pattern TOOL_NAME = Pattern.compile("[A-Za-z][\\w-]{0,63}");
    private static final Pattern OPENAI_FORMAT =
            Pattern.compile("date-time|time|date|duration|email|hostname|ipv4|ipv6|uuid");
    /** Lookaround, backreferences and the like, which a grammar for decoding cannot express. */
    private static final Pattern BEYOND_A_GRAMMAR = Pattern.compile("\\(\\?[=!<]|\\\\[1-9kbBpP]");

    private final String keywords;
    private final Pattern parameterName;

    Provider(String keywords, String parameterName) {
        this.keywords = " " + keywords + " ";
        this.parameterName = Pattern.compile(parameterName);
    }

    /** Null for one that is not known. */
    public static @Nullable Provider named(String name) {
        return Stream.of(values())
                .filter(provider -> provider.name().toLowerCase(Locale.ROOT).equals(name))
                .findFirst()
                .orElse(null);
    }

    /** The tools within this provider's rules, each with its real name in {@code action}. */
    public ArrayNode adapt(ArrayNode tools) {
        // A name that is fine as it stands is never taken by another's rewritten one.
        Set<String> taken = tools.valueStream()
                .map(tool -> tool.path("name").stringValue())
                .collect(Collectors.toCollection(HashSet::new));
        Map<String, Integer> uses = new HashMap<>();
        ArrayNode adapted = Json.array();
        for (JsonNode tool : tools) {
            String action = tool.path("name").stringValue();
            adapted.addObject()
                    .put("name", TOOL_NAME.matcher(action).matches() ? action : freeName(action, taken, uses))
                    .put("action", action)
                    .set("description", tool.path("description"))
                    .set("inputSchema", adaptSchema(tool.path("inputSchema")));
        }
        return adapted;
    }

    /** One tool's flat schema within this provider's rules. */
    public JsonNode adaptSchema(JsonNode inputSchema) {
        return new ProviderSchema(this).of(inputSchema);
    }

    boolean takes(String keyword, JsonNode value) {
        if (!keywords.contains(" " + keyword + " ")) {
            return false;
        }
        return this == ANTHROPIC
                || switch (keyword) {
                    case "format" ->
                        this == OPENAI
                                ? OPENAI_FORMAT.matcher(value.stringValue()).matches()
                                : value.stringValue().equals("date-time");
                    case "pattern" ->
                        !BEYOND_A_GRAMMAR.matcher(value.stringValue()).find();
                    default -> true;
                };
    }

    String parameterName(String name) {
        return parameterName.matcher(name).matches() ? name : ParameterNames.alias(name);
    }

    private static String freeName(String action, Set<String> taken, Map<String, Integer> uses) {
        String plain = action.replaceAll("[^\\w-]+", "_").replaceFirst("^(?![A-Za-z])_?", "action_");
        // Room is left for a number that tells it from its like.
        String stem = plain.substring(0, Math.min(MAX_NAME - 8, plain.length()));
        String name = stem;
        while (!taken.add(name)) {
            name = stem + "_" + (uses.merge(stem, 1, Integer::sum) + 1);
        }
        return name;
    }
}
