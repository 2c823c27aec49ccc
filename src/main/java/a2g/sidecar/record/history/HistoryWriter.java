package a2g.sidecar.record.history;

import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.store.PrivateFiles;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timestamps;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the history, format 1: a line for each event, {@code {v, at, type, wallet, server}} followed by the event's
 * data. A file takes 32 MiB, or an eighth of the size cap if that is less.
 */
public final class HistoryWriter implements Consumer<Event>, Flushable, Closeable {
    public static final long NO_CAP = Long.MAX_VALUE;

    private static final Logger LOG = LoggerFactory.getLogger(HistoryWriter.class);
    private static final int FILES = 8;
    private static final long MAX_FILE_BYTES = 32 << 20;

    /** The most that is kept in memory while writes fail. */
    private static final int MAX_PENDING_BYTES = 8 << 20;

    private final Segments segments;
    private final long fileBytes;
    private final Retention retention;
    private final byte[] owner;
    private final Time time;

    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private long lastMillis = Long.MIN_VALUE;
    private String lastTimestamp = "";
    private long lost;
    private long number;
    private long size;
    private @Nullable OutputStream out;
    private volatile long end;

    public HistoryWriter(Path directory, long maxBytes, String wallet, String server, Time time) throws IOException {
        this.segments = new Segments(directory);
        this.fileBytes = Math.min(MAX_FILE_BYTES, maxBytes / FILES);
        this.retention = new Retention(segments, maxBytes, fileBytes, time);
        this.owner = Json.bytes(Json.object().put("wallet", wallet).put("server", server));
        this.time = time;
        long[] files = segments.oldestFirst();
        number = files.length == 0 ? 1 : files[files.length - 1];
        size = files.length == 0 ? 0 : wholeLines(segments.numbered(number));
        out = open();
        end = Segments.position(number, size);
    }

    /** The position after the last line that is written. Any thread may ask. */
    public long end() {
        return end;
    }

    /** The books have all before this position, so those files may go. Any thread may tell. */
    public void booked(long position) throws IOException {
        retention.booked(Segments.numberAt(position));
    }

    /** Says up to when the cap has deleted history, or null if it has deleted none since the start. Any thread may ask. */
    public @Nullable String deletionNotice() {
        return retention.notice();
    }

    @Override
    public void accept(Event event) {
        String type = event.kind().historyType();
        if (type == null) {
            return;
        }
        if (pending.size() > MAX_PENDING_BYTES) {
            lost++;
            return;
        }
        long now = time.wallMillis();
        if (now != lastMillis) {
            lastMillis = now;
            lastTimestamp = Timestamps.format(now);
        }
        String head = "{\"v\":1,\"at\":\"" + lastTimestamp + "\",\"type\":\"" + type + "\"";
        byte[] data = LongNumbers.quoted(event.json());
        byte[] more = event.forHistory() == null ? null : LongNumbers.quoted(Json.bytes(event.forHistory()));
        pending.writeBytes(head.getBytes(StandardCharsets.US_ASCII));
        addFields(owner);
        addFields(data);
        if (more != null) {
            addFields(more);
        }
        pending.write('}');
        pending.write('\n');
    }

    /** Adds an encoded object's fields, after a comma. */
    private void addFields(byte[] object) {
        pending.write(',');
        pending.write(object, 1, object.length - 2);
    }

    /** After a failure the lines are kept, and the next call tries again from the last whole write. */
    @Override
    public void flush() throws IOException {
        if (pending.size() == 0) {
            return;
        }
        OutputStream file = out == null ? open() : out;
        out = null;
        try {
            if (size > 0 && size + pending.size() > fileBytes) {
                file.close();
                number++;
                size = 0;
                file = open();
            }
            pending.writeTo(file);
        } catch (IOException e) {
            file.close();
            throw e;
        }
        out = file;
        size += pending.size();
        end = Segments.position(number, size);
        pending.reset();
        if (lost > 0) {
            LOG.error("The history lacks {} entries from the time when its disk refused writes.", lost);
            lost = 0;
        }
    }

    @Override
    public void close() throws IOException {
        if (out != null) {
            out.close();
        }
    }

    private OutputStream open() throws IOException {
        PrivateFiles.createDirectories(segments.directory());
        Path current = segments.numbered(number);
        retention.rotated(number);
        if (Files.exists(current) && Files.size(current) > size) {
            try (RandomAccessFile torn = new RandomAccessFile(current.toFile(), "rw")) {
                torn.setLength(size);
            }
        }
        return PrivateFiles.append(current);
    }

    private static long wholeLines(Path file) throws IOException {
        try (LinesBackwards lines = new LinesBackwards(file, Long.MAX_VALUE)) {
            if (lines.wholeLength() < Files.size(file)) {
                LOG.warn("The history file {} ends in a torn line, which is dropped.", file.getFileName());
            }
            return lines.wholeLength();
        }
    }
}
