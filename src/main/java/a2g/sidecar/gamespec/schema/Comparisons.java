package a2g.sidecar.gamespec.schema;

import a2g.sidecar.gamespec.budget.Budget;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * The keywords that compare values or do arithmetic. networknt uses these in place of its own, which keep no budget, and
 * whose bounds throw on an integer such as 1e30.
 */
final class Comparisons {
    static final Set<String> KEYWORDS =
            Keywords.words("const enum uniqueItems multipleOf minimum exclusiveMinimum maximum exclusiveMaximum");

    interface Rule {
        boolean holds(JsonNode value, Budget budget);
    }

    private Comparisons() {}

    static Rule rule(String keyword, JsonNode argument) {
        return switch (keyword) {
            case "const" -> among(List.of(argument));
            case "enum" -> among(argument.values());
            case "minimum" -> bound(argument, 1, true);
            case "exclusiveMinimum" -> bound(argument, 1, false);
            case "maximum" -> bound(argument, -1, true);
            case "exclusiveMaximum" -> bound(argument, -1, false);
            case "multipleOf" ->
                (value, budget) -> {
                    if (!value.isNumber()) {
                        return true;
                    }
                    budget.spend(16 + JsonValues.cost(value) + JsonValues.cost(argument));
                    return JsonValues.isMultiple(value.decimalValue(), argument.decimalValue());
                };
            case "uniqueItems" ->
                (value, budget) -> {
                    Set<String> seen = new HashSet<>();
                    return !value.isArray()
                            || !argument.booleanValue()
                            || value.valueStream().allMatch(item -> seen.add(JsonValues.key(item, budget)));
                };
            default -> throw new IllegalArgumentException(keyword);
        };
    }

    private static Rule among(Collection<JsonNode> values) {
        Set<String> texts = new HashSet<>();
        Set<String> others = new HashSet<>();
        for (JsonNode value : values) {
            if (value.isString()) {
                texts.add(value.stringValue());
            } else {
                others.add(JsonValues.key(value, new Budget()));
            }
        }
        return (value, budget) -> value.isString()
                ? texts.contains(value.stringValue())
                : !others.isEmpty() && others.contains(JsonValues.key(value, budget));
    }

    private static Rule bound(JsonNode limit, int side, boolean inclusive) {
        long limitCost = JsonValues.cost(limit);
        return (value, budget) -> {
            if (!value.isNumber()) {
                return true;
            }
            budget.spend(limitCost + JsonValues.cost(value));
            int order = JsonValues.compare(value, limit) * side;
            return inclusive ? order >= 0 : order > 0;
        };
    }
}
