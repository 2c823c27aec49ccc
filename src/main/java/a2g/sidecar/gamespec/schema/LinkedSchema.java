package a2g.sidecar.gamespec.schema;

import a2g.sidecar.gamespec.regex.EcmaPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * A section's schemas with nothing left to resolve: no {@code $id}, anchor or unknown keyword remains, and each
 * {@code $ref} is an index into {@code targets}.
 */
public record LinkedSchema(ArrayNode targets, Map<String, EcmaPattern> patterns) {
    /** A keyword added to every schema, which charges the {@link Budget} for applying it. */
    public static final String COST = "$cost";

    public JsonNode target(JsonNode reference) {
        return targets.get(reference.intValue());
    }

    EcmaPattern pattern(String source) {
        return Objects.requireNonNull(patterns.get(source));
    }

    /** The schemas that apply to the same value as this one. */
    public static List<JsonNode> inPlace(JsonNode schema, ArrayNode targets) {
        return inPlace(schema, targets, keyword -> true);
    }

    public static List<JsonNode> inPlace(JsonNode schema, ArrayNode targets, Predicate<String> isFollowed) {
        List<JsonNode> next = new ArrayList<>();
        for (Map.Entry<String, JsonNode> entry : schema.properties()) {
            if (!isFollowed.test(entry.getKey())) {
                continue;
            }
            if (entry.getKey().equals("$ref")) {
                next.add(targets.get(entry.getValue().intValue()));
            } else if (Keywords.IN_PLACE.contains(entry.getKey())) {
                Keywords.forEachSubschema(entry.getKey(), entry.getValue(), (step, part) -> next.add(part));
            }
        }
        return next;
    }

    /** How many names and subschemas applying this schema goes through, whatever the value. */
    public static int weight(JsonNode schema) {
        int weight = 1;
        for (Map.Entry<String, JsonNode> entry : schema.properties()) {
            if (Keywords.constrains(entry.getKey())
                    && !Keywords.ONE_SCHEMA.contains(entry.getKey())
                    && !entry.getKey().equals("enum")) {
                weight += entry.getValue().size();
            }
        }
        return weight
                + schema.path("dependentRequired")
                        .valueStream()
                        .mapToInt(JsonNode::size)
                        .sum();
    }
}
