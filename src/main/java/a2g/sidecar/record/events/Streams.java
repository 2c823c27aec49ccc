package a2g.sidecar.record.events;

import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timers;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Server-Sent Events. Each stream pulls from the one log as fast as it is read, so a slow reader costs no copies. */
public final class Streams {
    public static final int MAX_STREAMS = 512;

    /** A stream this far behind is cut off once it has also stopped reading; a burst alone cuts off no one. */
    static final int MAX_BEHIND = 3000;

    static final long STALLED = 250 * Time.MILLISECOND;
    private static final Logger LOG = LoggerFactory.getLogger(Streams.class);
    private static final int CHUNK_BYTES = 32 << 10;
    private static final long KEEP_ALIVE_EVERY = 3 * Time.SECOND;
    private static final byte[] KEEP_ALIVE = ascii(": keep-alive\n\n");
    private static final byte[] FRAME_END = ascii("\n\n");

    private final EventLog log;
    private final CurrentState current;
    private final Time time;
    private final Timers.Timer keepAlive;
    private final List<Stream> open = new ArrayList<>();
    private final ByteArrayOutputStream chunk = new ByteArrayOutputStream();
    private boolean ended;

    private static final class Stream {
        final Cursor cursor;
        final EventSink sink;
        long lastReady;

        Stream(Cursor cursor, EventSink sink) {
            this.cursor = cursor;
            this.sink = sink;
        }
    }

    public Streams(EventLog log, CurrentState current, Time time, Timers timers) {
        this.log = log;
        this.current = current;
        this.time = time;
        this.keepAlive = timers.timer(this::keepAlive);
    }

    public int count() {
        return open.size();
    }

    public void requireRoom() {
        if (open.size() >= MAX_STREAMS) {
            throw new Problem(
                    Code.TOO_MANY,
                    "%d event streams are open, which is the limit. Close one: a single stream can carry every table."
                            .formatted(MAX_STREAMS));
        }
    }

    public void open(EventSink sink, @Nullable String tableId, @Nullable String lastEventId) {
        if (open.size() >= MAX_STREAMS) {
            sink.cutOff();
            return;
        }
        open.add(new Stream(new Cursor(log, current, tableId, lastEventId, true), sink));
        keepAlive.setNoLaterThan(time.now() + KEEP_ALIVE_EVERY);
    }

    /** Each stream ends once it has had what there is. */
    public void endAll() {
        ended = true;
    }

    /** Writes to every stream what it can take. */
    public void pump() {
        long now = time.now();
        open.removeIf(stream -> !pump(stream, now));
        long slowest = log.head();
        for (Stream stream : open) {
            slowest = Math.min(slowest, stream.cursor.position());
        }
        log.trim(slowest);
    }

    private boolean pump(Stream stream, long now) {
        if (stream.sink.isClosed()) {
            return false;
        }
        while (!stream.cursor.isLost() && stream.sink.isReady()) {
            stream.lastReady = now;
            if (!fillChunk(stream.cursor, now)) {
                break;
            }
            stream.sink.write(chunk.toByteArray());
        }
        long behind = log.head() - stream.cursor.position();
        if (stream.cursor.isLost() || (behind > MAX_BEHIND && now - stream.lastReady > STALLED)) {
            LOG.warn(
                    "Cut off an event stream whose reader is {} events behind. It may resume by Last-Event-ID.",
                    behind);
            stream.sink.cutOff();
            return false;
        }
        if (ended) {
            stream.sink.end();
        }
        return !ended;
    }

    private boolean fillChunk(Cursor cursor, long now) {
        chunk.reset();
        Entry entry;
        while (chunk.size() < CHUNK_BYTES && (entry = cursor.next(now)) != null) {
            chunk.writeBytes(
                    ascii("id: " + entry.id() + "\nevent: " + entry.kind().streamName() + "\ndata: "));
            chunk.writeBytes(entry.json());
            chunk.writeBytes(FRAME_END);
        }
        return chunk.size() > 0;
    }

    private void keepAlive() {
        for (Stream stream : open) {
            if (stream.sink.isReady()) {
                stream.sink.write(KEEP_ALIVE);
            }
        }
        keepAlive.set(open.isEmpty() ? Time.NEVER : time.now() + KEEP_ALIVE_EVERY);
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }
}
