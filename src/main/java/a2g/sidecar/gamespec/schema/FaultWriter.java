package a2g.sidecar.gamespec.schema;

import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.gamespec.schema.Alternatives.Miss;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import com.networknt.schema.Error;
import com.networknt.schema.path.NodePath;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.StringNode;

/**
 * Words the library's errors as faults that name the field and say what it must be.
 *
 * @param schemas the schema at a location, so that a message can tell of the keywords beside the one that failed
 * @param whole what to call the value itself
 */
record FaultWriter(
        Function<NodePath, JsonNode> schemas, @Nullable String actionKey, String whole) {
    private static final List<Map.Entry<String, String>> BOUNDS = List.of(
            Map.entry("minimum", "at least "),
            Map.entry("exclusiveMinimum", "more than "),
            Map.entry("maximum", "at most "),
            Map.entry("exclusiveMaximum", "less than "),
            Map.entry("multipleOf", "a multiple of "));
    private static final Set<String> ABOUT_A_PROPERTY =
            Keywords.words("required additionalProperties unevaluatedProperties propertyNames");

    List<Fault> write(List<Error> errors) {
        String actionPath = actionKey == null ? null : Wording.step(actionKey);
        List<Miss> misses = Alternatives.narrow(errors, actionPath);
        if (misses.stream().anyMatch(miss -> miss.path().equals(actionPath))) {
            return List.of(Fault.UNKNOWN_ACTION);
        }
        return misses.stream()
                .limit(5L * SchemaValidator.MAX_FAULTS)
                .map(this::fault)
                .distinct()
                .limit(SchemaValidator.MAX_FAULTS)
                .toList();
    }

    private Fault fault(Miss miss) {
        Error error = miss.error();
        String path = miss.path();
        if (miss.is("dependentRequired")) {
            path += Wording.step(String.valueOf(error.getArguments()[0]));
        } else if (miss.is("not") && !forbidden(error).isEmpty()) {
            List<JsonNode> names = forbidden(error);
            path += Wording.step(names.get(names.size() - 1).stringValue());
        } else if (error.getProperty() != null && ABOUT_A_PROPERTY.contains(error.getKeyword())) {
            path += Wording.step(error.getProperty());
        }
        return new Fault(path, (path.isEmpty() ? whole : Wording.field(path)) + " " + demand(miss) + reason(error));
    }

    /** A demand that another field brought about can also be met by leaving that field out. */
    private String reason(Error error) {
        for (NodePath at = error.getEvaluationPath(); at != null && at.getParent() != null; at = at.getParent()) {
            if (at.getParent().getParent() != null
                    && "dependentSchemas".equals(at.getParent().getElement(-1))
                    && isField(at.getElement(-1))) {
                return " (because " + Wording.clip(String.valueOf(at.getElement(-1))) + " is given)";
            }
        }
        return "";
    }

    /** A keyword follows the name only where a property is itself called dependentSchemas, as in the metaschema. */
    private boolean isField(Object step) {
        return !step.equals(actionKey) && !Keywords.constrains(step.toString());
    }

    private String demand(Miss miss) {
        Error error = miss.error();
        NodePath holder = error.getSchemaLocation().getFragment().getParent();
        JsonNode schema = holder == null ? MissingNode.getInstance() : schemas.apply(holder);
        JsonNode argument = Objects.requireNonNullElse(error.getSchemaNode(), MissingNode.getInstance());
        JsonNode value = Objects.requireNonNullElse(error.getInstanceNode(), MissingNode.getInstance());
        String keyword = String.valueOf(error.getKeyword());
        String limit = keyword.startsWith("min") ? "at least " : "at most ";
        return switch (keyword) {
            case "const", "enum" -> must(Wording.oneOf(miss.allowed()), value);
            case "type" -> must(types(argument), value);
            case "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf" ->
                must(range(schema.has(keyword) ? schema : Json.object().set(keyword, argument)), value);
            case "minLength", "maxLength" -> must(limit + Wording.value(argument) + " characters long", value);
            case "minItems", "maxItems" ->
                "must have " + limit + Wording.value(argument) + " items, not " + value.size();
            case "minProperties", "maxProperties" ->
                "must have " + limit + Wording.value(argument) + " fields, not " + value.size();
            case "pattern" ->
                "must match the pattern " + Text.oneLine(argument.asString(""), 200) + ", which " + Wording.value(value)
                        + " does not";
            case "uniqueItems" -> "must not hold the same item twice";
            case "required" ->
                "is required" + expected(schema.path("properties").path(error.getProperty()));
            case "dependentRequired" ->
                "is required when " + Wording.clip(String.valueOf(error.getArguments()[1])) + " is given";
            case "additionalProperties" -> "is not allowed: leave it out" + known(schema, miss.path());
            case "unevaluatedProperties" -> "is not allowed: leave it out";
            case "false" -> miss.path().isEmpty() ? "is not allowed by its schema" : "is not allowed: leave it out";
            case "propertyNames" -> "is not an allowed name";
            case "items", "unevaluatedItems" -> "has more items than its schema allows";
            case "contains", "minContains", "maxContains" -> "must have " + contained(schema);
            case "oneOf" -> "fits more than one of the forms that its schema allows, and must fit just one";
            case "not" ->
                switch (forbidden(error).size()) {
                    case 0 -> "must not be " + Wording.value(value);
                    case 1 -> "is not allowed: leave it out";
                    default -> "makes a set of fields that is not allowed: " + Wording.values(forbidden(error));
                };
            default -> "fails its schema's " + keyword;
        };
    }

    /** The fields that a {@code not} of {@code required} forbids together, and that the value has. */
    private static List<JsonNode> forbidden(Error error) {
        JsonNode refused = error.getSchemaNode();
        return Stream.concat(Stream.of(refused), refused.path("anyOf").valueStream())
                .filter(schema -> !schema.has("properties"))
                .map(schema -> schema.path("required").valueStream().toList())
                .filter(names -> !names.isEmpty()
                        && names.stream()
                                .allMatch(name -> error.getInstanceNode().has(name.stringValue())))
                .findFirst()
                .orElse(List.of());
    }

    private static String must(String expected, JsonNode value) {
        return "must be " + expected + ", not " + Wording.value(value);
    }

    private static String types(JsonNode type) {
        return (type.isArray() ? type.valueStream() : Stream.of(type))
                .map(name -> name.asString(""))
                .map(name -> name.equals("null") ? name : (name.matches("[aio].*") ? "an " : "a ") + name)
                .collect(Collectors.joining(" or "));
    }

    private static String range(JsonNode schema) {
        return BOUNDS.stream()
                .filter(bound -> schema.has(bound.getKey()))
                .map(bound -> bound.getValue() + Wording.value(schema.get(bound.getKey())))
                .collect(Collectors.joining(" and "));
    }

    private static String expected(JsonNode schema) {
        if (schema.has("enum") || schema.has("const")) {
            return ", and must be "
                    + Wording.oneOf(schema.has("enum") ? schema.get("enum").values() : List.of(schema.get("const")));
        }
        String range = range(schema);
        return schema.has("type")
                ? ", and must be " + types(schema.get("type")) + (range.isEmpty() ? "" : ", " + range)
                : "";
    }

    private String known(JsonNode schema, String path) {
        List<JsonNode> names = schema.path("properties").propertyNames().stream()
                .filter(name -> !(path.isEmpty() && name.equals(actionKey)))
                .<JsonNode>map(StringNode::valueOf)
                .toList();
        return names.isEmpty() ? "" : ". The fields here are " + Wording.values(names);
    }

    private static String contained(JsonNode schema) {
        String least = schema.has("minContains") ? Wording.value(schema.get("minContains")) : "1";
        String most = schema.has("maxContains") ? " and at most " + Wording.value(schema.get("maxContains")) : "";
        return "at least " + least + most + " of the items that its schema's contains describes";
    }
}
