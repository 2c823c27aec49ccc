package a2g.sidecar.arena;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.action.Verdict;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Makes up actions from a game's spec alone. It guesses from each offer's flat schema, until the spec allows a guess. */
record RandomActions(GameSpec spec, Random random) {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int GUESSES = 30;
    private static final int USUAL_RANGE = 10;
    private static final int MAX_ITEMS = 100;

    /** The payload of one of the offered actions, or null if no guess was allowed. */
    @Nullable
    ObjectNode answer(JsonNode offers) {
        JsonNode tools = spec.tools(offers);
        for (int guess = 0; guess < GUESSES && !tools.isEmpty(); guess++) {
            JsonNode tool = pick(tools);
            ObjectNode action = object(tool.path("inputSchema")).set("action", tool.path("name"));
            if (spec.judge(action, offers) instanceof Verdict.Allowed allowed) {
                return allowed.payload();
            }
        }
        return null;
    }

    private JsonNode value(JsonNode schema) {
        if (schema.has("const")) {
            return schema.path("const");
        }
        for (String keyword : List.of("enum", "examples", "anyOf", "oneOf")) {
            if (!schema.path(keyword).isEmpty()) {
                return keyword.endsWith("Of") ? value(pick(schema.path(keyword))) : pick(schema.path(keyword));
            }
        }
        JsonNode type = schema.path("type");
        return switch ((type.isArray() ? pick(type) : type).asString("")) {
            case "object" -> object(schema);
            case "array" -> array(schema);
            case "boolean" -> NODES.booleanNode(random.nextBoolean());
            case "string" ->
                NODES.stringNode(
                        "a".repeat(Math.min(MAX_ITEMS, schema.path("minLength").asInt(1))));
            case "null" -> NODES.nullNode();
            default -> number(schema);
        };
    }

    private ObjectNode object(JsonNode schema) {
        ObjectNode fields = NODES.objectNode();
        schema.path("properties").forEachEntry((name, own) -> {
            if (schema.path("required")
                            .valueStream()
                            .anyMatch(required -> required.asString("").equals(name))
                    || random.nextInt(3) == 0) {
                fields.set(name, value(own));
            }
        });
        return fields;
    }

    private ArrayNode array(JsonNode schema) {
        int least = Math.min(schema.path("minItems").asInt(0), MAX_ITEMS);
        int most = Math.max(least, Math.min(schema.path("maxItems").asInt(least + 3), least + USUAL_RANGE));
        ArrayNode items = NODES.arrayNode();
        for (int left = random.nextInt(least, most + 1); left > 0; left--) {
            items.add(value(schema.path("items")));
        }
        return items;
    }

    /** Mostly near the lower bound, so that stacks last, and sometimes at the upper one. */
    private JsonNode number(JsonNode schema) {
        BigDecimal step = schema.path("multipleOf").asDecimal(BigDecimal.ONE);
        BigDecimal least = schema.path("minimum")
                .asDecimal(
                        schema.path("exclusiveMinimum").asDecimal(step.negate()).add(step));
        BigDecimal near = least.add(step.multiply(BigDecimal.valueOf(USUAL_RANGE)));
        BigDecimal most = schema.path("maximum")
                .asDecimal(schema.path("exclusiveMaximum")
                        .asDecimal(near.add(step))
                        .subtract(step));
        int steps = Math.max(
                0,
                most.min(near)
                        .subtract(least)
                        .divide(step, 0, RoundingMode.DOWN)
                        .intValue());
        BigDecimal chosen =
                random.nextInt(8) == 0 ? most : least.add(step.multiply(BigDecimal.valueOf(random.nextInt(steps + 1))));
        return NODES.numberNode(
                schema.has("multipleOf")
                        ? chosen.divide(step, 0, RoundingMode.DOWN).multiply(step)
                        : chosen);
    }

    private JsonNode pick(JsonNode list) {
        return list.path(random.nextInt(Math.max(1, list.size())));
    }
}
