package a2g.sidecar.house.server;

import a2g.sidecar.games.wire.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A line of JSON for each action that reaches the house. A thread of its own writes, so the house never waits. */
public final class LedgerFile implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerFile.class);
    private static final int MAX_WAITING_LINES = 2000;

    private final @Nullable Path file;
    private final ThreadPoolExecutor writer = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING_LINES),
            (line, full) -> LOG.error("The disk of A2G_PRACTICE_LEDGER_FILE is too slow: the ledger lacks an action."));

    /** With no file, nothing is kept. */
    public LedgerFile(@Nullable Path file) throws IOException {
        this.file = file;
        append("");
    }

    void add(long now, @Nullable String wallet, JsonNode message, String outcome) {
        if (file == null) {
            return;
        }
        ObjectNode entry =
                Wire.object().put("at", Instant.ofEpochMilli(now).toString()).put("wallet", wallet);
        for (String field : List.of("tableId", "messageId", "payload")) {
            entry.set(field, message.has(field) ? message.get(field) : entry.nullNode());
        }
        String line = Wire.write(entry.put("outcome", outcome)) + "\n";
        writer.execute(() -> {
            try {
                append(line);
            } catch (IOException e) {
                LOG.error(
                        "A2G_PRACTICE_LEDGER_FILE cannot be written, so the ledger lacks an action: {}", e.toString());
            }
        });
    }

    @Override
    public void close() {
        writer.shutdown();
        try {
            writer.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void append(String text) throws IOException {
        if (file != null) {
            Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
    }
}
