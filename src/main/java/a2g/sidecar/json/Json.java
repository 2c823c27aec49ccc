package a2g.sidecar.json;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.ValueNode;
import tools.jackson.databind.util.RawValue;

/** Numbers keep their digits, and what is written is one line of ASCII. */
public final class Json {
    public static final int MAX_DEPTH = 128;
    public static final int MAX_NUMBER_LENGTH = 1000;

    /** Wider than any double, and narrow enough for arithmetic to stay cheap. */
    public static final int MAX_EXPONENT = 400;

    /** Our own records wrap a value that was within the limits in a few more levels. */
    private static final int WRAPPING_DEPTH = 16;

    private static final JsonMapper MAPPER = mapper(MAX_DEPTH, MAX_NUMBER_LENGTH);
    private static final ObjectReader READER = MAPPER.readerFor(JsonNode.class);
    private static final ObjectWriter WRITER = MAPPER.writerFor(JsonNode.class);

    private Json() {}

    public static JsonNode parse(String text) throws MalformedJsonException {
        return parse(text.getBytes(StandardCharsets.UTF_8));
    }

    public static JsonNode parse(byte[] utf8) throws MalformedJsonException {
        return read(READER, utf8);
    }

    /** Reads a record that this program wrote. */
    public static JsonNode parseStored(byte[] utf8) throws MalformedJsonException {
        return read(Stored.READER, utf8);
    }

    public static byte[] bytes(JsonNode value) {
        return WRITER.writeValueAsBytes(value);
    }

    public static String text(JsonNode value) {
        return new String(bytes(value), StandardCharsets.US_ASCII);
    }

    /** The value written out now, as a node that is only copied each time that it is written again. */
    public static JsonNode encoded(JsonNode value) {
        return encoded(text(value));
    }

    /** As {@link #encoded(JsonNode)}, for text that this class wrote. */
    public static JsonNode encoded(String json) {
        return MAPPER.getNodeFactory().rawValueNode(new RawValue(new SerializedString(json)));
    }

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static ArrayNode array() {
        return MAPPER.createArrayNode();
    }

    public static ArrayNode strings(Iterable<String> values) {
        ArrayNode array = array();
        values.forEach(array::add);
        return array;
    }

    /** The value if it is a string, else null. */
    public static @Nullable String string(@Nullable JsonNode value) {
        return value != null && value.isString() ? value.stringValue() : null;
    }

    /** A number, or a string that spells a plain decimal, as ledgers often send money; else null. */
    public static @Nullable BigDecimal decimal(@Nullable JsonNode value) {
        if (value != null && value.isNumber()) {
            return value.decimalValue();
        }
        String text = string(value);
        return text != null && text.strip().matches("[+-]?(\\d{1,400}(\\.\\d{0,400})?|\\.\\d{1,400})")
                ? new BigDecimal(text.strip())
                : null;
    }

    private static JsonNode read(ObjectReader reader, byte[] utf8) throws MalformedJsonException {
        boolean hasBom = utf8.length >= 3 && utf8[0] == (byte) 0xef && utf8[1] == (byte) 0xbb && utf8[2] == (byte) 0xbf;
        try {
            return hasBom ? reader.readValue(utf8, 3, utf8.length - 3) : reader.readValue(utf8);
        } catch (StreamConstraintsException | NumberFormatException e) {
            throw new MalformedJsonException(
                    "it is nested deeper than %d levels, or has a number longer than %d digits or beyond 1e%d"
                            .formatted(MAX_DEPTH, MAX_NUMBER_LENGTH, MAX_EXPONENT),
                    0);
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            int line = at == null ? 0 : Math.max(0, at.getLineNr());
            String place = line == 0 ? "" : " at line %d, column %d".formatted(line, at.getColumnNr());
            throw new MalformedJsonException(cause(e) + place, line);
        }
    }

    private static String cause(JacksonException e) {
        String said = String.valueOf(e.getOriginalMessage());
        if (said.startsWith("Duplicate")) {
            return "a key is repeated";
        }
        if (said.startsWith("Non-standard token")) {
            return "NaN and Infinity are not JSON numbers";
        }
        if (said.startsWith("No content")) {
            return "it is empty";
        }
        return e instanceof MismatchedInputException ? "more follows the first JSON value" : "it is not valid JSON";
    }

    private static JsonMapper mapper(int depth, int numberLength) {
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(depth)
                        .maxNumberLength(numberLength)
                        .build())
                .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
                .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                .build();
        return JsonMapper.builder(factory)
                .nodeFactory(new BoundedNumbers())
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .disable(StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION)
                .build();
    }

    /** Loaded on first use: most starts read nothing back. */
    private static final class Stored {
        static final ObjectReader READER = mapper(MAX_DEPTH + WRAPPING_DEPTH, MAX_NUMBER_LENGTH + MAX_EXPONENT + 2)
                .readerFor(JsonNode.class);
    }

    private static final class BoundedNumbers extends JsonNodeFactory {
        @Override
        public ValueNode numberNode(@Nullable BigDecimal value) {
            if (value != null && (value.scale() > MAX_EXPONENT || value.scale() < -MAX_EXPONENT)) {
                throw new NumberFormatException("exponent out of range");
            }
            return super.numberNode(value);
        }
    }
}
