package a2g.sidecar.testing;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.testing.RunningSidecar.Response;
import tools.jackson.databind.JsonNode;

/** JSON in tests. In the text given to these methods, a single quote stands for a double one. */
public final class Jsons {
    private Jsons() {}

    public static String quoted(String template, Object... values) {
        String text = template.replace('\'', '"');
        return values.length == 0 ? text : text.formatted(values);
    }

    public static JsonNode json(String template, Object... values) {
        return parse(quoted(template, values));
    }

    public static JsonNode parse(String exact) {
        try {
            return Json.parse(exact);
        } catch (MalformedJsonException e) {
            throw new AssertionError("Not JSON: " + exact, e);
        }
    }

    /** The value at a JSON Pointer, or the empty text. */
    public static String text(JsonNode value, String pointer) {
        return value.at(pointer).asString("");
    }

    /** Each expected field is there, with just that value. */
    public static void assertHas(JsonNode actual, String expected, Object... values) {
        json(expected, values)
                .forEachEntry((name, value) -> assertThat((Object) actual.get(name))
                        .as("%s of %s", name, actual)
                        .isEqualTo(value));
    }

    /** Gives the problem document. */
    public static JsonNode assertRefused(Response response, int status, String code) {
        assertThat(response.status()).as(response.text()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
        assertHas(response.json(), "{'status':%d,'code':'%s'}", status, code);
        return response.json();
    }
}
