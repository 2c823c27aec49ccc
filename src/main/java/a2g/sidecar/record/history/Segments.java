package a2g.sidecar.record.history;

import a2g.sidecar.support.time.Timestamps;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The history's files, whose names sort in the order that they were written. */
record Segments(Path directory) {
    /** Room for a file of 256 GiB, and for 33 million files. */
    private static final int OFFSET_BITS = 38;

    private static final Pattern NAME = Pattern.compile("history-(\\d{9})\\.jsonl");

    static long position(long number, long offset) {
        return (number << OFFSET_BITS) | offset;
    }

    static long numberAt(long position) {
        return position >>> OFFSET_BITS;
    }

    static long offsetAt(long position) {
        return position & ((1L << OFFSET_BITS) - 1);
    }

    Path numbered(long number) {
        return directory.resolve(String.format(Locale.ROOT, "history-%09d.jsonl", number));
    }

    /** The numbers of the files that there are. */
    long[] oldestFirst() throws IOException {
        if (Files.notExists(directory)) {
            return new long[0];
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> NAME.matcher(file.getFileName().toString()))
                    .filter(Matcher::matches)
                    .mapToLong(name -> Long.parseLong(name.group(1)))
                    .sorted()
                    .toArray();
        }
    }

    /** The time of a file's first entry. Null if the file is gone, or that line is damaged. */
    @Nullable
    Long firstTime(long number) throws IOException {
        try (HistoryLines.Lookup lookup = new HistoryLines(directory).lookup()) {
            return time(lookup.entryAt(position(number, 0)));
        }
    }

    @Nullable
    Long lastTime(long number) throws IOException {
        try (LinesBackwards lines = new LinesBackwards(numbered(number), Long.MAX_VALUE)) {
            String last = lines.previous();
            return last == null ? null : time(HistoryLines.parse(last.getBytes(StandardCharsets.ISO_8859_1)));
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    private static @Nullable Long time(JsonNode entry) {
        long at = Timestamps.millis(entry.path("at").asString(""), Long.MIN_VALUE);
        return at == Long.MIN_VALUE ? null : at;
    }
}
