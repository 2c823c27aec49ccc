package a2g.sidecar.record.history;

import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timestamps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the oldest files when the history passes its cap, and says so. Files that are not booked yet may pass it by 64 MiB. */
final class Retention {
    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);
    private static final long UNBOOKED_ALLOWANCE = 64 << 20;
    private static final long LOG_EVERY = 60 * Time.MINUTE;

    private final Segments segments;
    private final long cap;
    private final long roomForFullFiles;
    private final Time time;
    private volatile long current;
    private volatile long firstUnbooked;
    private volatile boolean overdue;
    private volatile @Nullable String notice;
    private long deletedUpTo = Long.MIN_VALUE;
    private long nextLog = Time.LONG_AGO;

    Retention(Segments segments, long cap, long fileBytes, Time time) {
        this.segments = segments;
        this.cap = cap;
        this.roomForFullFiles = cap - fileBytes;
        this.time = time;
    }

    @Nullable
    String notice() {
        return notice;
    }

    /** The file of this number is now the one that is written. */
    void rotated(long number) throws IOException {
        current = number;
        if (cap != HistoryWriter.NO_CAP) {
            prune();
        }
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
        long[] files = segments.oldestFirst();
        long latest = Long.MIN_VALUE;
        for (int i = files.length - 1; i >= 0; i--) {
            long number = files[i];
            Path file = segments.numbered(number);
            total += number >= current ? 0 : file.toFile().length();
            boolean unbooked = number >= firstUnbooked;
            if (total - (unbooked ? UNBOOKED_ALLOWANCE : 0) > roomForFullFiles) {
                if (unbooked) {
                    LOG.warn(
                            "The history file {} is deleted before it was booked, as the books are far behind.",
                            file.getFileName());
                }
                long written = file.toFile().lastModified();
                latest = Math.max(latest, Objects.requireNonNullElse(segments.lastTime(number), written));
                Files.deleteIfExists(file);
            } else {
                kept |= total > roomForFullFiles;
            }
        }
        overdue = kept;
        if (latest > 0) {
            tell(latest);
        }
    }

    private synchronized void tell(long upTo) {
        deletedUpTo = Math.max(deletedUpTo, upTo);
        String text =
                "The history up to %s was deleted, to keep it within A2G_HISTORY_MAX_SIZE. Its rounds stay in the books, without their steps. Raise the setting to keep more."
                        .formatted(Timestamps.format(deletedUpTo));
        notice = text;
        if (time.now() >= nextLog) {
            nextLog = time.now() + LOG_EVERY;
            LOG.warn("{} This is logged once an hour at most; books.notice in the status has the latest time.", text);
        }
    }
}
