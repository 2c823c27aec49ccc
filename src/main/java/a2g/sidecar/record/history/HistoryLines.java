package a2g.sidecar.record.history;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads the history forwards, and single entries of it, by position: a file's number and an offset in it, as one number. */
public final class HistoryLines {
    /** No entry is this long. */
    public static final int BLOCK_BYTES = 1 << 20;

    private final Segments segments;

    /** It is parsed only when it is asked for, so that a block's entries are never all in memory. */
    public static final class Line {
        private final long position;
        private final byte[] block;
        private final int from;
        private final int to;

        private Line(long position, byte[] block, int from, int to) {
            this.position = position;
            this.block = block;
            this.from = from;
            this.to = to;
        }

        public long position() {
            return position;
        }

        /** A missing node for a damaged line. */
        public JsonNode entry() {
            return parse(Arrays.copyOfRange(block, from, to));
        }

        /** The entry without its objects and arrays, such as a game's state, which are most of the cost of parsing it. */
        public JsonNode scalars(Predicate<JsonNode> enough) {
            try {
                return Json.parseStoredScalars(block, from, to, enough);
            } catch (MalformedJsonException e) {
                return MissingNode.getInstance();
            }
        }
    }

    /** {@code afterGap} says that the file in which the reading was to start is gone. */
    public record Block(List<Line> lines, long next, boolean afterGap) {}

    public HistoryLines(Path directory) {
        segments = new Segments(directory);
    }

    public static boolean inSameFile(long position, long other) {
        return Segments.numberAt(position) == Segments.numberAt(other);
    }

    /** Whole lines as they are in the file. */
    record Text(byte[] bytes, long next, boolean afterGap) {}

    /** Some whole lines from {@code from} on, and before {@code end}. A damaged one is passed over. */
    public Block read(long from, long end) throws IOException {
        Text text = text(from, end);
        List<Line> lines = new ArrayList<>();
        for (int start = 0; start < text.bytes.length; ) {
            int lineEnd = lineEnd(text.bytes, start);
            lines.add(new Line(from + start, text.bytes, start, lineEnd));
            start = lineEnd + 1;
        }
        return new Block(lines, text.next, text.afterGap);
    }

    private static int lineEnd(byte[] bytes, int start) {
        int at = start;
        while (at < bytes.length && bytes[at] != '\n') {
            at++;
        }
        return at;
    }

    Text text(long from, long end) throws IOException {
        long number = Segments.numberAt(from);
        boolean isLast = number == Segments.numberAt(end);
        byte[] bytes;
        try (RandomAccessFile file =
                new RandomAccessFile(segments.numbered(number).toFile(), "r")) {
            long left = (isLast ? Math.min(Segments.offsetAt(end), file.length()) : file.length())
                    - Segments.offsetAt(from);
            bytes = new byte[(int) Math.max(0, Math.min(BLOCK_BYTES, left))];
            file.seek(Segments.offsetAt(from));
            file.readFully(bytes);
        } catch (FileNotFoundException e) {
            if (Files.exists(segments.numbered(number))) {
                throw e;
            }
            long next = LongStream.of(segments.oldestFirst())
                    .filter(later -> later > number)
                    .map(later -> Segments.position(later, 0))
                    .findFirst()
                    .orElse(end);
            return new Text(new byte[0], Math.min(next, end), true);
        }
        int whole = bytes.length;
        while (whole > 0 && bytes[whole - 1] != '\n') {
            whole--;
        }
        long next = bytes.length == BLOCK_BYTES
                ? from + (whole == 0 ? bytes.length : whole)
                : isLast ? end : Segments.position(number + 1, 0);
        return new Text(whole == bytes.length ? bytes : Arrays.copyOf(bytes, whole), next, false);
    }

    public Lookup lookup() {
        return new Lookup();
    }

    /** Keeps the files that it has read open. */
    public final class Lookup implements Closeable {
        private final Map<Long, RandomAccessFile> files = new HashMap<>();

        /** A missing node if the history no longer has it. */
        public JsonNode entryAt(long position) throws IOException {
            long number = Segments.numberAt(position);
            RandomAccessFile file = files.get(number);
            if (file == null) {
                try {
                    file = new RandomAccessFile(segments.numbered(number).toFile(), "r");
                } catch (FileNotFoundException e) {
                    return MissingNode.getInstance();
                }
                files.put(number, file);
            }
            for (int size = 4 << 10; size <= BLOCK_BYTES; size *= 16) {
                byte[] bytes = new byte[size];
                file.seek(Segments.offsetAt(position));
                for (int i = 0, count = file.read(bytes); i < count; i++) {
                    if (bytes[i] == '\n') {
                        return parse(Arrays.copyOf(bytes, i));
                    }
                }
            }
            return MissingNode.getInstance();
        }

        @Override
        public void close() throws IOException {
            for (RandomAccessFile file : files.values()) {
                file.close();
            }
        }
    }

    /** A missing node for a damaged line. */
    static JsonNode parse(byte[] line) {
        try {
            return Json.parseStored(line);
        } catch (MalformedJsonException e) {
            return MissingNode.getInstance();
        }
    }
}
