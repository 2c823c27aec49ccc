package a2g.sidecar.protocol.wire;

import a2g.sidecar.support.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Recent tokens and session ids, which are hidden wherever a server repeats one. */
public final class Secrets {
    private static final int REMEMBERED = 8;

    /** A shorter one would match ordinary words. */
    private static final int SHORTEST = 8;

    private volatile List<String> known = List.of();

    public synchronized void add(@Nullable String secret) {
        if (secret != null && secret.length() >= SHORTEST && !known.contains(secret)) {
            known = Stream.concat(Stream.of(secret), known.stream())
                    .limit(REMEMBERED)
                    .toList();
        }
    }

    /** A quick search of raw JSON. Any backslash counts as a match, since escapes could encode a secret. */
    public boolean mayAppearIn(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        for (String secret : known) {
            if (text.contains(secret)) {
                return true;
            }
        }
        return text.indexOf('\\') >= 0;
    }

    public String hide(String text) {
        String shown = text;
        for (String secret : known) {
            shown = shown.replace(secret, "[hidden]");
        }
        return shown;
    }

    public JsonNode hide(JsonNode value) {
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.forEachEntry((name, field) -> copy.set(hide(name), hide(field)));
            return copy;
        }
        if (value.isArray()) {
            ArrayNode copy = Json.array();
            value.forEach(item -> copy.add(hide(item)));
            return copy;
        }
        return value.isString() ? StringNode.valueOf(hide(value.stringValue())) : value;
    }
}
