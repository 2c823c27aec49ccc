package a2g.sidecar.play.runtime.control;

import a2g.sidecar.play.limits.SpendingLimits;
import a2g.sidecar.play.runtime.connection.Changes;
import a2g.sidecar.play.runtime.seating.Departures;
import a2g.sidecar.play.runtime.seating.LossWatch;
import a2g.sidecar.play.runtime.seating.Seats;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.EventLog;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.record.store.Flag;
import a2g.sidecar.record.store.StateFiles;
import a2g.sidecar.support.config.Control;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Who holds play stopped, and who may lift that. A pause or drain lasts while a call or the control file holds it. Each
 * change and each refused try is in the history.
 */
public final class Controls {
    private static final Logger LOG = LoggerFactory.getLogger(Controls.class);
    private static final String FILE = "file";

    private final StateFiles files;
    private final SpendingLimits limits;
    private final Seats seats;
    private final Departures departures;
    private final LossWatch lossWatch;
    private final EventLog events;
    private final Changes changes;
    private Control file = Control.NONE;
    private @Nullable String fileError;
    private boolean pausedByCall;
    private boolean drainedByCall;
    private boolean drainedByOwner;

    public Controls(
            StateFiles files,
            SpendingLimits limits,
            Seats seats,
            Departures departures,
            LossWatch lossWatch,
            EventLog events,
            Changes changes) {
        this.files = files;
        this.limits = limits;
        this.seats = seats;
        this.departures = departures;
        this.lossWatch = lossWatch;
        this.events = events;
        this.changes = changes;
    }

    /** Comes before the seats are restored, so that nothing which they have queued is judged without it. */
    public void restore(Control first) {
        pausedByCall = files.has(Flag.PAUSE);
        drainedByOwner = files.has(Flag.OWNERS_DRAIN);
        drainedByCall = drainedByOwner;
        if (pausedByCall) {
            LOG.warn("Still paused: joins and actions are refused until POST /v1/resume");
        }
        if (drainedByOwner) {
            LOG.warn("Still drained: joins are refused until the owner's DELETE /v1/drain");
        }
        take(first);
        limits.paused(pausedByCall || file.paused());
    }

    /** Brings the runtime in line with what holds now. */
    public void apply() {
        limits.paused(pausedByCall || file.paused());
        departures.hold(drainedByCall || file.drain());
        changes.statusChanged();
        seats.allChanged();
    }

    /** It holds even if it cannot be saved. */
    public void pause(Caller caller) {
        pausedByCall = true;
        apply();
        record(entry("pause", caller, true));
        save(Flag.PAUSE, true, "Spending is paused");
    }

    public void resume(Caller caller) {
        lift("resume", caller, () -> {
            requireRight("pause", caller.hasOwnersRights(), file.paused());
            save(Flag.PAUSE, false, "Spending is paused");
            pausedByCall = false;
        });
    }

    /** Completes when every table is left. */
    public CompletableFuture<Boolean> drain(Caller caller) {
        drainedByCall = true;
        drainedByOwner |= caller.isOwner();
        record(entry("drain", caller, true));
        changes.statusChanged();
        CompletableFuture<Boolean> drained = departures.drain(false);
        if (caller.isOwner()) {
            save(Flag.OWNERS_DRAIN, true, "The drain is in force");
        }
        return drained;
    }

    public void undrain(Caller caller) {
        lift("undrain", caller, () -> {
            departures.requireNotStopping();
            requireRight("drain", caller.hasOwnersRights() || !drainedByOwner, file.drain());
            if (drainedByOwner) {
                save(Flag.OWNERS_DRAIN, false, "The drain is in force");
            }
            drainedByCall = false;
            drainedByOwner = false;
        });
    }

    public void fileChanged(Control next) {
        take(next);
        lossWatch.limitsChanged();
        apply();
    }

    /** The last good file goes on holding. */
    public void fileBroke(String error) {
        fileError = error;
        changes.statusChanged();
        record(entry(FILE, FILE, false).put("reason", error));
    }

    public Control file() {
        return file;
    }

    public @Nullable String fileError() {
        return fileError;
    }

    /** By their token or their file, so that the agent cannot have caused it. */
    public boolean isDrainedByOwner() {
        return drainedByOwner || file.drain();
    }

    private void take(Control next) {
        if (next.version() != null) {
            LOG.info("Version {} of the control file is in force", next.version());
        }
        if (next.paused() != file.paused()) {
            record(entry(next.paused() ? "pause" : "resume", FILE, true));
        }
        if (next.drain() != file.drain()) {
            record(entry(next.drain() ? "drain" : "undrain", FILE, true));
        }
        ObjectNode before = file.limits().changeable();
        next.limits().changeable().forEachEntry((name, value) -> {
            if (!value.equals(before.get(name))) {
                ObjectNode entry = entry("limit", FILE, true).put("limit", name);
                record(entry.set("value", value).set("previous", before.get(name)));
            }
        });
        file = next;
        fileError = null;
        limits.take(next);
    }

    private void lift(String change, Caller caller, Runnable attempt) {
        try {
            attempt.run();
        } catch (Problem refusal) {
            record(entry(change, caller, false).put("reason", refusal.detail()));
            throw refusal;
        }
        record(entry(change, caller, true));
        apply();
    }

    private static void requireRight(String stop, boolean mayLift, boolean isHeldByFile) {
        if (isHeldByFile) {
            throw new Problem(
                            Code.OWNER_ONLY,
                            "The control file sets this %s, and no token lifts it. The owner must change that file."
                                    .formatted(stop))
                    .with("heldBy", FILE);
        }
        if (!mayLift) {
            throw new Problem(
                    Code.OWNER_ONLY,
                    ("Only the owner lifts this %s. Their Bearer token is A2G_OWNER_TOKEN or, if that is not set, the"
                                    + " file owner.token in the state directory.")
                            .formatted(stop));
        }
    }

    private void save(Flag flag, boolean value, String state) {
        try {
            files.set(flag, value);
        } catch (IOException e) {
            throw new Problem(
                    Code.STORAGE_UNAVAILABLE,
                    "%s, but A2G_STATE_DIR cannot be written (%s). Fix that, then ask again.".formatted(state, e));
        }
    }

    private void record(ObjectNode entry) {
        events.publish(new Event(Kind.CONTROL, entry));
    }

    private static ObjectNode entry(String change, Caller caller, boolean accepted) {
        ObjectNode entry = entry(change, caller.isOwner() ? "owner" : "agent", accepted);
        return caller.usesConsole() ? entry.put("via", "console") : entry;
    }

    private static ObjectNode entry(String change, String by, boolean accepted) {
        return Json.object().put("change", change).put("by", by).put("accepted", accepted);
    }
}
