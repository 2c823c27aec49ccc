package a2g.sidecar.support.json;

import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.JsonParserDelegate;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;

/** The sidecar's Jackson mapper. Numbers keep their digits, and the output is one line of ASCII. */
public final class Json {
    public static final int MAX_DEPTH = 128;
    public static final int MAX_NUMBER_LENGTH = 1000;

    /** Wider than any double, and narrow enough for arithmetic to stay cheap. */
    public static final int MAX_EXPONENT = 400;

    /** Our own records wrap a value that was within the limits in a few more levels. */
    private static final int WRAPPING_DEPTH = 16;

    private static final byte[] BOM = "\uFEFF".getBytes(StandardCharsets.UTF_8);
    private static final JsonMapper MAPPER = mapper(MAX_DEPTH, MAX_NUMBER_LENGTH);
    private static final JsonMapper STORED = mapper(MAX_DEPTH + WRAPPING_DEPTH, MAX_NUMBER_LENGTH + MAX_EXPONENT + 2);

    private static final JsonMapper COMMENTED = MAPPER.rebuild()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private Json() {}

    public static JsonNode parse(String text) throws MalformedJsonException {
        return parse(text.getBytes(StandardCharsets.UTF_8));
    }

    public static JsonNode parse(byte[] utf8) throws MalformedJsonException {
        return read(MAPPER, utf8);
    }

    /** Reads JSON that may have comments and trailing commas. */
    public static JsonNode parseCommented(String text) throws MalformedJsonException {
        return read(COMMENTED, text.getBytes(StandardCharsets.UTF_8));
    }

    public static JsonParser commentedParser(String text) {
        return COMMENTED.createParser(text);
    }

    /** Reads a record that this program wrote. */
    public static JsonNode parseStored(byte[] utf8) throws MalformedJsonException {
        return read(STORED, utf8);
    }

    /**
     * As {@link #parseStored} for an object, but leaves out the fields that are objects or arrays, and builds nothing for
     * them. Every number is read as a decimal. It stops at such a field once the fields before it are {@code enough}.
     */
    public static JsonNode parseStoredScalars(byte[] utf8, int from, int to, Predicate<JsonNode> enough)
            throws MalformedJsonException {
        try (JsonParser parser = new ExponentLimit(STORED.createParser(utf8, from, to - from))) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new MalformedJsonException("it is not an object", null);
            }
            ObjectNode fields = object();
            for (String name; (name = parser.nextName()) != null; ) {
                switch (parser.nextToken()) {
                    case VALUE_STRING -> fields.put(name, parser.getString());
                    case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> fields.put(name, parser.getDecimalValue());
                    case VALUE_TRUE, VALUE_FALSE -> fields.put(name, parser.getBooleanValue());
                    case VALUE_NULL -> fields.putNull(name);
                    default -> {
                        if (enough.test(fields)) {
                            return fields;
                        }
                        parser.skipChildren();
                    }
                }
            }
            if (parser.nextToken() != null) {
                throw new MalformedJsonException("more follows the first JSON value", parser.currentTokenLocation());
            }
            return fields;
        } catch (JacksonException | NumberFormatException e) {
            throw new MalformedJsonException("it is not valid JSON", null);
        }
    }

    /** For reading this program's records one at a time, with {@link #next}. */
    public static JsonParser storedParser(InputStream file) {
        return new ExponentLimit(STORED.createParser(file));
    }

    public static JsonNode next(JsonParser parser) throws MalformedJsonException {
        if (parser.nextToken() == null) {
            throw new MalformedJsonException("it is empty", null);
        }
        try {
            // The limits are the parser's, whichever mapper builds the tree.
            return MAPPER.readTree(parser);
        } catch (MismatchedInputException e) {
            throw new MalformedJsonException("a key is repeated", e.getLocation());
        }
    }

    /** Counts without building a tree. Text that is not JSON is counted up to its fault. */
    public static boolean hasMoreTokens(byte[] utf8, int most) {
        int start = afterBom(utf8);
        int tokens = 0;
        try (JsonParser parser = MAPPER.createParser(utf8, start, utf8.length - start)) {
            while (tokens <= most && parser.nextToken() != null) {
                tokens++;
            }
        } catch (JacksonException e) {
            // Parsing it will name the fault.
        }
        return tokens > most;
    }

    public static byte[] bytes(JsonNode value) {
        return MAPPER.writeValueAsBytes(value);
    }

    public static JsonGenerator generator(OutputStream out) {
        return MAPPER.createGenerator(out);
    }

    public static String text(JsonNode value) {
        return new String(bytes(value), StandardCharsets.US_ASCII);
    }

    /** A node that holds the value's JSON text, at one byte a character. It can be written but not navigated. */
    public static JsonNode encoded(JsonNode value) {
        return encoded(bytes(value));
    }

    /** As {@link #encoded(JsonNode)}, for bytes that this class wrote. */
    public static JsonNode encoded(byte[] json) {
        return new POJONode(new Encoded(json));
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

    private static int afterBom(byte[] utf8) {
        return Arrays.equals(BOM, Arrays.copyOf(utf8, BOM.length)) ? BOM.length : 0;
    }

    private static JsonNode read(JsonMapper mapper, byte[] utf8) throws MalformedJsonException {
        int start = afterBom(utf8);
        try (JsonParser parser = new ExponentLimit(mapper.createParser(utf8, start, utf8.length - start))) {
            JsonNode value = next(parser);
            if (parser.nextToken() != null) {
                throw new MalformedJsonException("more follows the first JSON value", parser.currentTokenLocation());
            }
            return value;
        } catch (StreamConstraintsException | NumberFormatException e) {
            throw new MalformedJsonException(
                    "it is nested deeper than %d levels, or has a number longer than %d digits or beyond 1e%d"
                            .formatted(MAX_DEPTH, MAX_NUMBER_LENGTH, MAX_EXPONENT),
                    null);
        } catch (JacksonException e) {
            boolean nonNumber = String.valueOf(e.getOriginalMessage()).startsWith("Non-standard token");
            throw new MalformedJsonException(
                    nonNumber ? "NaN and Infinity are not JSON numbers" : "it is not valid JSON", e.getLocation());
        }
    }

    private static JsonMapper mapper(int depth, int numberLength) {
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(depth)
                        .maxNumberLength(numberLength)
                        .build())
                // UTF-8 only: a secret in UTF-16 would get past the search for secrets in a message's bytes.
                .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
                .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                .build();
        return JsonMapper.builder(factory)
                .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
                .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                .build();
    }

    /** Shares the bytes until they are written, since many waiting replies may hold the same event. */
    record Encoded(byte[] json) implements JacksonSerializable {
        @Override
        public void serialize(JsonGenerator out, SerializationContext context) {
            out.writeRawValue(new String(json, StandardCharsets.ISO_8859_1));
        }

        @Override
        public void serializeWithType(JsonGenerator out, SerializationContext context, TypeSerializer types) {
            serialize(out, context);
        }
    }

    /** Jackson limits a number's length, but not its exponent. */
    private static final class ExponentLimit extends JsonParserDelegate {
        ExponentLimit(JsonParser parser) {
            super(parser);
        }

        @Override
        public BigDecimal getDecimalValue() {
            BigDecimal number = super.getDecimalValue();
            if (Math.abs((long) number.scale()) > MAX_EXPONENT) {
                throw new StreamConstraintsException("The exponent is beyond " + MAX_EXPONENT);
            }
            return number;
        }
    }
}
