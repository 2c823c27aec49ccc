package a2g.sidecar.gamespec.fault;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import java.util.Collection;
import tools.jackson.databind.JsonNode;

/** Puts a stranger's values into a message: short, and on one line. */
public final class Wording {
    private static final int MAX_VALUE = 80;
    private static final int MAX_LIST = 400;

    private Wording() {}

    public static String clip(String text) {
        return Text.oneLine(text, MAX_VALUE);
    }

    public static String value(JsonNode value) {
        return clip(Json.text(value));
    }

    /** As in {@code "red", "black" and 3 more}. */
    public static String values(Collection<JsonNode> values) {
        StringBuilder text = new StringBuilder();
        int shown = 0;
        for (JsonNode value : values) {
            if (text.length() > MAX_LIST) {
                return text + " and " + (values.size() - shown) + " more";
            }
            text.append(shown++ == 0 ? "" : ", ").append(value(value));
        }
        return text.toString();
    }

    public static String oneOf(Collection<JsonNode> values) {
        return values.isEmpty() ? "left out" : (values.size() == 1 ? "" : "one of ") + values(values);
    }

    /** A property's name as a step of a JSON Pointer. */
    public static String step(String name) {
        return "/" + name.replace("~", "~0").replace("/", "~1");
    }

    public static String field(String pointer) {
        return pointer.isEmpty() ? "the payload" : Text.oneLine(pointer.substring(1), 2 * MAX_VALUE);
    }
}
