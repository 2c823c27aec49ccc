package a2g.sidecar.record.history;

import a2g.sidecar.record.store.PrivateFiles;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.net.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies the history to a stream, on a thread of its own. It reads the files, so a slow reader only falls behind. How
 * far it has come is saved, so a crash may repeat lines but skips none.
 */
public final class HistoryCopier implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HistoryCopier.class);
    private static final long EVERY_MILLIS = 200;
    private static final long TIME_TO_FINISH_MILLIS = 2000;

    private final HistoryLines history;
    private final LongSupplier end;
    private final Path bookmark;
    private final OutputStream out;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("a2g-history-copy-"));
    private long position;
    private boolean failing;

    /** With no bookmark it starts at the history's {@code end}. */
    public HistoryCopier(HistoryLines history, LongSupplier end, Path bookmark, OutputStream out) {
        this.history = history;
        this.end = end;
        this.bookmark = bookmark;
        this.out = out;
        position = Math.min(saved(), end.getAsLong());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure is logged, and tried again.
    public void start() throws IOException {
        save();
        thread.scheduleWithFixedDelay(this::copy, 0, EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }

    void copy() {
        try {
            while (position < end.getAsLong()) {
                HistoryLines.Text text = history.text(position, end.getAsLong());
                if (text.afterGap()) {
                    LOG.warn(
                            "Standard output lacks some history: it was deleted before it was read. Raise A2G_HISTORY_MAX_SIZE.");
                }
                out.write(text.bytes());
                position = text.next();
                save();
            }
            failing = false;
        } catch (IOException e) {
            if (!failing) {
                LOG.warn("The history cannot be copied to standard output just now: {}", e.toString());
            }
            failing = true;
        }
    }

    private long saved() {
        try {
            return Json.parse(Files.readString(bookmark)).path("position").asLong(Long.MAX_VALUE);
        } catch (IOException | MalformedJsonException e) {
            return Long.MAX_VALUE;
        }
    }

    private void save() throws IOException {
        byte[] content = Json.bytes(
                Json.object().put("format", "a2g-stdout").put("version", 1).put("position", position));
        PrivateFiles.replace(
                bookmark,
                bookmark.resolveSibling(bookmark.getFileName() + ".next"),
                List.of(content).iterator());
    }

    /** What a slow reader has not taken in time is left for the next start. */
    @Override
    public void close() throws InterruptedException {
        thread.execute(this::copy);
        thread.shutdown();
        thread.awaitTermination(TIME_TO_FINISH_MILLIS, TimeUnit.MILLISECONDS);
    }
}
