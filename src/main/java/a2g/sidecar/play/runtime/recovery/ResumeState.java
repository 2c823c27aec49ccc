package a2g.sidecar.play.runtime.recovery;

import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.play.limits.SpendingLimits;
import a2g.sidecar.play.runtime.connection.Changes;
import a2g.sidecar.play.runtime.connection.Ids;
import a2g.sidecar.play.runtime.connection.Outbox;
import a2g.sidecar.play.runtime.connection.ServerConnection;
import a2g.sidecar.play.runtime.seating.Seat;
import a2g.sidecar.play.session.Account;
import a2g.sidecar.play.session.Session;
import a2g.sidecar.play.table.Receipts;
import a2g.sidecar.record.store.Journal;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Saves what a restart needs, and takes it up again: the records {@code account}, {@code losses}, {@code cursor} and {@code money:<tableId>}, and the seats'. There is no journal where the server ends with this process. */
public record ResumeState(
        @Nullable Journal journal,
        SeatRecords seats,

        ServerConnection connection,
        Account account,
        Outbox outbox,
        Ids ids,
        SpendingLimits limits,
        Changes changes,
        Time time) {
    private static final Logger LOG = LoggerFactory.getLogger(ResumeState.class);
    private static final String MONEY = "money:";

    /** Also proves that the state can be written. */
    public void restore() throws IOException {
        if (journal == null) {
            return;
        }
        Map<String, byte[]> records = journal.load();
        try {
            if (!records.isEmpty()) {
                restore(new Records(records));
            }
        } catch (InvalidSpecException | RuntimeException e) {
            journal.setAside("cannot be used: a record is damaged");
        }
        rewrite(journal);
    }

    /** Writes what has changed, or after a failed write everything. */
    void save() throws IOException {
        List<Seat> changed = seats.takeUnsaved();
        ObjectNode money = money(false);
        if (journal == null
                || (changed.isEmpty() && money.isEmpty() && !changes.anyIsUnsaved() && !journal.hasFailed())) {
            return;
        }
        if (journal.needsRewrite()) {
            rewrite(journal);
        } else {
            ObjectNode records = commonRecords(changes.accountIsUnsaved()).setAll(money);
            changed.forEach(seat -> seats.addChanges(records, seat));
            journal.append(records);
        }
        changes.saved();
    }

    private void rewrite(Journal file) throws IOException {
        file.rewrite(Stream.concat(Stream.of(commonRecords(true), money(true)), seats.all()));
    }

    private ObjectNode money(boolean all) {
        ObjectNode records = Json.object();
        limits.exposure().savePositions(all, (tableId, saved) -> records.set(MONEY + tableId, saved));
        return records;
    }

    private ObjectNode commonRecords(boolean withAccount) {
        ObjectNode records = Json.object();
        if (withAccount) {
            records.set("account", account.save().put("salt", ids.salt()));
        }
        // The account has the server's permissions, which may set or lift a loss limit.
        if (withAccount || changes.lossesAreUnsaved()) {
            records.set("losses", limits.exposure().saveLosses(limits.limitsLoss()));
        }
        Session session = connection.session();
        records.putObject("cursor")
                .put("sequence", outbox.sequence())
                .put("lastSeen", session.lastSeenMessageId())
                .put("at", time.toWallMillis(connection.isReady() ? time.now() : session.droppedAt()));
        return records;
    }

    /** Reads everything before it changes anything, so that a damaged record leaves the runtime new. */
    private void restore(Records records) throws InvalidSpecException {
        JsonNode savedAccount = records.require("account");
        Map<String, JsonNode> positions = EarlierPositions.left(savedAccount);
        Map<Seat, List<Receipts>> saved =
                seats.read(records, (tableId, seat) -> positions.put(tableId, EarlierPositions.seated(seat)));
        records.namesAfter(MONEY).forEach(tableId -> positions.put(tableId, records.require(MONEY + tableId)));
        // Formats 1 and 2 had the losses in the account's record.
        JsonNode losses = Objects.requireNonNullElse(records.take("losses"), savedAccount.path("losses"));
        JsonNode cursor = records.require("cursor");
        long sequence = cursor.required("sequence").longValue();
        long downFor = Time.span(cursor.required("at").longValue(), time.wallMillis());
        ids.salt(savedAccount.required("salt").stringValue());
        account.restore(savedAccount);
        limits.exposure().restore(losses, positions);
        outbox.sequence(sequence);
        connection.restore(Json.string(cursor.get("lastSeen")), time.now() - downFor);
        seats.adopt(saved);
        if (!saved.isEmpty()) {
            LOG.info("Taking back {} seats from the resume state", saved.size());
        }
    }
}
