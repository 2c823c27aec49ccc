package a2g.sidecar.wire;

import a2g.sidecar.json.Json;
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
 * Picks the top-level strings out of a frame that cannot be read whole. If it was a request, the turn before it is
 * over, and an answer to that turn must not go out.
 */
final class Salvage {
    private static final JsonFactory LENIENT = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MessageReader.MAX_BYTES)
                    .maxNumberLength(MessageReader.MAX_BYTES)
                    .build())
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private Salvage() {}

    static ObjectNode strings(byte[] frame) {
        ObjectNode found = Json.object();
        try (JsonParser parser = LENIENT.createParser(ObjectReadContext.empty(), frame)) {
            boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
            while (isObject && parser.nextToken() == JsonToken.PROPERTY_NAME) {
                String name = parser.currentName();
                if (parser.nextToken() == JsonToken.VALUE_STRING) {
                    found.put(name, parser.getString());
                }
                parser.skipChildren();
            }
            return found;
        } catch (JacksonException e) {
            return found;
        }
    }
}
