package a2g.sidecar.history;

import a2g.sidecar.json.Json;
import a2g.sidecar.json.MalformedJsonException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.StringNode;

/** Reads the newest entries from the end of the files, with only the reply in memory. It may run on any thread. */
public final class HistoryReader {
    public static final int MAX_ENTRIES = 10_000;
    private static final int MAX_REPLY_BYTES = 8 << 20;

    /** Each worker may be making a reply at once, so one reply gets only this part of the heap. */
    private static final int HEAP_DIVISOR = 32;

    private final Segments segments;
    private final long maxReplyBytes;

    public HistoryReader(Path directory) {
        this(directory, Runtime.getRuntime().maxMemory());
    }

    HistoryReader(Path directory, long heapBytes) {
        segments = new Segments(directory);
        maxReplyBytes = Math.min(MAX_REPLY_BYTES, heapBytes / HEAP_DIVISOR);
    }

    /** {@code truncated} is set where the size limit, not the count, ended the list. */
    public JsonNode newest(@Nullable String tableId, @Nullable String type, int limit) throws IOException {
        Query query = new Query(tableId, type, limit);
        List<Path> files = segments.oldestFirst();
        for (int i = files.size() - 1; i >= 0 && query.wantsMore(); i--) {
            try (LinesBackwards lines = new LinesBackwards(files.get(i))) {
                String line;
                while (query.wantsMore() && (line = lines.previous()) != null) {
                    query.offer(line);
                }
            } catch (FileNotFoundException e) {
                // Rotation may have removed it just now; anything else is a real fault.
                if (Files.exists(files.get(i))) {
                    throw e;
                }
            }
        }
        return Json.object()
                .set("entries", query.entries)
                .put("truncated", query.bytes >= maxReplyBytes && query.entries.size() < limit);
    }

    private final class Query {
        final ArrayNode entries = Json.array();
        final @Nullable String tableId;
        final @Nullable String type;
        final int limit;

        /** A line without these cannot match, and need not be parsed. */
        final String tableText;

        final String typeText;
        int bytes;

        Query(@Nullable String tableId, @Nullable String type, int limit) {
            this.tableId = tableId;
            this.type = type;
            this.limit = limit;
            this.tableText = tableId == null ? "" : Json.text(StringNode.valueOf(tableId));
            this.typeText = type == null ? "" : Json.text(StringNode.valueOf(type));
        }

        boolean wantsMore() {
            return entries.size() < limit && bytes < maxReplyBytes;
        }

        void offer(String line) {
            JsonNode entry = line.contains(tableText) && line.contains(typeText) ? parse(line) : null;
            if (entry != null
                    && entry.isObject()
                    && (tableId == null || tableId.equals(Json.string(entry.get("tableId"))))
                    && (type == null || type.equals(Json.string(entry.get("type"))))) {
                byte[] encoded = Json.bytes(entry);
                entries.add(Json.encoded(encoded));
                bytes += encoded.length;
            }
        }

        /** Null for a damaged line, which is skipped. */
        private static @Nullable JsonNode parse(String line) {
            try {
                return Json.parseStored(line.getBytes(StandardCharsets.ISO_8859_1));
            } catch (MalformedJsonException e) {
                return null;
            }
        }
    }
}
