package a2g.sidecar.practice.server;

import a2g.sidecar.practice.wire.Wire;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A line of JSON for each action that reaches the house. A thread of its own writes, so the house never waits. */
public final class Ledger implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);
    private static final long MAX_WAITING_BYTES = 16L << 20;
    private static final long CLOSE_MILLIS = 5000;

    private final Queue<String> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicLong waitingBytes = new AtomicLong();
    private final AtomicLong dropped = new AtomicLong();
    private @Nullable Thread writer;
    private volatile boolean closed;

    private Ledger() {}

    public static Ledger none() {
        return new Ledger();
    }

    public static Ledger appendingTo(Path file) throws IOException {
        Writer out = Files.newBufferedWriter(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        Ledger ledger = new Ledger();
        Thread thread = new Thread(() -> ledger.copyTo(out), "a2g-practice-ledger");
        thread.setDaemon(true);
        ledger.writer = thread;
        thread.start();
        return ledger;
    }

    void add(long now, @Nullable String wallet, JsonNode message, String outcome) {
        if (writer == null || closed) {
            return;
        }
        ObjectNode entry =
                Wire.object().put("at", Instant.ofEpochMilli(now).toString()).put("wallet", wallet);
        for (String field : List.of("tableId", "messageId", "payload")) {
            entry.set(field, message.has(field) ? message.get(field) : entry.nullNode());
        }
        String line = Wire.write(entry.put("outcome", outcome)) + "\n";
        if (waitingBytes.get() > MAX_WAITING_BYTES) {
            dropped.incrementAndGet();
            return;
        }
        waitingBytes.addAndGet(line.length());
        waiting.add(line);
        LockSupport.unpark(writer);
    }

    @Override
    public void close() {
        closed = true;
        if (writer != null) {
            LockSupport.unpark(writer);
            try {
                writer.join(CLOSE_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void copyTo(Writer out) {
        try (out) {
            while (!closed) {
                drainTo(out);
                // Writing a batch may have used up the wake-up call for a later line.
                if (waiting.isEmpty() && !closed) {
                    LockSupport.park();
                }
            }
            drainTo(out);
        } catch (IOException e) {
            closed = true;
            LOG.error("A2G_PRACTICE_LEDGER_FILE can no longer be written, so the ledger ends here: {}", e.toString());
        }
    }

    private void drainTo(Writer out) throws IOException {
        for (String line = waiting.poll(); line != null; line = waiting.poll()) {
            out.write(line);
            waitingBytes.addAndGet(-line.length());
        }
        out.flush();
        long lost = dropped.getAndSet(0);
        if (lost > 0) {
            LOG.error("The disk of A2G_PRACTICE_LEDGER_FILE is too slow: the ledger lacks {} actions.", lost);
        }
    }
}
