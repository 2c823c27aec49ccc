package a2g.sidecar.gamespec.schema;

import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.schema.SchemaLinker.Root;
import a2g.sidecar.support.json.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The State Schema or the Result Schema. A payload passes if it fits any root. */
public record PayloadSchema(SchemaValidator validator, List<Root> roots) {
    public PayloadSchema(SchemaLinker.Result linked) {
        this(new SchemaValidator(linked.schema()), linked.roots());
    }

    public List<Fault> check(JsonNode payload) {
        return validator.check(roots.stream().map(Root::schema).toList(), payload, null, new Budget());
    }

    /** The linked form as standard JSON Schema. */
    public ObjectNode toJson() {
        ObjectNode document = Json.object().put("$schema", Drafts.CURRENT);
        ArrayNode choices = document.putArray("anyOf");
        roots.forEach(root -> choices.add(standard(root.schema().deepCopy())));
        ObjectNode definitions = document.putObject("$defs");
        for (JsonNode target : validator.linked().targets()) {
            definitions.set(String.valueOf(definitions.size()), standard(target.deepCopy()));
        }
        return document;
    }

    private static JsonNode standard(JsonNode copy) {
        if (copy instanceof ObjectNode schema) {
            schema.remove(LinkedSchema.COST);
            if (schema.has("$ref")) {
                schema.put("$ref", "#/$defs/" + schema.get("$ref").intValue());
            }
            schema.forEachEntry(
                    (keyword, value) -> Keywords.forEachSubschema(keyword, value, (step, part) -> standard(part)));
        }
        return copy;
    }
}
