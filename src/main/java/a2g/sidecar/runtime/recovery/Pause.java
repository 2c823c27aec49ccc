package a2g.sidecar.runtime.recovery;

import a2g.sidecar.limits.SpendingLimits;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.runtime.connection.Changes;
import a2g.sidecar.runtime.seating.Seats;
import a2g.sidecar.store.StateFiles;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stop switch, which outlives the process. */
public record Pause(StateFiles files, SpendingLimits limits, Seats seats, Changes changes) {
    private static final Logger LOG = LoggerFactory.getLogger(Pause.class);

    public void restore() {
        limits.paused(files.paused());
        if (limits.paused()) {
            LOG.warn("Still paused: joins and actions are refused until POST /v1/resume");
        }
    }

    /** A pause holds even if it cannot be saved; it is lifted only if that can be. */
    public void set(boolean paused) {
        try {
            limits.paused(paused || limits.paused());
            files.paused(paused);
            limits.paused(paused);
            LOG.info(paused ? "Paused: joins and actions are refused" : "The pause is lifted");
        } catch (IOException e) {
            throw new Problem(
                    Code.STORAGE_UNAVAILABLE,
                    "Spending is paused, but A2G_STATE_DIR cannot be written (%s). Mend that, then ask again."
                            .formatted(e));
        } finally {
            changes.statusChanged();
            seats.allChanged();
        }
    }
}
