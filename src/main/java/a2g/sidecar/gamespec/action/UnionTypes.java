package a2g.sidecar.gamespec.action;

import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.schema.JsonValues;
import a2g.sidecar.support.json.Json;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps a union's listed values where one {@code enum} cannot, as in "an integer, or 00". It writes an {@code anyOf} with
 * one entry a type, which has an {@code enum} if only listed values of that type are admitted. A range that names no type
 * is the empty entry.
 */
final class UnionTypes {
    private final Set<String> whole = new LinkedHashSet<>();
    private final Map<String, JsonNode> listed = new LinkedHashMap<>();
    private final Budget budget;
    private boolean hasUntyped;

    private UnionTypes(Budget budget) {
        this.budget = budget;
    }

    /** Empty if either schema says nothing of its type or range, or if their {@code type} says it all. */
    static ArrayNode of(JsonNode a, JsonNode b, Budget budget) {
        UnionTypes union = new UnionTypes(budget);
        boolean hasValues = a.has("enum") || a.has("anyOf") || b.has("enum") || b.has("anyOf");
        if (!hasValues || !union.add(a) || !union.add(b)) {
            return Json.array();
        }
        ArrayNode choices = union.choices();
        boolean needsNoList = union.hasUntyped || (a.has("type") && b.has("type"));
        return needsNoList && choices.findValue("enum") == null ? Json.array() : choices;
    }

    private boolean add(JsonNode schema) {
        if (schema.has("enum")) {
            for (JsonNode value : schema.get("enum")) {
                if (value.isNull()) {
                    whole.add("null");
                } else {
                    listed.putIfAbsent(JsonValues.key(value, budget), value);
                }
            }
            return true;
        }
        if (schema.has("anyOf")) {
            schema.get("anyOf").forEach(this::add);
            return true;
        }
        JsonNode type = schema.path("type");
        (type.isString() ? List.of(type) : type.values()).forEach(name -> whole.add(name.stringValue()));
        hasUntyped |= !schema.has("type");
        return Stream.of("type", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
                .anyMatch(schema::has);
    }

    private ArrayNode choices() {
        Map<String, ObjectNode> byType = new LinkedHashMap<>();
        whole.forEach(type -> byType.put(type, Json.object().put("type", type)));
        for (JsonNode value : listed.values()) {
            String type = JsonValues.type(value);
            boolean isInteger = value.isNumber() && value.canConvertToExactIntegral();
            boolean isInRange = (value.isNumber() && hasUntyped) || (isInteger && whole.contains("integer"));
            if (!whole.contains(type) && !isInRange) {
                byType.computeIfAbsent(type, unused -> Json.object().put("type", type))
                        .withArrayProperty("enum")
                        .add(value);
            }
        }
        return (hasUntyped ? Json.array().add(Json.object()) : Json.array()).addAll(byType.values());
    }
}
