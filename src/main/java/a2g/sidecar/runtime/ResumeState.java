package a2g.sidecar.runtime;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.InvalidSpecException;
import a2g.sidecar.json.Json;
import a2g.sidecar.json.Sha256;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.runtime.Seat.Standing;
import a2g.sidecar.store.Journal;
import a2g.sidecar.table.Prompt;
import a2g.sidecar.table.Replies;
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
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Saves what a restart needs, and takes it up again. The records are {@code account}, {@code cursor}, and
 * {@code spec:<hash>}, {@code seat:<tableId>} and {@code request:<tableId>}.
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

    private final Map<String, Prompt> savedPrompts = new HashMap<>();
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

    /** Writes the batch: first the state, then the history. Says whether the state is on disk. */
    boolean commit() {
        boolean recorded = false;
        if (engine.time.now() >= nextTry) {
            recorded = succeeds(this::save);
            if (succeeds(engine.wiring.history()) && recorded) {
                storageWorks();
            }
        }
        changedSeats.clear();
        return recorded;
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
        if (changedSeats.isEmpty() && !accountChanged && !cursorMoved && engine.guard.storageError() == null) {
            return;
        }
        if (journal.needsRewrite() || engine.guard.storageError() != null) {
            rewrite();
        } else {
            journal.append(records(changedSeats, accountChanged));
        }
        accountChanged = false;
        cursorMoved = false;
    }

    private void rewrite() throws IOException {
        savedSpecs.clear();
        savedPrompts.clear();
        journal.rewrite(records(engine.seats.all(), true));
    }

    private ObjectNode records(Iterable<Seat> seats, boolean withAccount) {
        ObjectNode records = Json.object();
        if (withAccount) {
            records.set(
                    "account",
                    engine.account.save().put("salt", engine.ids.salt()).put("loss", engine.guard.loss()));
        }
        for (Seat seat : seats) {
            add(records, seat);
        }
        long current = engine.link.isReady() ? engine.time.now() : engine.link.session.droppedAt();
        records.putObject("cursor")
                .put("sequence", engine.outbox.sequence())
                .put("lastSeen", engine.link.session.lastSeenMessageId())
                .put("at", engine.time.toWallMillis(current));
        return records;
    }

    @SuppressWarnings("ReferenceEquality") // A prompt is written once; comparing its content would cost as much.
    private void add(ObjectNode records, Seat seat) {
        Prompt prompt = SavedTable.prompt(seat.table);
        if (prompt != (prompt == null ? savedPrompts.remove(seat.id()) : savedPrompts.put(seat.id(), prompt))) {
            records.set("request:" + seat.id(), prompt == null ? null : SavedTable.save(prompt));
        }
        if (seat.standing == Standing.GONE) {
            records.putNull("seat:" + seat.id());
            return;
        }
        String specKey = savedSpecs.computeIfAbsent(seat.table.spec(), spec -> {
            String key = "spec:"
                    + Sha256.hex(spec.markdown().getBytes(StandardCharsets.UTF_8))
                            .substring(0, 16);
            records.put(key, spec.markdown());
            return key;
        });
        records.set(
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
        String message = ("A2G_STATE_DIR cannot be written (%s), so joins and actions are refused and only defaults go"
                        + " out. Free some space or mend the disk; play then resumes by itself.")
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
        ObjectNode records = journal.load();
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
    private void restore(ObjectNode records) throws InvalidSpecException {
        Map<String, GameSpec> specs = new LinkedHashMap<>();
        Map<Seat, List<Replies>> seats = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> record : records.properties()) {
            if (record.getKey().startsWith("seat:")) {
                String tableId = record.getKey().substring("seat:".length());
                JsonNode saved = record.getValue();
                String specKey = saved.required("spec").stringValue();
                GameSpec spec = specs.get(specKey);
                if (spec == null) {
                    spec = engine.wiring
                            .specParser()
                            .parse(records.required(specKey).stringValue());
                    specs.put(specKey, spec);
                }
                Seat seat = engine.seats.make(tableId, spec);
                seat.standing = saved.required("seated").booleanValue() ? Standing.SEATED : Standing.UNCONFIRMED;
                seat.mark = Json.string(saved.get("mark"));
                seat.commitments.restore(saved.required("seeds"));
                seat.restored = true;
                seats.put(seat, SavedTable.restore(seat.table, saved, records.get("request:" + tableId), engine.time));
            }
        }
        JsonNode account = records.required("account");
        JsonNode cursor = records.required("cursor");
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

    private void adopt(Seat seat, List<Replies> closed) {
        engine.decisions.restore(seat.table.openDecision(), closed);
        Prompt prompt = SavedTable.prompt(seat.table);
        if (prompt != null) {
            engine.feed.markHandled(prompt.key());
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
