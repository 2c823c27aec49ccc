package a2g.sidecar.games.wire;

import java.util.Collection;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** JSON as the house reads and writes it: exact decimals in, one line of ASCII out. */
public final class Wire {
    /** The most that a client may send in one frame or one request body. */
    public static final int MAX_BYTES = 65_536;

    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(32)
                            .maxNumberLength(1000)
                            .build())
                    .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private Wire() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static <T> ArrayNode array(Collection<T> items, Function<T, JsonNode> toJson) {
        ArrayNode array = MAPPER.createArrayNode();
        items.forEach(item -> array.add(toJson.apply(item)));
        return array;
    }

    public static String write(JsonNode value) {
        return MAPPER.writeValueAsString(value);
    }

    public static ObjectNode read(String text) {
        String expected = "Send one JSON object, at most 32 levels deep, with no repeated key.";
        try {
            if (MAPPER.readTree(text) instanceof ObjectNode object) {
                return object;
            }
        } catch (JacksonException | NumberFormatException e) {
            throw new Refusal("INVALID_REQUEST", expected);
        }
        throw new Refusal("INVALID_REQUEST", expected);
    }

    /** The field's text, or "" if it is absent or no string. */
    public static String text(JsonNode object, String field) {
        JsonNode value = object.path(field);
        return value.isString() ? value.stringValue() : "";
    }

    /** The value if it is a whole number from {@code min} to {@code max}. */
    public static OptionalInt whole(JsonNode value, int min, int max) {
        OptionalLong cents = value.isNumber() ? Chips.cents(value.decimalValue()) : OptionalLong.empty();
        if (cents.isEmpty() || cents.getAsLong() % Chips.ONE != 0) {
            return OptionalInt.empty();
        }
        long number = cents.getAsLong() / Chips.ONE;
        return number >= min && number <= max ? OptionalInt.of((int) number) : OptionalInt.empty();
    }

    /** How a constant is spelt on the wire. */
    public static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
