package a2g.sidecar.gamespec;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeType;

/**
 * Says whether a value is valid, and no more, for schemas of the everyday keywords. Nearly every payload is valid, and
 * this costs a fraction of a validation that keeps paths and errors. {@link SchemaValidator} does the rest.
 */
final class QuickCheck {
    private static final int STEPS_FOR_A_SCHEMA = 4;
    private static final Rule ANYTHING = (value, budget) -> true;

    interface Rule {
        boolean holds(JsonNode value, Budget budget);
    }

    /** The value reached a keyword that is left to the library. */
    static final class Undecided extends RuntimeException {
        Undecided() {
            super(null, null, false, false);
        }
    }

    private final LinkedSchema linked;
    private final IdentityHashMap<JsonNode, Rule> rules = new IdentityHashMap<>();
    private final Rule[] targets;

    QuickCheck(LinkedSchema linked) {
        this.linked = linked;
        this.targets = new Rule[linked.targets().size()];
        Arrays.setAll(targets, i -> compile(linked.targets().get(i)));
    }

    /** The rule for any subschema of the linked schema. */
    Rule rule(JsonNode schema) {
        return Objects.requireNonNull(rules.get(schema));
    }

    /** For a keyword that compares values or does arithmetic; else null. The library uses these in place of its own, which
     * keep no budget, and of which the bounds throw on an integer such as 1e30.
     */
    static @Nullable Rule comparison(String keyword, JsonNode argument) {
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
            default -> null;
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

    private Rule compile(JsonNode schema) {
        Rule rule =
                schema.isObject() ? compileObject(schema) : schema.booleanValue() ? ANYTHING : (value, budget) -> false;
        rules.put(schema, rule);
        return rule;
    }

    private Rule compileObject(JsonNode schema) {
        schema.forEachEntry(
                (keyword, argument) -> Keywords.forEachSubschema(keyword, argument, (step, part) -> compile(part)));
        List<Rule> found = new ArrayList<>();
        schema.forEachEntry((keyword, argument) -> found.add(keyword(keyword, argument, schema)));
        if (schema.has("properties") || schema.has("additionalProperties")) {
            found.add(0, properties(schema));
        }
        Rule[] parts = found.stream().filter(rule -> !ANYTHING.equals(rule)).toArray(Rule[]::new);
        int steps = STEPS_FOR_A_SCHEMA + 2 * schema.path(LinkedSchema.COST).asInt(0);
        return (value, budget) -> {
            budget.spend(steps);
            budget.enter();
            boolean holds = all(parts, value, budget);
            budget.leave();
            return holds;
        };
    }

    private Rule keyword(String keyword, JsonNode argument, JsonNode schema) {
        Rule comparison = comparison(keyword, argument);
        if (comparison != null) {
            return comparison;
        }
        return switch (keyword) {
            case "type" -> type(argument);

            case "minLength", "maxLength" -> size(JsonNodeType.STRING, keyword, argument);
            case "minItems", "maxItems" -> size(JsonNodeType.ARRAY, keyword, argument);
            case "minProperties", "maxProperties" -> size(JsonNodeType.OBJECT, keyword, argument);
            case "pattern" -> {
                EcmaPattern pattern = linked.pattern(argument.stringValue());
                yield (value, budget) -> !value.isString() || pattern.isFoundIn(value.stringValue(), budget);
            }
            case "required" -> required(argument);
            case "items" -> items(rule(argument), schema.path("prefixItems").size());
            case "$ref" -> {
                int target = argument.intValue();
                yield (value, budget) -> targets[target].holds(value, budget);
            }
            case "allOf", "anyOf", "oneOf" ->
                combination(keyword, argument.valueStream().map(this::rule).toArray(Rule[]::new));
            case "not" -> {
                Rule refused = rule(argument);
                yield (value, budget) -> !refused.holds(value, budget);
            }
            case "if" -> {
                Rule condition = rule(argument);
                Rule then = rules.getOrDefault(schema.path("then"), ANYTHING);
                Rule otherwise = rules.getOrDefault(schema.path("else"), ANYTHING);
                yield (value, budget) -> (condition.holds(value, budget) ? then : otherwise).holds(value, budget);
            }
            case "properties", "additionalProperties", "then", "else" -> ANYTHING;
            default -> Keywords.constrains(keyword) ? QuickCheck::undecided : ANYTHING;
        };
    }

    private static boolean undecided(JsonNode value, Budget budget) {
        throw new Undecided();
    }

    private static boolean all(Rule[] parts, JsonNode value, Budget budget) {
        for (Rule part : parts) {
            if (!part.holds(value, budget)) {
                return false;
            }
        }
        return true;
    }

    private static Rule combination(String keyword, Rule[] parts) {
        if (keyword.equals("allOf")) {
            return (value, budget) -> all(parts, value, budget);
        }
        int enough = keyword.equals("anyOf") ? 1 : 2;
        return (value, budget) -> {
            int matches = 0;
            for (int i = 0; i < parts.length && matches < enough; i++) {
                matches += parts[i].holds(value, budget) ? 1 : 0;
            }
            return matches == 1;
        };
    }

    private static Rule type(JsonNode argument) {
        Set<JsonNodeType> kinds = EnumSet.noneOf(JsonNodeType.class);
        boolean integer = false;
        for (JsonNode name : argument.isArray() ? argument.values() : List.of(argument)) {
            if (name.stringValue().equals("integer")) {
                integer = true;
            } else {
                kinds.add(JsonNodeType.valueOf(name.stringValue().toUpperCase(Locale.ROOT)));
            }
        }
        boolean allowsInteger = integer;
        return (value, budget) -> kinds.contains(value.getNodeType()) || (allowsInteger && isInteger(value, budget));
    }

    private static boolean isInteger(JsonNode value, Budget budget) {
        if (value.isIntegralNumber() || !value.isNumber()) {
            return value.isNumber();
        }
        budget.spend(JsonValues.cost(value));
        return value.decimalValue().stripTrailingZeros().scale() <= 0;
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

    private static Rule size(JsonNodeType kind, String keyword, JsonNode argument) {
        int limit = argument.decimalValue()
                .min(BigDecimal.valueOf(Integer.MAX_VALUE))
                .intValue();
        boolean isMinimum = keyword.startsWith("min");
        return (value, budget) -> {
            if (value.getNodeType() != kind) {
                return true;
            }
            int size = value.isString()
                    ? value.stringValue().codePointCount(0, value.stringValue().length())
                    : value.size();
            budget.spend(size / 4);
            return isMinimum ? size >= limit : size <= limit;
        };
    }

    private static Rule required(JsonNode argument) {
        // Jackson's own names are interned, so the lookups below mostly compare addresses.
        String[] names =
                argument.valueStream().map(name -> name.stringValue().intern()).toArray(String[]::new);
        return (value, budget) -> {
            for (int i = 0; i < names.length && value.isObject(); i++) {
                if (value.get(names[i]) == null) {
                    return false;
                }
            }
            return true;
        };
    }

    private static Rule items(Rule item, int first) {
        return (value, budget) -> {
            for (int i = first; value.isArray() && i < value.size(); i++) {
                budget.spend(1);
                if (!item.holds(value.get(i), budget)) {
                    return false;
                }
            }
            return true;
        };
    }

    private Rule properties(JsonNode schema) {
        if (schema.has("patternProperties")) {
            return QuickCheck::undecided;
        }
        Map<String, Rule> named = new HashMap<>();
        schema.path("properties").properties().forEach(entry -> named.put(entry.getKey(), rule(entry.getValue())));
        Rule others = rules.getOrDefault(schema.path("additionalProperties"), ANYTHING);
        return (value, budget) -> {
            for (Map.Entry<String, JsonNode> entry : value.properties()) {
                budget.spend(2);
                if (!named.getOrDefault(entry.getKey(), others).holds(entry.getValue(), budget)) {
                    return false;
                }
            }
            return true;
        };
    }
}
