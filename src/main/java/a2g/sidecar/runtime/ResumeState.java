package a2g.sidecar.runtime;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.InvalidSpecException;
import a2g.sidecar.json.Json;
import a2g.sidecar.json.MalformedJsonException;
import a2g.sidecar.json.Sha256;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.runtime.Seat.Standing;
import a2g.sidecar.store.Journal;
import a2g.sidecar.table.Receipts;
import a2g.sidecar.table.SavedTable;
import a2g.sidecar.time.Time;
import a2g.sidecar.time.Timers;
import java.io.Flushable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Saves what a restart needs, and takes it up again. The records are {@code account}, {@code cursor}, and
 * {@code spec:<hash>}, {@code seat:<tableId>}, and {@code <part>:<tableId>} for each of a table's parts.
 */
final class ResumeState {
    private static final Logger LOG = LoggerFactory.getLogger(ResumeState.class);
    private static final long RETRY_AFTER = Time.SECOND;

    private final Engine engine;
    private final Journal journal;
    private final Timers.Timer retry;
    private final Set<Seat> changedSeats = new LinkedHashSet<>();

    /** What the file has already. */
    private final Map<GameSpec, String> savedSpecs = new HashMap<>();

    private final Map<String, Map<String, Object>> savedParts = new HashMap<>();
    private boolean stateFailed;
    private boolean historyFailed;
    private boolean accountChanged;
    private boolean cursorMoved;
    private long nextTry = Time.LONG_AGO;

    ResumeState(Engine engine) {
        this.engine = engine;
        this.journal = new Journal(engine.wiring.files(), engine.setup.server(), engine.setup.wallet());
        this.retry = engine.timers.timer(() -> {});
    }

    void seatChanged(Seat seat) {
        changedSeats.add(seat);
    }

    void accountChanged() {
        accountChanged = true;
    }

    void cursorMoved() {
        cursorMoved = true;
    }

    /** A pause holds even if it cannot be saved; it is lifted only if that can be. */
    void pause(boolean paused) {
        try {
            engine.guard.paused(paused || engine.guard.paused());
            engine.wiring.files().paused(paused);
            engine.guard.paused(paused);
            LOG.info(paused ? "Paused: joins and actions are refused" : "The pause is lifted");
        } catch (IOException e) {
            throw new Problem(
                    Code.STORAGE_UNAVAILABLE,
                    "Spending is paused, but A2G_STATE_DIR cannot be written (%s). Mend that, then ask again."
                            .formatted(e));
        } finally {
            engine.status.changed();
            engine.seats.allChanged();
        }
    }

    /** Writes the batch: first the state, then the history. Says whether both are on disk. */
    boolean commit() {
        boolean retrying = engine.time.now() >= nextTry;
        if (!stateFailed || retrying) {
            stateFailed = !succeeds(this::save);
        }
        if (!historyFailed || retrying) {
            historyFailed = !succeeds(engine.wiring.history());
        }
        changedSeats.clear();
        if (stateFailed || historyFailed) {
            return false;
        }
        storageWorks();
        return true;
    }

    private boolean succeeds(Flushable write) {
        try {
            write.flush();
            return true;
        } catch (IOException e) {
            storageFailed(e);
            return false;
        }
    }

    private void save() throws IOException {
        if (changedSeats.isEmpty() && !accountChanged && !cursorMoved && !stateFailed) {
            return;
        }
        if (journal.needsRewrite()) {
            rewrite();
        } else {
            ObjectNode records = commonRecords(accountChanged);
            changedSeats.forEach(seat -> add(records, seat));
            journal.append(records);
        }
        accountChanged = false;
        cursorMoved = false;
    }

    private void rewrite() throws IOException {
        savedSpecs.clear();
        savedParts.clear();
        journal.rewrite(Stream.concat(
                Stream.of(commonRecords(true)), engine.seats.all().stream().map(seat -> add(Json.object(), seat))));
    }

    private ObjectNode commonRecords(boolean withAccount) {
        ObjectNode records = Json.object();
        if (withAccount) {
            records.set(
                    "account",
                    engine.account.save().put("salt", engine.ids.salt()).put("loss", engine.guard.loss()));
        }

        long current = engine.link.isReady() ? engine.time.now() : engine.link.session.droppedAt();
        records.putObject("cursor")
                .put("sequence", engine.outbox.sequence())
                .put("lastSeen", engine.link.session.lastSeenMessageId())
                .put("at", engine.time.toWallMillis(current));
        return records;
    }

