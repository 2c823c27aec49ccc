package a2g.sidecar.gamespec;

import a2g.sidecar.gamespec.Sections.Placed;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;

/**
 * A code block that holds a schema.
 *
 * @param text the block's JSON, line for line as in the document
 */
record SchemaBlock(Section section, Placed place, String text, JsonNode json) {
    private static final JsonFactory JSON = new JsonFactory();

    int line() {
        return place.code().line();
    }

    /** The document's line for a place in the schema, or for the nearest place above it that exists. */
    int line(String pointer) {
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text)) {
            parser.nextToken();
            int line = parser.currentTokenLocation().getLineNr();
            for (JsonPointer rest = JsonPointer.compile(pointer);
                    !rest.matches() && enter(parser, rest);
                    rest = rest.tail()) {
                line = parser.currentTokenLocation().getLineNr();
            }
            return line() + line - 1;
        }
    }

    /** Whether it only lends definitions to the section's other blocks. */
    boolean isOnlyDefinitions() {
        return Keywords.DEFINITIONS.stream().anyMatch(json::has)
                && json.propertyNames().stream().noneMatch(Keywords::constrains);
    }

    private static boolean enter(JsonParser parser, JsonPointer step) {
        if (!parser.currentToken().isStructStart()) {
            return false;
        }
        boolean isObject = parser.currentToken() == JsonToken.START_OBJECT;
        for (int index = 0; !parser.nextToken().isStructEnd(); index++) {
            boolean isWanted = isObject ? step.matchesProperty(parser.currentName()) : step.matchesElement(index);
            if (isObject) {
                parser.nextToken();
            }
            if (isWanted) {
                return true;
            }
            parser.skipChildren();
        }
        return false;
    }
}
