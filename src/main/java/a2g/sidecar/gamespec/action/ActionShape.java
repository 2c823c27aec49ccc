package a2g.sidecar.gamespec.action;

import a2g.sidecar.support.json.Json;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The fields that a game's schemas give to one action and to its offer. It is immutable. */
public final class ActionShape {
    static final ActionShape UNKNOWN = new ActionShape(Json.object(), Set.of());

    private final ObjectNode parameters;
    private final Set<String> offerFields;

    ActionShape(ObjectNode parameters, Set<String> offerFields) {
        this.parameters = parameters;
        this.offerFields = Set.copyOf(offerFields);
    }

    /** One flat object schema. It is shared, so it must not be changed. */
    public JsonNode parameters() {
        return parameters;
    }

    public boolean hasParameter(String name) {
        return parameters.path("properties").path(name).isObject();
    }

    public boolean requires(String name) {
        return FlatSchemas.requires(parameters, name);
    }

    public boolean requiresNothing() {
        return parameters.path("required").valueStream().noneMatch(name -> hasParameter(name.asString("")));
    }

    public Set<String> offerFields() {
        return offerFields;
    }

    /** Every parameter, with 1 wherever the schema has a number or a field of no stated type. It need not be valid. */
    public ObjectNode sample() {
        return fields(parameters);
    }

    private static ObjectNode fields(JsonNode schema) {
        ObjectNode fields = Json.object();
        schema.path("properties").forEachEntry((name, own) -> {
            if (own.isObject()) {
                fields.set(name, sample(own));
            }
        });
        return fields;
    }

    private static JsonNode sample(JsonNode schema) {
        if (FlatSchemas.isList(schema)) {
            return Json.array().add(sample(schema.path("items")));
        }
        if (FlatSchemas.isObject(schema)) {
            ObjectNode fields = fields(schema);
            return fields.isEmpty() ? fields.set("any", sample(schema.path("additionalProperties"))) : fields;
        }
        return FlatSchemas.isNumeric(schema) || !(schema.has("type") || schema.has("enum"))
                ? Json.array().numberNode(1)
                : Json.array().stringNode("text");
    }
}
