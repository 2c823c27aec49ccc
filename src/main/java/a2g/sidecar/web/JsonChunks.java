package a2g.sidecar.web;

import a2g.sidecar.json.Json;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Map;
import java.util.Queue;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Encodes a reply a chunk at a time. The lists at its top level, which may outgrow the heap, go item by item. */
final class JsonChunks implements Iterator<byte[]> {
    /** A chunk ends with the item that takes it past this size. */
    static final int CHUNK_BYTES = 32 << 10;

    private final Queue<Part> parts = new ArrayDeque<>();
    private final StringBuilder punctuation = new StringBuilder();

    private record Part(String before, JsonNode value) {}

    JsonChunks(JsonNode reply) {
        if (!reply.isObject() || reply.valueStream().noneMatch(JsonNode::isArray)) {
            add(reply);
            return;
        }
        for (Map.Entry<String, JsonNode> field : reply.properties()) {
            punctuation.append(parts.isEmpty() ? '{' : ',');
            add(StringNode.valueOf(field.getKey()));
            punctuation.append(':');
            JsonNode value = field.getValue();
            if (value.isArray() && !value.isEmpty()) {
                for (int i = 0; i < value.size(); i++) {
                    punctuation.append(i == 0 ? '[' : ',');
                    add(value.get(i));
                }
                punctuation.append(']');
            } else {
                add(value);
            }
        }
        punctuation.append('}');
    }

    @Override
    public boolean hasNext() {
        return !parts.isEmpty();
    }

    @Override
    public byte[] next() {
        ByteArrayOutputStream chunk = new ByteArrayOutputStream();
        do {
            Part part = parts.remove();
            chunk.writeBytes(part.before().getBytes(StandardCharsets.US_ASCII));
            chunk.writeBytes(Json.bytes(part.value()));
        } while (hasNext() && chunk.size() < CHUNK_BYTES);
        if (!hasNext()) {
            chunk.writeBytes(punctuation.toString().getBytes(StandardCharsets.US_ASCII));
        }
        return chunk.toByteArray();
    }

    private void add(JsonNode value) {
        parts.add(new Part(punctuation.toString(), value));
        punctuation.setLength(0);
    }
}
