package a2g.sidecar.gamespec.schema;

import a2g.sidecar.gamespec.document.Section;
import a2g.sidecar.gamespec.document.Sections.Placed;
import a2g.sidecar.support.json.Json;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;

/** A code block that holds a schema. */
public record SchemaBlock(Section section, Placed place, JsonNode json) {

    public int line() {
        return place.code().line();
    }

    /** The document's line for a place in the schema, or for the nearest place above it that exists. */
    public int line(String pointer) {
        try (JsonParser parser = Json.commentedParser(place.code().text())) {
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
    public boolean isOnlyDefinitions() {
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
