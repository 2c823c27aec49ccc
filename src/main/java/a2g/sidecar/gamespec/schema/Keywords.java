package a2g.sidecar.gamespec.schema;

import a2g.sidecar.gamespec.fault.Wording;
import java.util.Set;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;

/** The keywords of JSON Schema 2020-12, by what they hold. */
public final class Keywords {
    public static final Set<String> ONE_SCHEMA = words("additionalProperties unevaluatedProperties propertyNames items"
            + " unevaluatedItems contains not if then else");
    static final Set<String> SCHEMA_LIST = words("allOf anyOf oneOf prefixItems");
    static final Set<String> SCHEMA_MAP = words("properties patternProperties dependentSchemas");
    public static final Set<String> DEFINITIONS = words("$defs definitions");
    static final Set<String> REFERENCES = words("$ref $dynamicRef");
    static final Set<String> ASSERTIONS = words("type enum const multipleOf minimum exclusiveMinimum maximum"
            + " exclusiveMaximum minLength maxLength pattern minItems maxItems uniqueItems minContains maxContains"
            + " minProperties maxProperties required dependentRequired");

    /** Their subschemas apply to the value itself, not to a part of it. */
    static final Set<String> IN_PLACE = words("allOf anyOf oneOf not if then else dependentSchemas");

    /** Those of older drafts and of OpenAPI, which mark a block as a schema though they change nothing. */
    static final Set<String> RETIRED =
            words("id dependencies additionalItems $recursiveRef $recursiveAnchor nullable discriminator");

    private static final Set<String> OTHERS = words("$schema $id $anchor $dynamicAnchor $vocabulary $comment title"
            + " description default example examples deprecated readOnly writeOnly format contentEncoding"
            + " contentMediaType contentSchema");

    private Keywords() {}

    public static Set<String> words(String text) {
        return Set.of(text.split(" ", -1));
    }

    static boolean constrains(String name) {
        return ASSERTIONS.contains(name)
                || REFERENCES.contains(name)
                || ONE_SCHEMA.contains(name)
                || SCHEMA_LIST.contains(name)
                || SCHEMA_MAP.contains(name);
    }

    static boolean isKnown(String name) {
        return constrains(name)
                || DEFINITIONS.contains(name)
                || OTHERS.contains(name)
                || RETIRED.contains(name)
                || name.startsWith("x-");
    }

    /** Visits the subschemas that one keyword holds, each with its JSON Pointer from the keyword's value. */
    public static void forEachSubschema(String keyword, JsonNode value, BiConsumer<String, JsonNode> visitor) {
        if (ONE_SCHEMA.contains(keyword)) {
            visitor.accept("", value);
        } else if (SCHEMA_LIST.contains(keyword) && value.isArray()) {
            for (int i = 0; i < value.size(); i++) {
                visitor.accept("/" + i, value.get(i));
            }
        } else if (SCHEMA_MAP.contains(keyword) || DEFINITIONS.contains(keyword)) {
            value.properties().forEach(entry -> visitor.accept(Wording.step(entry.getKey()), entry.getValue()));
        }
    }
}
