package a2g.sidecar.gamespec.action;

import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.schema.JsonValues;
import a2g.sidecar.gamespec.schema.Keywords;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Joins schemas that have no references or combinators into one of the same kind. Null stands for the schema that admits
 * nothing. Where one flat schema cannot say exactly what several do, it admits more, and the judge has the last word.
 * The one combinator that a result may have is the {@code anyOf} of {@link UnionTypes}.
 */
public final class FlatSchemas {
    private static final Set<String> LOWER =
            Keywords.words("minimum exclusiveMinimum minLength minItems minProperties");
    private static final Set<String> UPPER =
            Keywords.words("maximum exclusiveMaximum maxLength maxItems maxProperties");
    private static final Set<String> NUMERIC =
            Keywords.words("minimum exclusiveMinimum maximum exclusiveMaximum multipleOf");
    private static final Set<String> TEXTUAL = Keywords.words("minLength maxLength pattern format");
    private static final Set<String> OF_LISTS = Keywords.words("items prefixItems minItems maxItems uniqueItems");
    private static final Set<String> OF_OBJECTS =
            Keywords.words("required additionalProperties minProperties maxProperties");

    private final Budget budget;

    public FlatSchemas(Budget budget) {
        this.budget = budget;
    }

    public static boolean isList(JsonNode schema) {
        return types(schema).contains("array");
    }

    static boolean isObject(JsonNode schema) {
        return types(schema).contains("object") || schema.has("properties");
    }

    public static boolean admitsNull(JsonNode schema) {
        return !isFalse(schema)
                && allows(schema, "null")
                && (!schema.has("enum") || schema.get("enum").valueStream().anyMatch(JsonNode::isNull));
    }

    static boolean isNumeric(JsonNode schema) {
        return types(schema).contains("number")
                || types(schema).contains("integer")
                || schema.path("enum").path(0).isNumber();
    }

    public static boolean requires(JsonNode schema, String property) {
        return schema.path("required").valueStream().anyMatch(name -> property.equals(name.stringValue()));
    }

    public static boolean isClosed(JsonNode schema) {
        return isFalse(schema.path("additionalProperties"));
    }

    static boolean isFalse(JsonNode schema) {
        return schema.equals(BooleanNode.FALSE);
    }

    public static JsonNode orFalse(@Nullable ObjectNode schema) {
        return schema == null ? BooleanNode.FALSE : schema;
    }

    /** What both admit. The second's description wins, being the more specific. */
    @Nullable
    public ObjectNode intersect(@Nullable JsonNode first, @Nullable JsonNode second) {
        if (!(first instanceof ObjectNode a) || !(second instanceof ObjectNode b)) {
            return null;
        }
        budget.spend(16L * (a.size() + b.size() + 1));
        ObjectNode both = Json.object().setAll(a).setAll(b);
        a.forEachEntry((keyword, mine) -> {
            JsonNode theirs = b.get(keyword);
            if (theirs != null) {
                both.set(keyword, stricter(keyword, mine, theirs));
            }
        });
        if (a.has("type") && b.has("type")) {
            Set<String> types = new LinkedHashSet<>(types(a));
            types.addAll(types(b));
            types.removeIf(type -> !allows(a, type) || !allows(b, type));
            setTypes(both, types);
        }
        if (both.has("properties")) {
            both.set(
                    "properties",
                    properties(
                            a,
                            b,
                            (mine, theirs) -> mine != null && theirs != null
                                    ? orFalse(intersect(mine, theirs))
                                    : isClosed(mine == null ? a : b)
                                            ? BooleanNode.FALSE
                                            : Objects.requireNonNull(mine == null ? theirs : mine)));
        }
        boolean isEmpty = Stream.of("enum", "type").map(both::path).anyMatch(list -> list.isArray() && list.isEmpty());
        return isEmpty ? null : both;
    }

    /** What either admits. */
    @Nullable
    public ObjectNode unite(@Nullable JsonNode first, @Nullable JsonNode second) {
        if (!(first instanceof ObjectNode a) || !(second instanceof ObjectNode b)) {
            return first instanceof ObjectNode only ? only : second instanceof ObjectNode only ? only : null;
        }
        ObjectNode mine = spelledLike(boundedLike(a, b), b);
        ObjectNode theirs = spelledLike(boundedLike(b, a), a);
        ObjectNode either = uniteObjects(mine, theirs);
        either.remove("anyOf");
        ArrayNode types = either.has("enum") ? Json.array() : UnionTypes.of(mine, theirs, budget);
        return types.isEmpty() ? either : either.set("anyOf", types);
    }

    /** Listed numbers have bounds too. Said so, they widen the other schema's range and do not undo it. */
    private ObjectNode boundedLike(ObjectNode schema, ObjectNode other) {
        if (other.has("enum")) {
            return schema;
        }
        budget.spend(16L * schema.path("enum").size());
        List<JsonNode> numbers =
                schema.path("enum").valueStream().filter(JsonNode::isNumber).toList();
        return numbers.isEmpty()
                ? schema
                : Json.object()
                        .setAll(schema)
                        .set("minimum", Collections.min(numbers, JsonValues::compare))
                        .set("maximum", Collections.max(numbers, JsonValues::compare));
    }

