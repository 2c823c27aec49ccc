package a2g.sidecar.history;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The history's files, whose names sort in the order that they were written. */
record Segments(Path directory) {
    /** Room for a file of 256 GiB, and for 33 million files. */
    private static final int OFFSET_BITS = 38;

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

    long number(Path segment) {
        return Long.parseLong(segment.getFileName().toString().replaceAll("\\D", ""));
    }

    List<Path> oldestFirst() throws IOException {
        if (Files.notExists(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.getFileName().toString().matches("history-\\d{9}\\.jsonl"))
                    .sorted()
                    .toList();
        }
    }
}
