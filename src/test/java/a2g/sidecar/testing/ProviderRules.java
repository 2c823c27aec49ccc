package a2g.sidecar.testing;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.gamespec.tools.Provider;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The rules that LLM providers set for a tool's schema, each with its source. No provider is called. */
public final class ProviderRules {
    private ProviderRules() {}

    public static void assertTakes(Provider provider, JsonNode schema) {
        // Each takes only an object at the root, and no union there: the pages below.
        assertThat(schema.path("type").asString("")).isEqualTo("object");
        assertThat(schema.has("anyOf")).isFalse();
        for (JsonNode part : parts(schema).toList()) {
            switch (provider) {
                case OPENAI -> assertStrictOpenAi(part);
                case ANTHROPIC -> assertAnthropic(part);
                case GEMINI -> assertGemini(part);
            }
        }
    }

    /**
     * Google's SDK converts an MCP tool itself, in google/genai/_mcp_utils.py and Schema.from_json_schema (1.68.0). It
     * drops anyOf, which leaves no type; turns a type with null into nullable; and keeps an enum as it is.
     */
    public static void assertGoogleGenaiConverts(JsonNode schema) {
        parts(schema).forEach(part -> {
            assertThat(types(part)).as("%s", part).containsAnyOf("object", "array", "string", "number", "boolean");
            assertThat(types(part).stream().filter(type -> !type.equals("null"))).hasSize(1);
            assertThat(part.path("additionalProperties").asBoolean(false)).isFalse();
            assertThat(part.path("enum").values()).allMatch(JsonNode::isString);
        });
    }

    /** https://platform.openai.com/docs/guides/structured-outputs#supported-schemas */
    private static void assertStrictOpenAi(JsonNode part) {
        assertKeywords(
                part,
                "type description enum anyOf properties required additionalProperties items minItems maxItems"
                        + " pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf");
        if (types(part).contains("object")) {
            // Every object is closed, and every field is required.
            assertThat(part.path("additionalProperties").asBoolean(true)).isFalse();
            assertThat(part.get("required").valueStream().map(JsonNode::stringValue))
                    .containsExactlyInAnyOrderElementsOf(part.get("properties").propertyNames());
        }
    }

    /** The API's refusal: "Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'". */
    private static void assertAnthropic(JsonNode part) {
        assertThat(part.path("properties").propertyNames()).allMatch(name -> name.matches("[\\w.-]{1,64}"));
    }

    /** https://ai.google.dev/api/caching#Schema */
    private static void assertGemini(JsonNode part) {
        assertKeywords(
                part,
                "type description nullable enum anyOf properties required items minItems maxItems minLength maxLength"
                        + " pattern format minimum maximum");
        assertThat(part.path("enum").values()).allMatch(JsonNode::isString);
        if (part.has("anyOf")) {
            // Vertex refuses anything beside it: https://github.com/google/adk-python/issues/3281
            assertThat(part.propertyNames()).containsExactly("anyOf");
        } else {
            assertThat(part.path("type").isString()).as("%s", part).isTrue();
        }
    }

    private static void assertKeywords(JsonNode part, String allowed) {
        assertThat(part.propertyNames()).containsAnyOf("type", "anyOf").isSubsetOf(allowed.split(" "));
        assertThat(part.has("items")).as("%s", part).isEqualTo(types(part).contains("array"));
    }

    private static List<String> types(JsonNode part) {
        JsonNode type = part.path("type");
        return (type.isString() ? Stream.of(type) : type.valueStream())
                .map(JsonNode::stringValue)
                .toList();
    }

    private static Stream<JsonNode> parts(JsonNode schema) {
        Stream<JsonNode> inner = Stream.of(
                        schema.path("properties").valueStream(),
                        schema.path("anyOf").valueStream(),
                        Stream.ofNullable(schema.get("items")))
                .flatMap(some -> some);
        return Stream.concat(Stream.of(schema), inner.flatMap(ProviderRules::parts));
    }
}
