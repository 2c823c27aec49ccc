package a2g.sidecar.play.runtime.seating;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.play.limits.Exposure;
import a2g.sidecar.play.limits.SpendingLimits;
import a2g.sidecar.play.limits.Usage;
import a2g.sidecar.play.runtime.connection.Outbox;
import a2g.sidecar.play.runtime.connection.ServerConnection;
import a2g.sidecar.play.session.Account;
import a2g.sidecar.play.table.Receipts;
import a2g.sidecar.play.table.SavedTable;
import a2g.sidecar.play.table.Table;
import a2g.sidecar.protocol.wire.Annotations;
import a2g.sidecar.protocol.wire.money.Outcome;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.EventLog;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.memory.Recent;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The seats that we hold, or may hold. */
public final class Seats {
    static final int MAX_TABLES = 5000;

    private static final long UNCONFIRMED_FOR = 10 * Time.MINUTE;

    /** We may not hear that a round which we left has ended, so it is taken to last this long, or as long as its last turn. */
    private static final long ROUND_LASTS = Time.MINUTE;

    /** A server keeps the seats of a lost session for this long, and plays their defaults. */
    private static final long SEAT_OUTLASTS_SESSION = 2 * Time.MINUTE;

    private static final String SESSION_LOST = "session_lost";

    private final Decisions decisions;

    private final Outbox outbox;
    private final SpendingLimits limits;
    private final ServerConnection connection;
    private final Account account;
    private final EventLog events;
    private final Timers timers;
    private final Time time;
    private final Map<String, Seat> seats = new LinkedHashMap<>();
    private final Set<Seat> unsaved = new LinkedHashSet<>();
    private final List<Seat> justReported = new ArrayList<>();
    private final List<Consumer<Seat>> goneListeners = new ArrayList<>();

    /** A message from a table that we have just left is no violation, and may be about an action of ours. */
    private final Recent<Table> left = new Recent<>(MAX_TABLES);

    private int awaited;

    public Seats(
            Decisions decisions,
            Outbox outbox,
            SpendingLimits limits,
            ServerConnection connection,
            Account account,
            EventLog events,
            Timers timers,
            Time time) {
        this.decisions = decisions;

        this.outbox = outbox;
        this.limits = limits;
        this.connection = connection;
        this.account = account;
        this.events = events;
        this.timers = timers;
        this.time = time;
    }

    public void onGone(Consumer<Seat> listener) {
        goneListeners.add(listener);
    }

    public @Nullable Seat get(@Nullable String tableId) {
        return tableId == null ? null : seats.get(tableId);
    }

    public Seat require(String tableId) {
        Seat seat = seats.get(tableId);
        if (seat == null || !seat.isSeated()) {
            throw new Problem(
                    Code.TABLE_NOT_FOUND,
                    "We do not sit at '%s'. GET /v1/tables lists our tables.".formatted(Text.oneLine(tableId)));
        }
        return seat;
    }

    /** A copy, so that the caller may remove seats. */
    public List<Seat> all() {
        return List.copyOf(seats.values());
    }

    public Stream<Seat> seated() {
        return seats.values().stream().filter(Seat::isSeated);
    }

    public boolean anySeated() {
        return seated().findAny().isPresent();
    }

    public int count() {
        return seats.size();
    }

    public @Nullable Table left(@Nullable String tableId) {
        return tableId == null ? null : left.get(tableId);
    }

    public Stream<Table> left() {
        return left.values();
    }

    public void heardAfterLeaving(String tableId, boolean isResult) {
        limits.exposure().heardAfterLeaving(tableId, isResult);
        if (isResult) {
            connection.balanceMayHaveChanged();
        }
    }

    public Usage usage() {
        BigDecimal stake = BigDecimal.ZERO;
        BigDecimal buyIn = BigDecimal.ZERO;
        int timeouts = 0;
        for (Seat seat : seats.values()) {
            Table table = seat.table();
            stake = stake.max(table.staked());
            buyIn = buyIn.max(Objects.requireNonNullElse(table.buyIn(), buyIn));
            timeouts = Math.max(timeouts, table.timeoutsInARow());
        }
        return new Usage(stake, buyIn, seats.size(), timeouts);
    }

    /** A seat that is not among ours yet. */
    public Seat make(String tableId, GameSpec spec) {
        Table table = new Table(tableId, spec, limits, outbox, decisions);
        Table earlier = left.get(tableId);
        if (earlier != null) {
            table.follow(earlier);
        }
        return new Seat(table, timers, this::changed);
    }

    /** Takes back a seat from the resume state. */
    public void adopt(Seat seat, List<Receipts> closed) {
        decisions.restore(seat.table(), closed);
        SavedTable.resume(seat.table());
        if (!seat.isSeated()) {
            unconfirmed(seat);
        }
        add(seat);
    }

    public void confirm(Seat seat) {
        if (seat.confirm()) {
            publish(
                    Kind.TABLE_JOINED,
                    seat,
                    Json.object().put("gameType", seat.table().gameType()),
                    seat.terms());
            connection.balanceMayHaveChanged();
            unsaved.add(seat);
        }
    }

