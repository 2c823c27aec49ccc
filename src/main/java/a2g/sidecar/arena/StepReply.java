package a2g.sidecar.arena;

import a2g.sidecar.support.json.Json;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.springframework.util.FastByteArrayOutputStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One reply, encoded as it comes about, since thousands of states would not fit the heap as trees. */
final class StepReply {
    private final Items decisions = new Items();
    private final Items results = new Items();
    private final ArrayNode refusals = Json.array();

    private static final class Items {
        final FastByteArrayOutputStream bytes = new FastByteArrayOutputStream(2048);
        final JsonGenerator json = Json.generator(bytes).writeStartArray();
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

    /** The whole reply, after these fields. */
    byte[] finish(ObjectNode fields) {
        byte[] head = Json.bytes(fields.set("refusals", refusals));
        decisions.json.writeEndArray().close();
        results.json.writeEndArray().close();
        byte[] first = ",\"results\":".getBytes(StandardCharsets.US_ASCII);
        byte[] second = ",\"decisions\":".getBytes(StandardCharsets.US_ASCII);
        return ByteBuffer.allocate(
                        head.length + first.length + results.bytes.size() + second.length + decisions.bytes.size())
                .put(head, 0, head.length - 1)
                .put(first)
                .put(results.bytes.toByteArrayUnsafe())
                .put(second)
                .put(decisions.bytes.toByteArrayUnsafe())
                .put((byte) '}')
                .array();
    }
}
