package a2g.sidecar.record.history;

import a2g.sidecar.support.json.Json;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the newest entries from the end of the files, with only the reply in memory. It may run on any thread. */
public final class HistoryReader {
    public static final int MAX_ENTRIES = 10_000;
    private static final int MAX_REPLY_BYTES = 8 << 20;

    /** Each worker may be making a reply at once, so one reply gets only this part of the heap. */
    private static final int HEAP_DIVISOR = 32;

    /** A history with no cap can be of any size, so a page ends when it has searched this much. */
    private static final long MAX_SEARCHED_BYTES = 256 << 20;

    private final Segments segments;
    private final long maxReplyBytes;
    private final long maxSearchedBytes;

    public HistoryReader(Path directory) {
        this(directory, Runtime.getRuntime().maxMemory(), MAX_SEARCHED_BYTES);
    }

    HistoryReader(Path directory, long heapBytes, long maxSearchedBytes) {
        this.maxSearchedBytes = maxSearchedBytes;
        segments = new Segments(directory);
        maxReplyBytes = Math.min(MAX_REPLY_BYTES, heapBytes / HEAP_DIVISOR);
    }

    /**
     * Gives {@code entries}, and as {@code next} the {@code before} of the following page if there is one. {@code
     * truncated} says that a size limit, not the count, ended this page. {@code last} is the {@code after} that gives
     * only what is newer than this page.
     */
    public JsonNode newest(HistoryFilter filter, int limit, long after, long before) throws IOException {
        ObjectNode page = Json.object();
        long last = 0;
        ArrayNode entries = page.putArray("entries");
        List<String> texts = filter.texts();
        long bytes = 0;
        long searched = 0;
        long[] files = segments.oldestFirst();
        for (int i = files.length - 1; i >= 0; i--) {
            long start = Segments.position(files[i], 0);
            if (start >= before) {
                last = before;
                continue;
            }
            // The newest file is always opened, as it gives last.
            if (last > 0 && isOutside(filter, files[i])) {
                continue;
            }
            try (LinesBackwards lines = new LinesBackwards(segments.numbered(files[i]), before - start)) {
                long end = lines.position();
                last = Math.max(last, Math.min(before, start + end));
                for (String line; start + end > after && (line = lines.previous()) != null; end = lines.position()) {
                    JsonNode entry = texts.stream().allMatch(line::contains)
                            ? HistoryLines.parse(line.getBytes(StandardCharsets.ISO_8859_1))
                            : MissingNode.getInstance();
                    boolean isWanted = filter.admits(entry);
                    if (searched >= maxSearchedBytes
                            || (isWanted && (entries.size() == limit || bytes >= maxReplyBytes))) {
                        return page.put("truncated", entries.size() < limit)
                                .put("next", Long.toString(start + end))
                                .put("last", Long.toString(last));
                    }
                    searched += line.length();
                    if (isWanted) {
                        entries.add(Json.encoded(entry));
                        bytes += line.length();
                    }
                }
            } catch (FileNotFoundException e) {
                // Rotation may have removed it just now; anything else is a real fault.
                if (Files.exists(segments.numbered(files[i]))) {
                    throw e;
                }
            }
            if (start <= after) {
                break;
            }
        }
        return page.put("truncated", false).putNull("next").put("last", Long.toString(last));
    }

    /** The file begins and ends before the times that are asked for, or after them. */
    private boolean isOutside(HistoryFilter filter, long number) throws IOException {
        Long first = filter.from() == null && filter.to() == null ? null : segments.firstTime(number);
        Long latest = first == null ? null : segments.lastTime(number);
        return first != null
                && latest != null
                && ((filter.from() != null && Math.max(first, latest) < filter.from())
                        || (filter.to() != null && Math.min(first, latest) >= filter.to()));
    }
}
