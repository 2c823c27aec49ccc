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
        // OpenAI's page below, and Anthropic's refusal in https://github.com/anthropics/claude-code/issues/27337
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
     * Google's SDK converts an MCP tool itself, in google/genai/_mcp_utils.py. Version 1.68.0 drops anyOf, which leaves no
     * type. Later ones fail on an additionalProperties of true or false: https://github.com/googleapis/python-genai/issues/2393
     */
    public static void assertGoogleGenaiConverts(JsonNode schema) {
        assertTakes(Provider.GEMINI, schema);
        assertThat(parts(schema)).noneMatch(part -> part.has("anyOf") || part.has("additionalProperties"));
    }

    /** "Supported schemas" in https://developers.openai.com/api/docs/guides/structured-outputs */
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

    /** The API's refusal, in https://github.com/anthropics/claude-code/issues/79418 */
    private static void assertAnthropic(JsonNode part) {
        assertThat(part.path("properties").propertyNames()).allMatch(name -> name.matches("[\\w.-]{1,64}"));
    }

    /** The fields of Schema, and the rule for names in FunctionDeclaration.parameters, in google/genai/types.py (1.68.0). */
    private static void assertGemini(JsonNode part) {
        assertKeywords(
                part,
                "type description nullable enum anyOf properties required items minItems maxItems minLength maxLength"
                        + " pattern format minimum maximum");
        assertThat(part.path("enum").values()).allMatch(JsonNode::isString);
        assertThat(part.path("properties").propertyNames()).allMatch(name -> name.matches("[A-Za-z_]\\w{0,63}"));
        if (part.has("anyOf")) {
            // Vertex refuses anything beside it: https://github.com/BerriAI/litellm/issues/11164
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
