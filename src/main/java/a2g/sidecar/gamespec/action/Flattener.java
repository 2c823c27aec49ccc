package a2g.sidecar.gamespec.action;

import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.schema.JsonValues;
import a2g.sidecar.gamespec.schema.Keywords;
import a2g.sidecar.gamespec.schema.LinkedSchema;
import a2g.sidecar.gamespec.schema.SchemaValidator;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Reduces the Action Schema to one flat schema for one action, by taking the branches that its name selects. */
public final class Flattener {
    static final int MAX_DESCRIPTION = 1000;

    /** A recursive parameter is spelt out this deep, and admits anything below. */
    private static final int MAX_NESTING = 5;

    private static final Set<String> COPIED = Keywords.words("type enum multipleOf minimum exclusiveMinimum maximum"
            + " exclusiveMaximum minLength maxLength pattern format minItems maxItems uniqueItems required default");
    private static final Set<String> NEUTRAL = Keywords.words(LinkedSchema.COST + " title description examples type");

    private final SchemaValidator validator;
    private final String key;
    private final ObjectNode bare;
    private final Budget budget;
    private final FlatSchemas flat;

    private Flattener(SchemaValidator validator, String key, String action, Budget budget) {
        this.validator = validator;
        this.key = key;
        this.bare = Json.object().put(key, action);
        this.budget = budget;
        this.flat = new FlatSchemas(budget);
    }

    /** The action's parameters as an object schema, without its key. It says nothing where nothing can be told. */
    public static ObjectNode parameters(ActionSchema schema, String action, Budget budget) {
        ObjectNode all = within(Json.object(), schema, action, budget);
        return all == null ? Json.object() : all;
    }

    /** The same, less the branches that the limits rule out. Null where none is left, or nothing can be told. */
    public static @Nullable ObjectNode within(ObjectNode limits, ActionSchema schema, String action, Budget budget) {
        ActionSchema.Plan plan = schema.plan(action);
        if (plan == null) {
            return null;
        }
        try {
            Flattener flattener = new Flattener(schema.validator(), plan.key(), action, budget);
            ObjectNode all = limits;
            for (ActionSchema.Group group : plan.groups()) {
                all = flattener.any(group.roots(), 0, all);
            }
            return all;
        } catch (Budget.Spent | StackOverflowError e) {
            return null;
        }
    }

    private @Nullable ObjectNode any(Iterable<JsonNode> branches, int nesting, @Nullable ObjectNode known) {
        ObjectNode either = null;
        for (JsonNode branch : branches) {
            either = flat.unite(either, narrow(known, branch, nesting));
        }
        return either;
    }

    private JsonNode flatten(JsonNode schema, int nesting) {
        return FlatSchemas.orFalse(narrow(Json.object(), schema, nesting));
    }

    /**
     * What is known so far, narrowed by a schema. Each branch narrows it before branches are united, so that one branch's
     * limit on a shared parameter does not bind the others. At nesting 0 the schema applies to the whole payload.
     */
    private @Nullable ObjectNode narrow(@Nullable ObjectNode known, JsonNode schema, int nesting) {
        budget.spend(64
                + 16L
                        * (schema.path(LinkedSchema.COST).asInt(0)
                                + schema.path("enum").size()));
        if (known == null || !schema.isObject() || nesting > MAX_NESTING) {
            return FlatSchemas.isFalse(schema) ? null : known;
        }
        if (nesting == 0 && refusesAction(schema)) {
            return null;
        }
        ObjectNode own = own(schema, nesting);
        ObjectNode result = own.isEmpty() ? known : flat.intersect(known, own);
        if (nesting == 0 && result != null && requiresTheImpossible(result)) {
            return null;
        }
        if (schema.has("$ref")) {
            result = narrow(result, validator.linked().target(schema.get("$ref")), nesting);
            // What is said beside a reference is more specific than what its target says.
            result = own.has("description") ? flat.intersect(result, own.retain("description")) : result;
        }
        for (JsonNode part : schema.path("allOf")) {
            result = narrow(result, part, nesting);
        }
        for (String keyword : List.of("anyOf", "oneOf")) {
            result = schema.has(keyword) ? any(schema.get(keyword), nesting, result) : result;
        }
        if (schema.has("if")) {
            result = conditional(result, schema, nesting);
        }
        if (nesting == 0) {
            result = narrow(result, schema.path("dependentSchemas").path(key), 0);
        }
        boolean isClosed =
                FlatSchemas.isFalse(schema.path("unevaluatedProperties")) && !schema.has("patternProperties");
        return result != null && isClosed ? Json.object().setAll(result).put("additionalProperties", false) : result;
    }

    private boolean refusesAction(JsonNode schema) {
        JsonNode name = schema.path("properties").get(key);
        JsonNode not = schema.get("not");
        return (name != null && !validator.admits(name, bare.get(key), budget))
                || (not != null && isOnlyAboutKey(not) && validator.admits(not, bare, budget));
    }

    private @Nullable ObjectNode conditional(@Nullable ObjectNode known, JsonNode schema, int nesting) {
        JsonNode condition = schema.get("if");
        if (nesting == 0 && isOnlyAboutKey(condition)) {
            return narrow(known, schema.path(validator.admits(condition, bare, budget) ? "then" : "else"), 0);
        }
        ObjectNode then = narrow(narrow(known, condition, nesting), schema.path("then"), nesting);
        return nesting == 0 && known != null && surelyHolds(condition, known)
                ? then
                : flat.unite(narrow(known, schema.path("else"), nesting), then);
    }

