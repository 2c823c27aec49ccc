package a2g.sidecar.history;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The history's files, whose names sort in the order that they were written. */
record Segments(Path directory) {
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