    @SuppressWarnings("ReferenceEquality") // A part is written once; comparing its content would cost as much.
    private ObjectNode add(ObjectNode records, Seat seat) {
        boolean gone = seat.standing == Standing.GONE;
        Map<String, Object> parts = gone ? Map.of() : SavedTable.parts(seat.table);
        Map<String, Object> before = Objects.requireNonNullElse(
                gone ? savedParts.remove(seat.id()) : savedParts.put(seat.id(), parts), Map.of());
        before.keySet().stream()
                .filter(name -> !parts.containsKey(name))
                .forEach(name -> records.putNull(name + ":" + seat.id()));
        parts.forEach((name, part) -> {
            if (part != before.get(name)) {
                records.set(name + ":" + seat.id(), SavedTable.record(part));
            }
        });
        if (gone) {
            return records.putNull("seat:" + seat.id());
        }
        String specKey = savedSpecs.computeIfAbsent(seat.table.spec(), spec -> {
            String key = "spec:"
                    + Sha256.hex(spec.markdown().getBytes(StandardCharsets.UTF_8))
                            .substring(0, 16);
            records.put(key, spec.markdown());
            return key;
        });
        return records.set(
                "seat:" + seat.id(),
                SavedTable.save(seat.table, engine.time)
                        .put("spec", specKey)
                        .put("seated", seat.isSeated())
                        .put("mark", seat.mark)
                        .set("seeds", seat.commitments.save()));
    }

    private void storageWorks() {
        if (engine.guard.storageError() != null) {
            LOG.info("A2G_STATE_DIR can be written again, and actions are taken again");
            engine.guard.storageError(null);
            engine.status.changed();
        }
    }

    private void storageFailed(IOException cause) {
        String message =
                ("A2G_STATE_DIR cannot be written (%s), so joins and actions are refused and the server plays the"
                                + " defaults. Free some space or mend the disk; play then resumes by itself.")
                        .formatted(cause.getMessage());
        if (engine.guard.storageError() == null) {
            LOG.error(message);
        }
        engine.guard.storageError(message);
        engine.status.changed();
        nextTry = engine.time.now() + RETRY_AFTER;
        retry.set(nextTry);
    }

    void restore() throws IOException {
        engine.guard.paused(engine.wiring.files().paused());
        if (engine.guard.paused()) {
            LOG.warn("Still paused: joins and actions are refused until POST /v1/resume");
        }
        Map<String, byte[]> records = journal.load();
        try {
            if (!records.isEmpty()) {
                restore(records);
            }
        } catch (InvalidSpecException | RuntimeException e) {
            journal.setAside("cannot be used: a record is damaged");
        }
        rewrite();
    }

    /** Reads everything before it changes anything, so that a damaged record leaves the engine new. */
    private void restore(Map<String, byte[]> records) throws InvalidSpecException {
        Map<String, GameSpec> specs = new LinkedHashMap<>();
        Map<Seat, List<Receipts>> seats = new LinkedHashMap<>();
        for (String name : List.copyOf(records.keySet())) {
            if (name.startsWith("seat:")) {
                String tableId = name.substring("seat:".length());
                JsonNode saved = require(records, name);
                String specKey = saved.required("spec").stringValue();
                GameSpec spec = specs.get(specKey);
                if (spec == null) {
                    spec = engine.wiring
                            .specParser()
                            .parse(require(records, specKey).stringValue());
                    specs.put(specKey, spec);
                }
                Seat seat = engine.seats.make(tableId, spec);
                seat.standing = saved.required("seated").booleanValue() ? Standing.SEATED : Standing.UNCONFIRMED;
                seat.mark = Json.string(saved.get("mark"));
                seat.commitments.restore(saved.required("seeds"));
                seat.restored = true;
                seats.put(
                        seat,
                        SavedTable.restore(
                                seat.table, saved, part -> take(records, part + ":" + tableId), engine.time));
            }
        }
        JsonNode account = require(records, "account");
        JsonNode cursor = require(records, "cursor");
        long sequence = cursor.required("sequence").longValue();
        long downFor = Time.span(cursor.required("at").longValue(), engine.time.wallMillis());
        engine.ids.salt(account.required("salt").stringValue());
        engine.account.restore(account);
        engine.guard.loss(Json.decimal(account.get("loss")));
        engine.outbox.sequence(sequence);
        engine.link.session.seen(Json.string(cursor.get("lastSeen")));
        engine.link.session.droppedAt(engine.time.now() - downFor);
        engine.link.changed();
        specs.values().forEach(engine.specs::adopt);
        seats.forEach(this::adopt);
        engine.seats.awaitReports();
        if (!seats.isEmpty()) {
            LOG.info("Taking back {} seats from the resume state", seats.size());
        }
    }

    /** Each record's bytes are let go as it is read, so that the state is never in memory twice. */
    private static @Nullable JsonNode take(Map<String, byte[]> records, String name) {
        byte[] bytes = records.remove(name);
        try {
            return bytes == null ? null : Json.parseStored(bytes);
        } catch (MalformedJsonException e) {
            throw new IllegalStateException(e);
        }
    }

    private static JsonNode require(Map<String, byte[]> records, String name) {
        return Objects.requireNonNull(take(records, name));
    }

    private void adopt(Seat seat, List<Receipts> closed) {
        engine.decisions.restore(seat.table.openDecision(), closed);
        SavedTable.resume(seat.table);
        String request = seat.table.requestKey();
        if (request != null) {
            engine.feed.markHandled(request);
        }
        if (seat.mark != null) {
            engine.feed.markHandled(seat.mark);
        }
        if (!seat.isSeated()) {
            engine.joins.unconfirmed(seat);
        }
        engine.seats.add(seat);
    }
}
