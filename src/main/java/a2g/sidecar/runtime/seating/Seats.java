package a2g.sidecar.runtime.seating;

import a2g.sidecar.events.Event;
import a2g.sidecar.events.EventLog;
import a2g.sidecar.events.Kind;
import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.json.Json;
import a2g.sidecar.json.Text;
import a2g.sidecar.limits.SpendingLimits;
import a2g.sidecar.limits.Usage;
import a2g.sidecar.memory.Recent;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.runtime.connection.ServerConnection;
import a2g.sidecar.session.Account;
import a2g.sidecar.table.Receipts;
import a2g.sidecar.table.SavedTable;
import a2g.sidecar.table.Table;
import a2g.sidecar.time.Time;
import a2g.sidecar.time.Timers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The seats that we hold, or may hold. */
public final class Seats {
    static final int MAX_TABLES = 5000;

    private static final long UNCONFIRMED_FOR = 10 * Time.MINUTE;

    private final Decisions decisions;
    private final LeftStakes leftStakes;
    private final SpendingLimits limits;
    private final ServerConnection connection;
    private final Account account;
    private final EventLog events;
    private final Timers timers;
    private final Time time;
    private final Map<String, Seat> seats = new LinkedHashMap<>();
    private final Set<Seat> unsaved = new LinkedHashSet<>();
    private final List<Seat> justReported = new ArrayList<>();
    private final List<GoneListener> goneListeners = new ArrayList<>();

    /** A message from a table that we have just left is no violation, and may be about an action of ours. */
    private final Recent<Table> left = new Recent<>(MAX_TABLES);

    private int awaited;

    public interface GoneListener {
        void gone(Seat seat, boolean wasSeated);
    }

    public Seats(
            Decisions decisions,
            LeftStakes leftStakes,
            SpendingLimits limits,
            ServerConnection connection,
            Account account,
            EventLog events,
            Timers timers,
            Time time) {
        this.decisions = decisions;
        this.leftStakes = leftStakes;
        this.limits = limits;
        this.connection = connection;
        this.account = account;
        this.events = events;
        this.timers = timers;
        this.time = time;
    }

    public void onGone(GoneListener listener) {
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

    /** The round that we left at this table has had its result. */
    public void leftRoundEnded(String tableId) {
        leftStakes.forget(tableId);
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
        Table table = new Table(tableId, spec, limits, decisions);
        table.carry(leftStakes.at(tableId), left.get(tableId));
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
            publish(Kind.TABLE_JOINED, seat, "gameType", seat.table().gameType(), seat.terms());
            connection.balanceMayHaveChanged();
            unsaved.add(seat);
        }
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
                remove(seat, "session_lost");
            } else {
                changed(seat);
            }
        }
    }

    public void loseAll() {
        all().forEach(seat -> remove(seat, "session_lost"));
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
                remove(seat, "left");
            }
        });
    }

    void remove(Seat seat, String reason) {
        if (!seats.remove(seat.id(), seat)) {
            return;
        }
        boolean wasSeated = seat.isSeated();
        seat.gone(wasSeated);
        goneListeners.forEach(listener -> listener.gone(seat, wasSeated));
        unsaved.add(seat);
        if (wasSeated) {
            left.put(seat.id(), seat.table());
            if (limits.limitsStake()) {
                leftStakes.left(seat.table());
            }
            publish(
                    Kind.TABLE_LEFT,
                    seat,
                    "reason",
                    reason,
                    seat.closingFigures(seat.table().round(), account.serverMillis(time))
                            .put("gameType", seat.table().gameType()));
            connection.balanceMayHaveChanged();
        }
    }

    private void publish(Kind kind, Seat seat, String field, String value, ObjectNode forHistory) {
        ObjectNode data = Json.object()
                .put("tableId", seat.id())
                .put("roundId", seat.table().round().id())
                .put(field, value);
        events.publish(new Event(kind, data, seat.table().gameType(), -1).withHistory(forHistory));
    }
}
