package a2g.sidecar.record.store;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The resume state, format 3: named records, as JSON lines. The first line says whose state it is. Each later line is
 * one commit: an object of the records that changed, null for one that is gone. A line counts only when it is whole,
 * and nothing leaves the process before its line is written. Earlier formats have the same lines, with other records. The
 * file is read and written a record at a time, so that a heap that could hold a state can also read it.
 */
public final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final String FORMAT = "a2g-resume";
    private static final int VERSION = 3;

    /** More than this cannot have been written under this heap. */
    private static final long MAX_RECORD_BYTES = Runtime.getRuntime().maxMemory() / 8 * 7;

    private static final long GROWTH_BEFORE_REWRITE = 16 << 20;

    private final StateFiles files;
    private final ObjectNode header;
    private long roomLeft;
    private boolean failed;

    public Journal(StateFiles files, String server, String wallet) {
        this.files = files;
        this.header = Json.object()
                .put("format", FORMAT)
                .put("version", VERSION)
                .put("server", server)
                .put("wallet", wallet);
    }

    /** The records as last committed, still encoded; none if the file is missing, another's, or unreadable. */
    public Map<String, byte[]> load() {
        try {
            return read(wholeLength());
        } catch (IOException | MalformedJsonException e) {
            setAside("cannot be used: " + e.getMessage());
        } catch (JacksonException e) {
            setAside("cannot be used: it is not valid JSON");
        }
        return new LinkedHashMap<>();
    }

    public void setAside(String why) {
        String outcome;
        try {
            outcome = "It is kept as " + files.setResumeAside();
        } catch (IOException e) {
            outcome = "It could not be set aside (" + e + ")";
        }
        LOG.warn(
                "The resume state in A2G_STATE_DIR {}. {}. Signing in again; the server frees any seats that it held.",
                why,
                outcome);
    }

    public boolean hasFailed() {
        return failed;
    }

    /** True at first, after a failed write, and when the file has grown enough. */
    public boolean needsRewrite() {
        return failed || roomLeft <= 0;
    }

    public void append(ObjectNode changes) throws IOException {
        byte[] line = line(changes);
        failed = true;
        files.appendResume(line);
        failed = false;
        roomLeft -= line.length;
    }

    /** Each commit is made only when it is to be written. */
    public void rewrite(Stream<ObjectNode> commits) throws IOException {
        failed = true;
        AtomicLong size = new AtomicLong();
        files.replaceResume(Stream.concat(Stream.of(header), commits)
                .map(Journal::line)
                .peek(line -> size.addAndGet(line.length))
                .iterator());
        failed = false;
        roomLeft = GROWTH_BEFORE_REWRITE + 2 * size.get();
    }

    private static byte[] line(ObjectNode commit) {
        byte[] json = Json.bytes(commit);
        byte[] line = Arrays.copyOf(json, json.length + 1);
        line[json.length] = '\n';
        return line;
    }

    /** The bytes up to the last line break. */
    private long wholeLength() throws IOException {
        long length = 0;
        long whole = 0;
        try (InputStream file = files.readResume()) {
            byte[] block = new byte[8192];
            for (int count; (count = file.read(block)) >= 0; length += count) {
                for (int i = 0; i < count; i++) {
                    whole = block[i] == '\n' ? length + i + 1 : whole;
                }
            }
        }
        if (whole == 0 && length > 0) {
            throw new IOException("it has no whole line");
        }
        if (whole < length) {
            LOG.warn("The resume state ends in a torn record, which is dropped. Resuming from the one before it.");
        }
        return whole;
    }

    private Map<String, byte[]> read(long length) throws IOException, MalformedJsonException {
        Map<String, byte[]> records = new LinkedHashMap<>();
        if (length == 0) {
            return records;
        }
        long held = 0;
        try (JsonParser parser = Json.storedParser(files.readResume())) {
            checkHeader(Json.next(parser));
            while (parser.currentLocation().getByteOffset() + 1 < length) {
                if (parser.nextToken() != JsonToken.START_OBJECT) {
                    throw new IOException("a line is not a record");
                }
                for (String name; (name = parser.nextName()) != null; ) {
                    JsonNode value = Json.next(parser);
                    byte[] bytes = value.isNull() ? new byte[0] : Json.bytes(value);
                    byte[] old = value.isNull() ? records.remove(name) : records.put(name, bytes);
                    held += bytes.length - (old == null ? 0 : old.length);
                    if (held > MAX_RECORD_BYTES) {
                        throw new IOException("it is too large for this heap");
                    }
                }
            }
        }
        return records;
    }

    private void checkHeader(JsonNode line) throws IOException {
        if (!line.path("format").equals(header.path("format"))) {
            throw new IOException("it is not a resume state");
        }
        if (line.path("version").asInt(Integer.MAX_VALUE) > VERSION) {
            throw new IOException("a newer sidecar wrote it");
        }
        if (!line.path("wallet").equals(header.path("wallet"))) {
            throw new IOException("it belongs to another wallet");
        }
        if (!line.path("server").equals(header.path("server"))) {
            throw new IOException("it belongs to another server");
        }
    }
}
