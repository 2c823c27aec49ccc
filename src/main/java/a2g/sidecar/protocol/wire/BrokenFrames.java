package a2g.sidecar.protocol.wire;

import a2g.sidecar.support.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds what a frame was and which table it was for, when it cannot be read whole. If it was a request, a result or a
 * window's close, the turn before it is over, and an answer to that turn must not go out.
 */
final class BrokenFrames {
    /** The timestamp is left out: with no payload, two different frames would get the same fingerprint. */
    private static final Set<String> WANTED = Set.of("type", "messageId", "sequence", "tableId", "gameType");

    /** The only bad escape that Jackson's lenient features do not accept. */
    private static final Pattern SHORT_UNICODE_ESCAPE = Pattern.compile("(?<=\\\\)u(?!\\p{XDigit}{4})");

    private static final JsonFactory LENIENT = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MessageReader.MAX_BYTES)
                    .maxNumberLength(MessageReader.MAX_RESUME_BYTES)
                    .maxNameLength(MessageReader.MAX_RESUME_BYTES)
                    .build())
            .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.values())
            .build();

    private BrokenFrames() {}

    /** The envelope's fields that can still be read, each in its place: at the top level or in the payload. */
    static ObjectNode envelope(byte[] frame) {
        String decoded = new String(frame, StandardCharsets.UTF_8);
        String text = SHORT_UNICODE_ESCAPE.matcher(decoded).replaceAll("?").replaceFirst("^\uFEFF", "");
        ObjectNode found = Json.object();
        try (JsonParser parser = LENIENT.createParser(ObjectReadContext.empty(), text.toCharArray())) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                collect(parser, found, text.length());
            }
            return found;
        } catch (JacksonException e) {
            return found;
        }
    }

    private static void collect(JsonParser parser, ObjectNode found, int end) {
        boolean topLevel = parser.streamReadContext().getParent().inRoot();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            JsonToken value = parser.nextToken();
            if (value == JsonToken.START_OBJECT && topLevel && name.equals("payload")) {
                collect(parser, found.withObjectProperty(name), end);
            } else if (value == JsonToken.VALUE_STRING && WANTED.contains(name)) {
                found.put(name, parser.getString());
            } else if (value == JsonToken.VALUE_NUMBER_INT && WANTED.contains(name) && isWholeId(parser, end)) {
                found.put(name, parser.getBigIntegerValue());
            } else {
                parser.skipChildren();
            }
        }
    }

    /** A number at the very end may have lost digits, and would then name another table. */
    private static boolean isWholeId(JsonParser parser, int end) {
        return parser.getStringLength() <= Fields.MAX_ID_LENGTH
                && parser.currentLocation().getCharOffset() < end;
    }
}
