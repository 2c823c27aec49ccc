package a2g.sidecar.gamespec.tools;

import a2g.sidecar.gamespec.action.FlatSchemas;
import a2g.sidecar.gamespec.action.Offer;
import a2g.sidecar.gamespec.action.Offer.Limit;
import a2g.sidecar.gamespec.action.ParameterNames;
import a2g.sidecar.support.json.Json;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the limits of one entry of {@code availableActions} as a flat schema. */
record OfferSchema(JsonNode entry, FlatSchemas flat) {
    /** A schema of only those parameters that the entry limits. */
    ObjectNode of(JsonNode declared) {
        JsonNode parameters = declared.path("properties");
        ObjectNode limited = Json.object();
        Set<String> fieldsOfBets = new HashSet<>();
        for (Map.Entry<String, JsonNode> parameter : parameters.properties()) {
            JsonNode fields = parameter.getValue().path("items").path("properties");
            ObjectNode each = fields.isEmpty() ? Json.object() : ofEachBet(fields);
            if (!each.isEmpty()) {
                fieldsOfBets.addAll(each.propertyNames());
                ObjectNode list = Json.object();
                list.putObject("items").set("properties", each);
                limited.set(parameter.getKey(), narrowed(parameter.getValue(), list));
            }
        }
        Offer.limits(entry, Offer.declaresBetAsStake(parameters)).forEach((parameter, whole) -> {
            JsonNode own = limited.has(parameter) ? limited.get(parameter) : parameters.path(parameter);
            Limit limit = whole.on(own, isArray(own));
            if (!isEmpty(limit)
                    && (parameters.has(parameter)
                            || (!fieldsOfBets.contains(parameter) && adds(declared, parameter, limit)))) {
                limited.set(parameter, narrowed(own, schemaOf(limit, own)));
            }
        });
        return limited.isEmpty() ? limited : Json.object().set("properties", limited);
    }

    private ObjectNode ofEachBet(JsonNode fields) {
        ObjectNode each = Json.object();
        Offer.limitsOnEachBet(entry, Offer.declaresBetAsStake(fields)).forEach((field, whole) -> {
            JsonNode own = fields.path(field);
            Limit limit = whole.on(own, isArray(own));
            if (own.isObject() && !isEmpty(limit)) {
                each.set(field, narrowed(own, schemaOf(limit, own)));
            }
        });
        return each;
    }

    private JsonNode narrowed(JsonNode own, ObjectNode offered) {
        return own.isMissingNode() ? offered : FlatSchemas.orFalse(flat.intersect(own, offered));
    }

    /** An offer's bound may be mere information, so it adds a parameter only to a schema that leaves them unsaid. */
    private boolean adds(JsonNode declared, String parameter, Limit limit) {
        JsonNode parameters = declared.path("properties");
        // Of the names that one field may stand for, take the declared one, or else the likeliest: box for boxes.
        boolean isLikeliest = ParameterNames.isPlain(parameter)
                && !(entry.has(parameter + "s") && parameter.matches(".*(x|ss|sh|ch|i)e"))
                && Stream.of(
                                parameter + "s",
                                parameter + "e",
                                parameter + "es",
                                parameter.replaceFirst("y$", "ies"),
                                parameter.replaceFirst("e$", ""))
                        .noneMatch(parameters::has);
        return !FlatSchemas.isClosed(declared)
                && (FlatSchemas.requires(declared, parameter)
                        || (parameter.equals(Offer.AMOUNT) && !Offer.declaresBetAsStake(parameters))
                        || (isLikeliest && (limit.values() != null || parameters.isEmpty())));
    }

    private static boolean isEmpty(Limit limit) {
        return limit.min() == null && limit.max() == null && limit.values() == null;
    }

    private static boolean isArray(JsonNode declared) {
        return FlatSchemas.isList(declared) || declared.has("items");
    }

    private static ObjectNode schemaOf(Limit limit, JsonNode declared) {
        ObjectNode schema = Json.object();
        boolean isList = FlatSchemas.isList(declared);
        if (limit.values() != null) {
            (isArray(declared) && limit.listsItems(declared) ? schema.putObject("items") : schema)
                    .set("enum", limit.values());
        } else if (!declared.has("type")) {
            schema.put("type", "number");
        }
        if (limit.min() != null) {
            schema.put(isList ? "minItems" : "minimum", limit.min());
        }
        if (limit.max() != null) {
            schema.put(isList ? "maxItems" : "maximum", limit.max());
        }
        // Fixed sizes stay apart when entries are united; ranges run together.
        if (limit.min() != null
                && limit.max() != null
                && limit.min().compareTo(limit.max()) == 0
                && limit.values() == null
                && Set.of("number", "integer").contains(declared.path("type").asString(""))) {
            schema.putArray("enum").add(limit.min());
        }
        return schema;
    }
}