    /** A type and an enum can both say "only null". Said as the other schema says it, that one's keywords survive. */
    private static ObjectNode spelledLike(ObjectNode schema, ObjectNode other) {
        JsonNode values = schema.path("enum");
        if (!types(schema).equals(List.of("null"))
                && !(values.size() == 1 && values.get(0).isNull())) {
            return schema;
        }
        ObjectNode spelled = Json.object().setAll(schema).put("type", "null");
        return other.has("enum") ? spelled.set("enum", Json.array().addNull()) : spelled;
    }

    private ObjectNode uniteObjects(ObjectNode a, ObjectNode b) {
        budget.spend(16L * (a.size() + b.size() + 1));
        ObjectNode either = Json.object();
        Json.object().setAll(b).setAll(a).forEachEntry((keyword, value) -> {
            boolean isShared = a.has(keyword) && b.has(keyword);
            JsonNode kept = isShared
                    ? looser(keyword, value, b.get(keyword))
                    : bearsOn(keyword, a.has(keyword) ? b : a) ? null : value;
            if (kept != null) {
                either.set(keyword, kept);
            }
        });
        if (a.has("type") && b.has("type")) {
            Set<String> types = new LinkedHashSet<>(types(a));
            types.addAll(types(b));
            setTypes(either, types);
        }
        if (a.has("properties") || b.has("properties")) {
            either.set("properties", properties(a, b, (mine, theirs) -> orFalse(unite(mine, theirs))));
        }
        return either;
    }

    private ObjectNode properties(
            JsonNode a, JsonNode b, BiFunction<@Nullable JsonNode, @Nullable JsonNode, JsonNode> join) {
        Set<String> names = new LinkedHashSet<>(a.path("properties").propertyNames());
        names.addAll(b.path("properties").propertyNames());
        budget.spend(16L * names.size());
        ObjectNode joined = Json.object();
        names.forEach(name -> joined.set(
                name,
                join.apply(a.path("properties").get(name), b.path("properties").get(name))));
        return joined;
    }

    private JsonNode stricter(String keyword, JsonNode a, JsonNode b) {
        if (LOWER.contains(keyword) || UPPER.contains(keyword)) {
            return (JsonValues.compare(a, b) > 0) == LOWER.contains(keyword) ? a : b;
        }
        return switch (keyword) {
            case "enum" -> common(a, b);
            case "required" -> merged(a, b);
            case "multipleOf" -> JsonValues.isMultiple(a.decimalValue(), b.decimalValue()) ? a : b;
            case "uniqueItems" -> a.booleanValue() ? a : b;
            case "items", "additionalProperties" -> orFalse(intersect(a, b));
            default -> b;
        };
    }

    private @Nullable JsonNode looser(String keyword, JsonNode a, JsonNode b) {
        if (LOWER.contains(keyword) || UPPER.contains(keyword)) {
            return (JsonValues.compare(a, b) < 0) == LOWER.contains(keyword) ? a : b;
        }
        return switch (keyword) {
            case "enum" -> merged(a, b);
            case "required" -> common(a, b);
            case "items", "additionalProperties" -> orFalse(unite(a, b));
            case "description" ->
                a.stringValue().contains(b.stringValue())
                        ? a
                        : StringNode.valueOf(
                                Text.oneLine(a.stringValue() + " / " + b.stringValue(), Flattener.MAX_DESCRIPTION));
            case "type", "properties" -> a;
            default -> JsonValues.key(a, budget).equals(JsonValues.key(b, budget)) ? a : null;
        };
    }

    /** Whether the keyword could refuse a value that the schema admits, as {@code minimum} cannot refuse a null. */
    private static boolean bearsOn(String keyword, JsonNode schema) {
        if (NUMERIC.contains(keyword)) {
            return allows(schema, "integer") && mayList(schema, "number");
        }
        if (TEXTUAL.contains(keyword) || OF_LISTS.contains(keyword) || OF_OBJECTS.contains(keyword)) {
            String type = TEXTUAL.contains(keyword) ? "string" : OF_LISTS.contains(keyword) ? "array" : "object";
            return allows(schema, type) && mayList(schema, type);
        }
        return !keyword.equals("description");
    }

    private static boolean mayList(JsonNode schema, String type) {
        return !schema.has("enum")
                || schema.get("enum").valueStream().map(JsonValues::type).anyMatch(type::equals);
    }

    private ArrayNode common(JsonNode a, JsonNode b) {
        Set<String> theirs =
                b.valueStream().map(value -> JsonValues.key(value, budget)).collect(Collectors.toSet());
        return Json.array()
                .addAll(a.valueStream()
                        .filter(value -> theirs.contains(JsonValues.key(value, budget)))
                        .toList());
    }

    private ArrayNode merged(JsonNode a, JsonNode b) {
        Map<String, JsonNode> values = new LinkedHashMap<>();
        Stream.concat(a.valueStream(), b.valueStream())
                .forEach(value -> values.putIfAbsent(JsonValues.key(value, budget), value));
        return Json.array().addAll(values.values());
    }

    public static List<String> types(JsonNode schema) {
        JsonNode type = schema.path("type");
        return (type.isString() ? Stream.of(type) : type.valueStream())
                .map(JsonNode::stringValue)
                .toList();
    }

    private static boolean allows(JsonNode schema, String type) {
        List<String> types = types(schema);
        return !schema.has("type") || types.contains(type) || (type.equals("integer") && types.contains("number"));
    }

    private static void setTypes(ObjectNode schema, Set<String> types) {
        ArrayNode list = Json.array();
        types.stream()
                .filter(type -> !(type.equals("integer") && types.contains("number")))
                .forEach(list::add);
        schema.set("type", list.size() == 1 ? list.get(0) : list);
    }
}
