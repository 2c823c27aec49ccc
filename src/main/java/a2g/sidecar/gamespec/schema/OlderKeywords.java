package a2g.sidecar.gamespec.schema;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** How 2020-12 says what older drafts and OpenAPI 3.0 say otherwise. */
final class OlderKeywords {
    private static final Map<String, String> REPLACEMENTS = Map.of(
            "id", "$id",
            "nullable", "\"null\" among the types, as in \"type\": [\"string\", \"null\"]",
            "discriminator", "oneOf, with a const in each branch",
            "dependencies", "dependentRequired or dependentSchemas",
            "additionalItems", "items, beside prefixItems",
            "$recursiveRef", "$dynamicRef",
            "$recursiveAnchor", "$dynamicAnchor",
            "divisibleBy", "multipleOf",
            "extends", "allOf",
            "disallow", "not");

    private OlderKeywords() {}

    /** A sentence to add to a message about the keyword, or nothing if this is no older form. */
    static String advice(String keyword, JsonNode value) {
        String form = switch (keyword) {
            case "items" -> value.isArray() ? "prefixItems for an array of schemas" : null;
            case "exclusiveMinimum", "exclusiveMaximum" ->
                value.isBoolean()
                        ? "the bound itself as %s, in place of %s"
                                .formatted(keyword, keyword.equals("exclusiveMinimum") ? "minimum" : "maximum")
                        : null;
            case "required" ->
                value.isBoolean() ? "the property's name in a required array of the object that holds it" : null;
            case "$id" -> value.asString("").contains("#") ? "$anchor for a name after #" : null;
            case "type" -> ofType(value);
            default -> REPLACEMENTS.get(keyword);
        };
        return form == null ? "" : ". In 2020-12, write " + form;
    }

    private static @Nullable String ofType(JsonNode type) {
        if (type.isArray()) {
            return type.valueStream().anyMatch(JsonNode::isObject) ? "anyOf for a choice of schemas" : null;
        }
        return switch (type.asString("")) {
            case "any" -> "no type for any value";
            case "file" -> "\"string\" with a contentMediaType";
            default -> null;
        };
    }
}
