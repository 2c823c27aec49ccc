package a2g.sidecar.gamespec.action;

import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.support.json.Json;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Undoes what a provider's rules do to an LLM's arguments: a null stands for an optional parameter that is left out, and
 * an alias for a name.
 *
 * @param refused the paths at which a null is known to be refused, though the flat schema does not show it
 */
record ToolArguments(Set<String> refused, Budget budget) {
    static boolean needRestoring(JsonNode value) {
        for (Map.Entry<String, JsonNode> field : value.properties()) {
            if (field.getValue().isNull() || ParameterNames.mayBeAlias(field.getKey())) {
                return true;
            }
        }
        for (JsonNode part : value.values()) {
            if (part.isContainer() && needRestoring(part)) {
                return true;
            }
        }
        return false;
    }

    /** A copy of the action, as its flat schema would have it. */
    ObjectNode restore(ObjectNode response, JsonNode schema) {
        return (ObjectNode) restore(response, schema, "");
    }

    private JsonNode restore(JsonNode value, JsonNode schema, String path) {
        budget.spend(1L + path.length() / 16);
        if (value.isArray()) {
            ArrayNode items = Json.array();
            for (int i = 0; i < value.size(); i++) {
                JsonNode own = schema.path("prefixItems").path(i);
                items.add(restore(value.get(i), own.isMissingNode() ? schema.path("items") : own, path + "/" + i));
            }
            return items;
        }
        if (!(value instanceof ObjectNode given)) {
            return value;
        }
        ObjectNode fields = Json.object();
        given.forEachEntry((written, part) -> {
            String real = ParameterNames.real(written, schema, budget);
            String name = given.has(real) ? written : real;
            String at = path + Wording.step(name);
            JsonNode own = schema.path("properties").path(name);
            if (!part.isNull() || !isLeftOut(schema, name, at)) {
                fields.set(name, restore(part, own.isMissingNode() ? schema.path("additionalProperties") : own, at));
            }
        });
        return fields;
    }

    private boolean isLeftOut(JsonNode schema, String name, String path) {
        JsonNode own = schema.path("properties").path(name);
        budget.spend(schema.path("required").size() + (long) own.path("enum").size());
        boolean isParameter = !own.isMissingNode() || !FlatSchemas.isClosed(schema);
        return isParameter
                && !FlatSchemas.requires(schema, name)
                && (!FlatSchemas.admitsNull(own) || refused.contains(path));
    }
}
