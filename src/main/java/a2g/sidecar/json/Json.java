package a2g.sidecar.json;

import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;

/** Numbers keep their digits, and what is written is one line of ASCII. */
public final class Json {
    public static final int MAX_DEPTH = 128;
    public static final int MAX_NUMBER_LENGTH = 1000;

    /** Wider than any double, and narrow enough for arithmetic to stay cheap. */
    public static final int MAX_EXPONENT = 400;

    /** Our own records wrap a value that was within the limits in a few more levels. */
    private static final int WRAPPING_DEPTH = 16;

    private static final JsonReader READER = new JsonReader(MAX_DEPTH, MAX_NUMBER_LENGTH);
    private static final JsonReader STORED_READER =
            new JsonReader(MAX_DEPTH + WRAPPING_DEPTH, MAX_NUMBER_LENGTH + MAX_EXPONENT + 2);
    private static final ThreadLocal<JsonWriter> WRITER = ThreadLocal.withInitial(JsonWriter::new);

    private Json() {}

    public static JsonNode parse(String text) throws MalformedJsonException {
        return parse(text.getBytes(StandardCharsets.UTF_8));
    }

    public static JsonNode parse(byte[] utf8) throws MalformedJsonException {
        return READER.read(utf8);
    }

    /** Reads a record that this program wrote. */
    public static JsonNode parseStored(byte[] utf8) throws MalformedJsonException {
        return STORED_READER.read(utf8);
    }

    /** For reading this program's records one at a time, with {@link #next}. */
    public static JsonParser storedParser(InputStream file) {
        return STORED_READER.parser(file);
    }

    public static JsonNode next(JsonParser parser) throws MalformedJsonException {
        return JsonReader.value(parser, parser.nextToken());
    }

    public static byte[] bytes(JsonNode value) {
        return WRITER.get().bytes(value);
    }

    public static String text(JsonNode value) {
        return new String(bytes(value), StandardCharsets.US_ASCII);
    }

    /** The value written out now, as a node that is only copied each time that it is written again. */
    public static JsonNode encoded(JsonNode value) {
        return encoded(bytes(value));
    }

    /** As {@link #encoded(JsonNode)}, for bytes that this class wrote. */
    public static JsonNode encoded(byte[] json) {
        return new POJONode(json);
    }

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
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
}
