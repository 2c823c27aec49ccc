package a2g.sidecar.arena;

import a2g.sidecar.support.json.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import tools.jackson.databind.node.ObjectNode;

/** A list that keeps its entries encoded, and leaves the oldest out beyond a number of bytes. */
final class NewestEntries {
    private final Deque<byte[]> entries = new ArrayDeque<>();
    private final int maxBytes;
    private int bytes;
    private int omitted;

    NewestEntries(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    void add(ObjectNode entry) {
        byte[] encoded = Json.bytes(entry);
        entries.add(encoded);
        bytes += encoded.length;
        while (bytes > maxBytes && entries.size() > 1) {
            bytes -= entries.remove().length;
            omitted++;
        }
    }

    /** Sets the field {@code name}, and beside it the count of those left out. */
    ObjectNode addTo(ObjectNode parent, String name) {
        parent.putArray(name).addAll(entries.stream().map(Json::encoded).toList());
        return parent.put(name + "Omitted", omitted);
    }

    void clear() {
        entries.clear();
        bytes = 0;
        omitted = 0;
    }
}
