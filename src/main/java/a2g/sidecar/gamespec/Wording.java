package a2g.sidecar.gamespec;

import a2g.sidecar.json.Json;
import java.util.Collection;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Puts a stranger's values into a message: short, and on one line. */
final class Wording {
    private static final int MAX_VALUE = 80;
    private static final int MAX_LIST = 400;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private Wording() {}

    static String clip(String text) {
        return clip(text, MAX_VALUE);
    }

    static String clip(String text, int max) {
        String cut = text.length() <= max ? text : text.substring(0, max) + "...";
        return UNPRINTABLE.matcher(cut).replaceAll(" ");
    }

    static String value(JsonNode value) {
        return clip(Json.text(value));
    }

    /** As in {@code "red", "black" and 3 more}. */
    static String values(Collection<JsonNode> values) {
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

    static String oneOf(Collection<JsonNode> values) {
        return values.isEmpty() ? "left out" : (values.size() == 1 ? "" : "one of ") + values(values);
    }

    /** A property's name as a step of a JSON Pointer. */
    static String step(String name) {
        return "/" + name.replace("~", "~0").replace("/", "~1");
    }

    static String field(String pointer) {
        return pointer.isEmpty() ? "the payload" : clip(pointer.substring(1), 2 * MAX_VALUE);
    }
}
