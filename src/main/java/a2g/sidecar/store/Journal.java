package a2g.sidecar.store;

import a2g.sidecar.json.Json;
import a2g.sidecar.json.MalformedJsonException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The resume state, format 1: named records, as JSON lines. The first line says whose state it is. Each later line is
 * one commit: an object of the records that changed, null for one that is gone. A line counts only when it is whole,
 * and nothing leaves the process before its line is written.
 */
public final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final String FORMAT = "a2g-resume";
    private static final int VERSION = 1;
    private static final long GROWTH_BEFORE_REWRITE = 16 << 20;

    private final StateFiles files;
    private final ObjectNode header;
    private long roomLeft;

    public Journal(StateFiles files, String server, String wallet) {
        this.files = files;
        this.header = Json.object()
                .put("format", FORMAT)
                .put("version", VERSION)
                .put("server", server)
                .put("wallet", wallet);
    }

    /** The records as last committed; none if the file is missing, another's, or unreadable. */
    public ObjectNode load() {
        try {
            return read(files.readResume());
        } catch (IOException | MalformedJsonException e) {
            setAside("cannot be used: " + e.getMessage());
            return Json.object();
        }
    }

    public void setAside(String why) {
        String outcome;
        try {
            outcome = "It is kept as " + files.setResumeAside();
        } catch (IOException e) {
            outcome = "It could not be set aside (" + e + ")";
        }
        LOG.warn(
                "The resume state in A2G_STATE_DIR {}. {}. Signing in anew; the server frees any seats that it held.",
                why,
                outcome);
    }

    /** True at first, after a failed write, and when the file has grown enough. */
    public boolean needsRewrite() {
        return roomLeft <= 0;
    }

    public void append(ObjectNode changes) throws IOException {
        byte[] json = Json.bytes(changes);
        byte[] line = Arrays.copyOf(json, json.length + 1);
        line[json.length] = '\n';
        long left = roomLeft - line.length;
        roomLeft = 0;
        files.appendResume(line);
        roomLeft = left;
    }

    public void rewrite(ObjectNode records) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        for (ObjectNode line : new ObjectNode[] {header, records}) {
            file.writeBytes(Json.bytes(line));
            file.write('\n');
        }
        files.replaceResume(file.toByteArray());
        roomLeft = GROWTH_BEFORE_REWRITE + 2L * file.size();
    }

    private ObjectNode read(byte[] file) throws IOException, MalformedJsonException {
        ObjectNode records = Json.object();
        int start = 0;
        for (int end = 0; end < file.length; end++) {
            if (file[end] != '\n') {
                continue;
            }
            JsonNode line = Json.parseStored(Arrays.copyOfRange(file, start, end));
            if (start == 0) {
                checkHeader(line);
            } else if (line instanceof ObjectNode commit) {
                records.setAll(commit).removeNulls();
            } else {
                throw new IOException("a line is not a record");
            }
            start = end + 1;
        }
        if (start == 0 && file.length > 0) {
            throw new IOException("it has no whole line");
        }
        if (start < file.length) {
            LOG.warn("The resume state ends in a torn record, which is dropped. Resuming from the one before it.");
        }
        return records;
    }

    private void checkHeader(JsonNode line) throws IOException {
        if (!line.path("format").equals(header.path("format"))) {
            throw new IOException("it is not a resume state");
        }
        if (line.path("version").asInt(0) != VERSION) {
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
