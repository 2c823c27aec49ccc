package a2g.sidecar.protocol.wire;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The two keys of an agent's body that are the sidecar's own, and never go to the server.
 *
 * @param hasAgent the body has the key, be it with null for no name
 */
public record Annotations(@Nullable JsonNode note, @Nullable String agent, boolean hasAgent) {
    public static final String NOTE = "$note";
    public static final String AGENT = "$agent";
    public static final Annotations NONE = new Annotations(null, null, false);

    private static final int MAX_NOTE_BYTES = 8 << 10;
    private static final int MAX_AGENT_LENGTH = 64;

    public static Annotations of(JsonNode body) {
        JsonNode note = body.hasNonNull(NOTE) ? body.get(NOTE) : null;
        if (note != null && note.toString().getBytes(StandardCharsets.UTF_8).length > MAX_NOTE_BYTES) {
            throw new Problem(Code.MALFORMED_REQUEST, "$note is over 8 KiB as JSON. Make it shorter.");
        }
        String agent = Json.string(body.get(AGENT));
        if (body.hasNonNull(AGENT)
                && (agent == null || agent.isEmpty() || agent.codePointCount(0, agent.length()) > MAX_AGENT_LENGTH)) {
            throw new Problem(
                    Code.MALFORMED_REQUEST, "$agent must be a string of 1 to 64 characters, such as \"tight-v2\".");
        }
        // As a tree, a note takes many times its size.
        return new Annotations(note == null ? null : Json.encoded(note), agent, body.has(AGENT));
    }

    /** A copy of the body's top level without them. */
    public static ObjectNode without(JsonNode body) {
        ObjectNode rest = Json.object();
        body.forEachEntry(rest::set);
        return rest.without(List.of(NOTE, AGENT));
    }
}