    /** Takes a join for a seat that we hold, which buys nothing. Gives the table's view. */
    ObjectNode rejoin(Seat seat, Annotations annotations) {
        if (seat.annotate(annotations)) {
            ObjectNode game = Json.object().put("gameType", seat.table().gameType());
            publish(Kind.TABLE_REJOINED, seat, game, seat.terms().without("buyIn"));
            unsaved.add(seat);
        }
        return seat.table().view();
    }

    /** Lets the table act on what has changed, and has it saved. */
    public void changed(Seat seat) {
        if (!seat.isGone()) {
            seat.advance(connection.isUp(), time.now());
            unsaved.add(seat);
        }
    }

    public void changed(Table table) {
        Seat seat = seats.get(table.id());
        if (seat != null) {
            changed(seat);
        }
    }

    /** An action that waits may no longer be allowed. */
    public void allChanged() {
        all().forEach(this::changed);
    }

    /** The seats that have changed or gone since the last call. */
    public List<Seat> takeUnsaved() {
        List<Seat> changed = List.copyOf(unsaved);
        unsaved.clear();
        return changed;
    }

    public void awaitReports() {
        limits.exposure().socketDropped();
        all().forEach(seat -> {
            seat.disconnected();
            changed(seat);
        });
        awaited = (int) seated().count();
    }

    /** Says whether every table has now reported. */
    public boolean reported(Seat seat, @Nullable Long serverMillis, long at) {
        awaited -= seat.isAwaitingReport() ? 1 : 0;
        seat.reported(serverMillis, at);
        justReported.add(seat);
        return awaited == 0;
    }

    /** At the end of a batch, since what came in the same read as a report may still end its turn. */
    public void actOnReports() {
        for (Seat seat : justReported) {
            seat.batchEnded();
            changed(seat);
        }
        justReported.clear();
    }

    public void loseUnreported() {
        for (Seat seat : all()) {
            if (seat.isAwaitingReport()) {
                remove(seat, SESSION_LOST, null);
            } else {
                changed(seat);
            }
        }
    }

    public void loseAll() {
        all().forEach(seat -> remove(seat, SESSION_LOST, null));
    }

    void add(Seat seat) {
        seats.put(seat.id(), seat);
        changed(seat);
    }

    /** The join may have bought in. If the table stays silent for long enough, it did not. */
    void unconfirmed(Seat seat) {
        long since = time.now();
        seat.unconfirmed(since);
        timers.after(UNCONFIRMED_FOR, () -> {
            if (seat.isUnconfirmed() && seat.unconfirmedSince() == since) {
                remove(seat, "left", null);
            }
        });
    }

    /** The server has refused the join, so nothing was bought. */
    void refused(Seat seat) {
        if (seat.isSeated()) {
            remove(seat, "left", null);
        } else if (forget(seat)) {
            limits.exposure().joinRefused(seat.id());
        }
    }

    /** {@code limit} names the one that it is left for, if any. */
    void remove(Seat seat, String reason, @Nullable String limit) {
        Table table = seat.table();
        boolean wasSeated = seat.isSeated();
        boolean lost = reason.equals(SESSION_LOST);
        boolean sawEveryRound = wasSeated && !lost && table.isLive();
        if (!forget(seat)) {
            return;
        }
        Outcome outcome = wasSeated ? table.abandon() : Outcome.NONE;
        long playsOnFor = Math.max(lost ? SEAT_OUTLASTS_SESSION : ROUND_LASTS, table.lastTimeout());
        long serverMillis = account.serverMillis(time);
        limits.exposure()
                .left(
                        seat.id(),
                        new Exposure.Departure(table.round().hasBegun(), sawEveryRound, playsOnFor, serverMillis));
        if (wasSeated) {
            table.releaseSpec();
            left.put(seat.id(), table);
            publish(
                    Kind.TABLE_LEFT,
                    seat,
                    Json.object().put("reason", reason).put("limit", limit).removeNulls(),
                    seat.closingFigures(table.round(), serverMillis)
                            .put("gameType", table.gameType())
                            .setAll(outcome.toJson()));
            connection.balanceMayHaveChanged();
        }
        if (sawEveryRound && limits.limitsLoss()) {
            connection.session().probe();
        }
    }

    /** Says whether it was still among ours. */
    private boolean forget(Seat seat) {
        if (!seats.remove(seat.id(), seat)) {
            return false;
        }
        seat.gone();
        goneListeners.forEach(listener -> listener.accept(seat));
        unsaved.add(seat);
        return true;
    }

    private void publish(Kind kind, Seat seat, ObjectNode fields, ObjectNode forHistory) {
        ObjectNode data = Json.object()
                .put("tableId", seat.id())
                .put("roundId", seat.table().round().id())
                .setAll(fields);
        events.publish(new Event(kind, data, seat.table().gameType(), -1).withHistory(forHistory));
    }
}
