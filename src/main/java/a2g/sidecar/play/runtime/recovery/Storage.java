package a2g.sidecar.play.runtime.recovery;

import a2g.sidecar.play.limits.SpendingLimits;
import a2g.sidecar.play.runtime.connection.Changes;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timers;
import java.io.Flushable;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes each batch to the state directory, and stops play for as long as that fails. */
public final class Storage {
    private static final Logger LOG = LoggerFactory.getLogger(Storage.class);
    private static final long RETRY_AFTER = Time.SECOND;

    private final ResumeState state;
    private final Flushable history;
    private final SpendingLimits limits;
    private final Changes changes;
    private final Timers.Timer retry;
    private final Time time;
    private boolean stateFailed;
    private boolean historyFailed;
    private long nextTry = Time.LONG_AGO;

    public Storage(
            ResumeState state, Flushable history, SpendingLimits limits, Changes changes, Timers timers, Time time) {
        this.state = state;
        this.history = history;
        this.limits = limits;
        this.changes = changes;
        this.retry = timers.timer(() -> {});
        this.time = time;
    }

    /** Writes first the state, then the history. Says whether both are on disk. */
    public boolean commit() {
        boolean retrying = time.now() >= nextTry;
        if (!stateFailed || retrying) {
            stateFailed = !succeeds(state::save);
        }
        if (!historyFailed || retrying) {
            historyFailed = !succeeds(history);
        }
        boolean written = !stateFailed && !historyFailed;
        if (written && limits.storageError() != null) {
            LOG.info("A2G_STATE_DIR can be written again, and actions are taken again");
            limits.storageError(null);
            changes.statusChanged();
        }
        return written;
    }

    private boolean succeeds(Flushable write) {
        try {
            write.flush();
            return true;
        } catch (IOException e) {
            String message =
                    ("A2G_STATE_DIR cannot be written (%s), so joins and actions are refused and the server plays the"
                                    + " defaults. Free some space or repair the disk; play then resumes by itself.")
                            .formatted(e.getMessage());
            if (limits.storageError() == null) {
                LOG.error(message);
            }
            limits.storageError(message);
            changes.statusChanged();
            nextTry = time.now() + RETRY_AFTER;
            retry.set(nextTry);
            return false;
        }
    }
}
