package a2g.sidecar.api.web.reply;

import a2g.sidecar.support.json.Json;
import java.io.ByteArrayOutputStream;
import java.util.Iterator;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.databind.JsonNode;

/** Encodes a reply a chunk at a time, since a list of every table may outgrow the heap. */
final class JsonChunks implements Iterator<byte[]> {
    /** A chunk ends with the value that takes it past this size. */
    static final int CHUNK_BYTES = 32 << 10;

    private final ByteArrayOutputStream chunk = new ByteArrayOutputStream();
    private final JsonGenerator out = Json.generator(chunk);
    private final JsonParser in;

    JsonChunks(JsonNode reply) {
        in = reply.traverse(ObjectReadContext.empty());
        in.nextToken();
    }

    @Override
    public boolean hasNext() {
        return in.hasCurrentToken();
    }

    @Override
    public byte[] next() {
        chunk.reset();
        do {
            out.copyCurrentEventExact(in);
        } while (in.nextToken() != null && chunk.size() + out.streamWriteOutputBuffered() < CHUNK_BYTES);
        out.flush();
        return chunk.toByteArray();
    }
}
