package a2g.sidecar.gamespec.tools;

import a2g.sidecar.gamespec.action.FlatSchemas;
import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.gamespec.schema.JsonValues;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Rewrites one tool's flat schema for a provider. What the provider has no keyword for goes into the description. */
final class ProviderSchema {
    /** OpenAI's limits on the enums of one schema. The second is the least of those on their text. */
    private static final int MAX_ENUM_VALUES = 1000;

    private static final int MAX_ENUM_TEXT = 15_000;
    private static final int MAX_NOTE = 500;
    private static final List<String> SCALARS = List.of("string", "number", "boolean");
    private static final List<String> OF_NUMBERS =
            List.of("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf");
    private static final Map<String, List<String>> KEYWORDS = Map.of(
            "number",
            OF_NUMBERS,
            "integer",
            OF_NUMBERS,
            "string",
            List.of("minLength", "maxLength", "pattern", "format"),
            "array",
            List.of("minItems", "maxItems", "uniqueItems", "prefixItems"));

    private final Provider provider;
    private final FlatSchemas flat = new FlatSchemas(new Budget());
    private int enumValues;
    private int enumText;

    ProviderSchema(Provider provider) {
        this.provider = provider;
    }

    ObjectNode of(JsonNode inputSchema) {
        return convert(inputSchema, false);
    }

    /** @param needsNull whether null is the only way to leave the value out */
    private ObjectNode convert(JsonNode schema, boolean needsNull) {
        List<JsonNode> choices = choices(schema);
        boolean isNullable = needsNull
                || choices.stream()
                        .filter(choice -> choice.has("type") || choice.has("enum"))
                        .anyMatch(FlatSchemas::admitsNull);
        List<String> notes = new ArrayList<>();
        List<ObjectNode> forms = new ArrayList<>();
        for (JsonNode choice : choices) {
            if (choices.size() > 1 && FlatSchemas.types(choice).equals(List.of("null"))) {
                continue;
            }
            for (String type : types(choice)) {
                ObjectNode form = ofType(type, choice, notes);
                if (provider == Provider.GEMINI) {
                    // Vertex refuses any keyword beside anyOf, so each form says everything itself.
                    finish(form, schema, isNullable, notes);
                    notes.clear();
                }
                forms.add(form);
            }
        }
        ObjectNode result = forms.size() == 1
                ? forms.get(0)
                : Json.object().set("anyOf", Json.array().addAll(forms));
        if (provider != Provider.GEMINI) {
            finish(result, schema, isNullable, notes);
        }
        return result;
    }

    /** A union's types that the rest of its schema allows, each with its own values; or else the schema alone. */
    private static List<JsonNode> choices(JsonNode schema) {
        List<String> declared = jsonTypes(schema);
        List<JsonNode> choices = schema.path("anyOf")
                .valueStream()
                .filter(choice -> declared.isEmpty() || declared.containsAll(jsonTypes(choice)))
                .<JsonNode>map(choice -> Json.object().setAll(schema.asObject()).setAll(choice.asObject()))
                .toList();
        return choices.isEmpty() || schema.has("enum") ? List.of(schema) : choices;
    }

    private static List<String> jsonTypes(JsonNode schema) {
        return FlatSchemas.types(schema).stream()
                .map(type -> type.equals("integer") ? "number" : type)
                .toList();
    }

    private void finish(ObjectNode result, JsonNode schema, boolean isNullable, List<String> notes) {
        if (isNullable) {
            allowNull(result);
        }
        copy("default", schema, result, notes);
        String note = notes.isEmpty() ? "" : "(" + Text.oneLine(String.join("; ", notes), MAX_NOTE) + ")";
        String description = (schema.path("description").asString("") + " " + note).strip();
        if (!description.isEmpty()) {
            result.put("description", description);
        }
    }

    /** Every provider wants a type. Null is not among these. */
    private static List<String> types(JsonNode schema) {
        List<String> declared = FlatSchemas.types(schema);
        Stream<String> named = !schema.has("enum")
                ? declared.stream()
                : schema.get("enum")
                        .valueStream()
                        .map(JsonValues::type)
                        .map(type -> type.equals("number") && declared.contains("integer") ? "integer" : type);
        List<String> types =
                named.filter(type -> !type.equals("null")).distinct().toList();
        if (!types.isEmpty()) {
            return types;
        }
        if (schema.has("properties") || schema.has("required")) {
            return List.of("object");
        }
        if (schema.has("items")) {
            return List.of("array");
        }
        return Stream.of("number", "string", "array")
                .filter(type -> KEYWORDS.getOrDefault(type, List.of()).stream().anyMatch(schema::has))
                .findFirst()
                .map(List::of)
                .orElse(SCALARS);
    }

    private ObjectNode ofType(String type, JsonNode schema, List<String> notes) {
        ObjectNode result = Json.object().put("type", type);
        KEYWORDS.getOrDefault(type, List.of()).forEach(keyword -> copy(keyword, schema, result, notes));
        List<JsonNode> values = schema.path("enum")
                .valueStream()
                .filter(value -> JsonValues.type(value).equals(type.equals("integer") ? "number" : type))
                .toList();
        if (!values.isEmpty()) {
            list(values, result, notes);
        }
        switch (type) {
            case "object" -> fields(schema, values, result);
            case "array" -> items(schema, values, result);
            case "number", "integer" -> includeBounds(schema, result);
            default -> {}
        }
        return result;
    }

