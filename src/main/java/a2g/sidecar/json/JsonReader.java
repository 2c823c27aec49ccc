package a2g.sidecar.json;

import java.io.InputStream;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BigIntegerNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Makes a tree from Jackson's parser. Doing without a mapper saves loading one at the start. */
final class JsonReader {
    private static final String BEYOND_LIMITS =
            "it is nested deeper than %d levels, or has a number longer than %d digits or beyond 1e%d"
                    .formatted(Json.MAX_DEPTH, Json.MAX_NUMBER_LENGTH, Json.MAX_EXPONENT);

    private final JsonFactory factory;

    JsonReader(int depth, int numberLength) {
        factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(depth)
                        .maxNumberLength(numberLength)
                        .build())
                .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
                .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .enable(TokenStreamFactory.Feature.INTERN_PROPERTY_NAMES)
                .build();
    }

    JsonNode read(byte[] utf8) throws MalformedJsonException {
        boolean hasBom = utf8.length >= 3 && utf8[0] == (byte) 0xef && utf8[1] == (byte) 0xbb && utf8[2] == (byte) 0xbf;
        int start = hasBom ? 3 : 0;
        try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), utf8, start, utf8.length - start)) {
            JsonNode value = value(parser, parser.nextToken());
            if (parser.nextToken() != null) {
                throw malformed("more follows the first JSON value", parser.currentTokenLocation());
            }
            return value;
        } catch (StreamConstraintsException | NumberFormatException e) {
            throw malformed(BEYOND_LIMITS, null);
        } catch (JacksonException e) {
            boolean nonNumber = String.valueOf(e.getOriginalMessage()).startsWith("Non-standard token");
            throw malformed(
                    nonNumber ? "NaN and Infinity are not JSON numbers" : "it is not valid JSON", e.getLocation());
        }
    }

    JsonParser parser(InputStream utf8) {
        return factory.createParser(ObjectReadContext.empty(), utf8);
    }

    static JsonNode value(JsonParser parser, @Nullable JsonToken token) throws MalformedJsonException {
        if (token == null) {
            throw malformed("it is empty", null);
        }
        return switch (token) {
            case START_OBJECT -> object(parser);
            case START_ARRAY -> array(parser);
            case VALUE_STRING -> StringNode.valueOf(parser.getString());
            case VALUE_NUMBER_INT -> whole(parser);
            case VALUE_NUMBER_FLOAT -> decimal(parser.getDecimalValue());
            case VALUE_TRUE -> BooleanNode.TRUE;
            case VALUE_FALSE -> BooleanNode.FALSE;
            default -> NullNode.getInstance();
        };
    }

    private static JsonNode object(JsonParser parser) throws MalformedJsonException {
        ObjectNode object = Json.object();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (object.replace(name, value(parser, parser.nextToken())) != null) {
                throw malformed("a key is repeated", parser.currentTokenLocation());
            }
        }
        return object;
    }

    private static JsonNode array(JsonParser parser) throws MalformedJsonException {
        ArrayNode array = Json.array();
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            array.add(value(parser, token));
        }
        return array;
    }

    private static JsonNode whole(JsonParser parser) {
        return switch (parser.getNumberType()) {
            case INT -> IntNode.valueOf(parser.getIntValue());
            case LONG -> LongNode.valueOf(parser.getLongValue());
            default -> BigIntegerNode.valueOf(parser.getBigIntegerValue());
        };
    }

    private static JsonNode decimal(BigDecimal number) throws MalformedJsonException {
        if (number.scale() > Json.MAX_EXPONENT || number.scale() < -Json.MAX_EXPONENT) {
            throw malformed(BEYOND_LIMITS, null);
        }
        return DecimalNode.valueOf(number);
    }

    private static MalformedJsonException malformed(String cause, @Nullable TokenStreamLocation at) {
        return at == null || at.getLineNr() <= 0
                ? new MalformedJsonException(cause, 0)
                : new MalformedJsonException(
                        "%s at line %d, column %d".formatted(cause, at.getLineNr(), at.getColumnNr()), at.getLineNr());
    }
}
