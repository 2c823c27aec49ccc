package a2g.sidecar.runtime;

import a2g.sidecar.fairness.Commitments;
import a2g.sidecar.table.Table;
import a2g.sidecar.time.Timers;
import a2g.sidecar.wire.Envelope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table, with how sure we are of our seat at it and the messages that wait for it. */
final class Seat {
    enum Standing {
        /** The join is on its way. */
        JOINING,
        /** The join's reply was lost. If the table speaks, we sit there. */
        UNCONFIRMED,
        SEATED,
        GONE
    }

    /** {@code sentAt} is our best guess, on our own clock, of when the server sent it. */
    record Arrival(Envelope envelope, long sentAt, boolean replayed) {}

    final Table table;
    final Timers.Timer timer;
    final Commitments commitments = new Commitments();
    final Deque<Arrival> inbox = new ArrayDeque<>(1);

    /** Live messages that came before the table's report, and so belong after its missed ones. */
    final List<Arrival> early = new ArrayList<>(0);

    Standing standing = Standing.JOINING;
    long unconfirmedSince;
    boolean awaitingReport;

    /** It has reported in this batch. What came in the same read may still end its turn. */
    boolean justReported;

    /** Its join was under way at the drop, so no report was awaited, and it has had a live request since. */
    boolean spokeBeforeReport;

    /** Taken from a saved state, and not yet heard of from the server. */
    boolean restored;

    /** Set while a payload that failed waits for a look at a newer spec. Completing it ends the wait. */
    @Nullable
    CompletableFuture<Boolean> awaitingSpec;

    @Nullable
    CompletableFuture<Boolean> leaving;

    /** The last message that changed what is saved: a replay is skipped up to it. */
    @Nullable
    String mark;

    Seat(Table table, Timers timers, Consumer<Seat> onTimer) {
        this.table = table;
        this.timer = timers.timer(() -> onTimer.accept(this));
    }

    String id() {
        return table.id();
    }

    boolean isSeated() {
        return standing == Standing.SEATED;
    }
}
