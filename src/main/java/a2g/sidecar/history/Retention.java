package a2g.sidecar.history;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the oldest files when the history passes its cap. Files that are not booked yet may pass it by 64 MiB. */
final class Retention {
    static final long UNBOOKED_ALLOWANCE = 64 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);

    private final Segments segments;
    private final long roomForFullFiles;
    private final long allowance;
    private volatile long current;
    private volatile long firstUnbooked;
    private volatile boolean overdue;

    Retention(Segments segments, long roomForFullFiles, long allowance) {
        this.segments = segments;
        this.roomForFullFiles = roomForFullFiles;
        this.allowance = allowance;
    }

    /** The file of this number is now the one that is written. */
    void rotated(long number) throws IOException {
        current = number;
        prune();
    }

    /** The files before this one are booked. */
    void booked(long number) throws IOException {
        boolean moved = number != firstUnbooked;
        firstUnbooked = number;
        if (moved && overdue) {
            prune();
        }
    }

    /** Two threads may be in here at once, so a file may go at any moment. */
    private void prune() throws IOException {
        long total = 0;
        boolean kept = false;
        List<Path> files = segments.oldestFirst();
        for (int i = files.size() - 1; i >= 0; i--) {
            Path file = files.get(i);
            long number = segments.number(file);
            total += number >= current ? 0 : file.toFile().length();
            boolean unbooked = number >= firstUnbooked;
            if (total > roomForFullFiles + (unbooked ? allowance : 0)) {
                if (unbooked) {
                    LOG.warn(
                            "The history file {} is deleted before it was booked, as the books are far behind.",
                            file.getFileName());
                }
                Files.deleteIfExists(file);
            } else {
                kept |= total > roomForFullFiles;
            }
        }
        overdue = kept;
    }
}
