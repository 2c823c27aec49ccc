package a2g.sidecar.arena;

import a2g.sidecar.support.json.Json;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.util.ByteArrayBuilder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One reply, encoded as it comes about, since thousands of states would not fit the heap as trees. */
final class StepReply {
    private final Items decisions = new Items("decisions");
    private final Items results = new Items("results");
    private final ArrayNode refusals = Json.array();

    private static final class Items {
        /** It grows by small blocks and lets go of them when read, so the heap holds a reply twice at most. */
        final ByteArrayBuilder bytes = new ByteArrayBuilder(2048);

        final JsonGenerator json;

        Items(String name) {
            byte[] field = (",\"" + name + "\":").getBytes(StandardCharsets.US_ASCII);
            bytes.write(field, 0, field.length);
            json = Json.generator(bytes).writeStartArray();
        }

        byte[] finish() {
            json.writeEndArray().close();
            return bytes.toByteArray();
        }
    }

    void decision(JsonNode decision) {
        decisions.json.writeTree(decision);
    }

    void result(JsonNode result) {
        results.json.writeTree(result);
    }

    ObjectNode refusal(String decisionId, String code, String detail) {
        return refusals.addObject()
                .put("decisionId", decisionId)
                .put("code", code)
                .put("detail", detail);
    }

    /** About how many bytes its decisions and results have. */
    int size() {
        return decisions.bytes.size() + results.bytes.size();
    }

    /** The whole reply, after these fields. */
    byte[] finish(ObjectNode fields) {
        byte[] head = Json.bytes(fields.set("refusals", refusals));
        byte[] first = results.finish();
        byte[] second = decisions.finish();
        return ByteBuffer.allocate(head.length + first.length + second.length)
                .put(head, 0, head.length - 1)
                .put(first)
                .put(second)
                .put((byte) '}')
                .array();
    }
}