    private void copy(String keyword, JsonNode schema, ObjectNode result, List<String> notes) {
        JsonNode value = schema.get(keyword);
        if (value != null && provider.takes(keyword, value)) {
            result.set(keyword, value);
        } else if (value != null && !value.isNull()) {
            notes.add(keyword + ": " + (value.isString() ? value.stringValue() : Json.text(value)));
        }
    }

    private void list(List<JsonNode> values, ObjectNode result, List<String> notes) {
        ArrayNode listed = Json.array().addAll(values);
        int text = Json.text(listed).length();
        JsonNode first = values.get(0);
        boolean isTaken = switch (provider) {
            case OPENAI ->
                !first.isContainer()
                        && enumValues + values.size() < MAX_ENUM_VALUES
                        && enumText + text <= MAX_ENUM_TEXT;
            case ANTHROPIC -> true;
            case GEMINI -> first.isString();
        };
        if (isTaken) {
            // One more, for the null that may be added.
            enumValues += values.size() + 1;
            enumText += text;
            result.set("enum", listed);
            return;
        }
        notes.add(0, Wording.oneOf(values));
        if (first.isNumber()) {
            result.putIfAbsent("minimum", Collections.min(values, JsonValues::compare));
            result.putIfAbsent("maximum", Collections.max(values, JsonValues::compare));
        }
    }

    /** Where an exclusive bound cannot be said, the nearest inclusive one still guides the model. */
    private void includeBounds(JsonNode schema, ObjectNode result) {
        for (int side : new int[] {1, -1}) {
            String exclusive = side > 0 ? "exclusiveMinimum" : "exclusiveMaximum";
            String inclusive = side > 0 ? "minimum" : "maximum";
            if (!schema.has(exclusive) || result.has(exclusive)) {
                continue;
            }
            BigDecimal bound = schema.get(exclusive).decimalValue();
            if (result.path("type").stringValue().equals("integer")) {
                bound = bound.setScale(0, side > 0 ? RoundingMode.FLOOR : RoundingMode.CEILING)
                        .add(BigDecimal.valueOf(side));
            }
            if (!result.has(inclusive)
                    || side * bound.compareTo(result.get(inclusive).decimalValue()) > 0) {
                result.put(inclusive, bound);
            }
        }
    }

    private void fields(JsonNode schema, List<JsonNode> values, ObjectNode result) {
        ObjectNode declared = Json.object();
        schema.path("properties").properties().forEach(field -> declared.set(field.getKey(), field.getValue()));
        if (declared.isEmpty()) {
            // Listed objects show which fields there are.
            values.stream()
                    .flatMap(value -> value.properties().stream())
                    .forEach(field -> declared.withObjectProperty(field.getKey())
                            .withArrayProperty("enum")
                            .add(field.getValue()));
            declared.forEach(field -> ((ObjectNode) field)
                    .set(
                            "enum",
                            Json.array()
                                    .addAll(field.get("enum")
                                            .valueStream()
                                            .distinct()
                                            .toList())));
        }
        Set<String> needed = schema.path("required")
                .valueStream()
                .map(JsonNode::stringValue)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        needed.forEach(name -> declared.putIfAbsent(name, Json.object()));
        boolean isStrict = provider == Provider.OPENAI;
        ObjectNode properties = result.putObject("properties");
        ArrayNode required = Json.array();
        declared.forEachEntry((name, field) -> {
            if (!admitsNothing(field)) {
                String shown = provider.parameterName(name);
                properties.set(shown, convert(field, isStrict && !needed.contains(name)));
                if (isStrict || needed.contains(name)) {
                    required.add(shown);
                }
            }
        });
        if (isStrict || !required.isEmpty()) {
            result.set("required", required);
        }
        JsonNode others = schema.path("additionalProperties");
        if (isStrict || (provider == Provider.ANTHROPIC && FlatSchemas.isClosed(schema))) {
            result.put("additionalProperties", false);
        } else if (provider == Provider.ANTHROPIC && !others.isEmpty()) {
            result.set("additionalProperties", convert(others, false));
        }
    }

    /** Every array needs one schema for its items, so a tuple's are united. */
    private void items(JsonNode schema, List<JsonNode> values, ObjectNode result) {
        JsonNode items = schema.path("items");
        int inTuple = schema.path("prefixItems").size();
        if (admitsNothing(items)) {
            result.put("maxItems", inTuple);
        }
        try {
            for (JsonNode item : schema.path("prefixItems")) {
                items = FlatSchemas.orFalse(flat.unite(items, item));
            }
        } catch (Budget.Spent e) {
            items = Json.object();
        }
        if (items.isMissingNode() && !values.isEmpty()) {
            items = Json.object()
                    .set(
                            "enum",
                            Json.array()
                                    .addAll(values.stream()
                                            .flatMap(JsonNode::valueStream)
                                            .distinct()
                                            .toList()));
        }
        result.set("items", convert(items, false));
    }

    private void allowNull(ObjectNode result) {
        if (provider == Provider.GEMINI) {
            result.put("nullable", true);
        } else if (result.has("anyOf")) {
            result.withArrayProperty("anyOf").addObject().put("type", "null");
        } else {
            result.set("type", Json.strings(List.of(result.path("type").stringValue(), "null")));
            if (result.has("enum")) {
                result.withArrayProperty("enum").addNull();
            }
        }
    }

    private static boolean admitsNothing(JsonNode schema) {
        return (schema.isBoolean() && !schema.booleanValue())
                || (schema.has("enum") && schema.get("enum").isEmpty());
    }
}