    private boolean requiresTheImpossible(JsonNode known) {
        budget.spend(known.path("required").size());
        return known.path("required")
                .valueStream()
                .anyMatch(name -> FlatSchemas.isFalse(known.path("properties").path(name.stringValue())));
    }

    /** Whether the values that are still possible all meet a condition on properties. */
    private boolean surelyHolds(JsonNode condition, JsonNode known) {
        Set<String> present = new HashSet<>(List.of(key));
        known.path("required").forEach(name -> present.add(name.stringValue()));
        return condition.isObject()
                && condition.propertyNames().stream()
                        .allMatch(
                                name -> name.equals("properties") || name.equals("required") || NEUTRAL.contains(name))
                && condition.path("required").valueStream().allMatch(name -> present.contains(name.stringValue()))
                && condition.path("properties").properties().stream().allMatch(entry -> {
                    JsonNode values = entry.getKey().equals(key)
                            ? Json.array().add(bare.get(key))
                            : known.path("properties").path(entry.getKey()).path("enum");
                    return values.isArray()
                            && values.valueStream()
                                    .allMatch(value -> validator.admits(entry.getValue(), value, budget));
                });
    }

    /** Whether the action's name alone decides it. */
    private boolean isOnlyAboutKey(JsonNode schema) {
        budget.spend(64 + 16L * schema.path(LinkedSchema.COST).asInt(0));
        for (Map.Entry<String, JsonNode> entry : schema.properties()) {
            boolean isAboutKey = switch (entry.getKey()) {
                case "properties" -> entry.getValue().propertyNames().stream().allMatch(key::equals);
                case "required" -> entry.getValue().valueStream().allMatch(name -> key.equals(name.stringValue()));
                case "$ref", "allOf", "anyOf", "oneOf", "not" -> true;
                default -> NEUTRAL.contains(entry.getKey());
            };
            if (!isAboutKey) {
                return false;
            }
        }
        return LinkedSchema.inPlace(schema, validator.linked().targets()).stream()
                .allMatch(this::isOnlyAboutKey);
    }

    /** The schema's own keywords, without those that combine it with others. */
    private ObjectNode own(JsonNode schema, int nesting) {
        ObjectNode result = Json.object();
        schema.forEachEntry((keyword, value) -> {
            if (COPIED.contains(keyword)) {
                budget.spend(JsonValues.key(value, budget).length());
                result.set(keyword, value);
            }
        });
        if (schema.has("const")) {
            budget.spend(JsonValues.key(schema.get("const"), budget).length());
            result.putArray("enum").add(schema.get("const"));
        }
        describe(result, schema, nesting);
        ObjectNode properties = Json.object();
        schema.path("properties").properties().stream()
                .filter(entry -> nesting > 0 || !entry.getKey().equals(key))
                .forEach(entry -> properties.set(entry.getKey(), flatten(entry.getValue(), nesting + 1)));
        JsonNode forbidden = schema.path("not").path("required");
        if (forbidden.size() == 1
                && schema.get("not").propertyNames().stream()
                        .allMatch(name -> name.equals("required") || NEUTRAL.contains(name))) {
            properties.put(forbidden.get(0).stringValue(), false);
        }
        if (!properties.isEmpty()) {
            result.set("properties", properties);
        }
        if (nesting == 0 && schema.path("dependentRequired").has(key)) {
            ArrayNode required = result.putArray("required");
            Stream.concat(
                            schema.path("required").valueStream(),
                            schema.get("dependentRequired").get(key).valueStream())
                    .distinct()
                    .forEach(required::add);
        }
        for (String keyword : List.of("items", "additionalProperties")) {
            if (schema.has(keyword) && !schema.has("patternProperties")) {
                result.set(keyword, flatten(schema.get(keyword), nesting + 1));
            }
        }
        for (JsonNode item : schema.path("prefixItems")) {
            result.withArrayProperty("prefixItems").add(flatten(item, nesting + 1));
        }
        return result;
    }

    private void describe(ObjectNode result, JsonNode schema, int nesting) {
        JsonNode name = schema.path("properties").path(key);
        // The description of a schema for many actions says nothing of this one.
        boolean isForOne = name.has("const") || name.path("enum").size() == 1;
        boolean isForMany =
                nesting == 0 && !isForOne && (name.has("enum") || schema.has("oneOf") || schema.has("anyOf"));
        Stream.of(
                        schema.path("description"),
                        nesting == 0 && isForOne ? name.path("description") : MissingNode.getInstance(),
                        schema.path("title"))
                .filter(text -> text.isString() && !isForMany)
                .findFirst()
                .ifPresent(text -> {
                    budget.spend(Math.min(MAX_DESCRIPTION, text.stringValue().length()));
                    result.put("description", Text.oneLine(text.stringValue(), MAX_DESCRIPTION));
                });
    }

    /** Whether some branch takes an action of this name. Throws {@link Budget.Spent} where that cannot be told. */
    public static boolean allows(ActionSchema schema, String action, Budget budget) {
        boolean hasBranch = within(Json.object(), schema, action, budget) != null;
        budget.spend(1);
        return hasBranch;
    }
}
