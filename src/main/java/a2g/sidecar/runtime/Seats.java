package a2g.sidecar.runtime;

import a2g.sidecar.events.Event;
import a2g.sidecar.events.Kind;
import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.json.Json;
import a2g.sidecar.json.Text;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.table.Table;
import a2g.sidecar.time.Time;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The seats that we hold, or may hold. */
final class Seats {
    static final int MAX_TABLES = 5000;

    /** Coming back this soon, with no result between, does not start the count of stakes anew. */
    private static final long SAME_ROUND = Time.MINUTE;

    private final Engine engine;
    private final Map<String, Seat> seats = new LinkedHashMap<>();

    private final List<Seat> justReported = new ArrayList<>();

    /** A table's last words after we left are no violation, and may be about an action of ours. */
    private final Recent<Left> left = new Recent<>(MAX_TABLES);

    private int awaited;

    private record Left(Table table, long at) {}

    Seats(Engine engine) {
        this.engine = engine;
    }

    @Nullable
    Seat get(@Nullable String tableId) {
        return tableId == null ? null : seats.get(tableId);
    }

    Seat require(String tableId) {
        Seat seat = seats.get(tableId);
        if (seat == null || !seat.isSeated()) {
            throw new Problem(
                    Code.TABLE_NOT_FOUND,
                    "We do not sit at '%s'. GET /v1/tables lists our tables.".formatted(Text.oneLine(tableId)));
        }
        return seat;
    }

    /** A copy, so that the caller may remove seats. */
    List<Seat> all() {
        return List.copyOf(seats.values());
    }

    Stream<Seat> seated() {
        return seats.values().stream().filter(Seat::isSeated);
    }

    int count() {
        return seats.size();
    }

    @Nullable
    Table left(@Nullable String tableId) {
        Left gone = tableId == null ? null : left.get(tableId);
        return gone == null ? null : gone.table;
    }

    Stream<Table> left() {
        return left.values().map(Left::table);
    }

    BigDecimal largestStake() {
        return seated().map(seat -> seat.table.staked()).reduce(BigDecimal.ZERO, BigDecimal::max);
    }

    Seat make(String tableId, GameSpec spec) {
        Table table = new Table(tableId, spec, engine.guard, engine.decisions);
        Left before = left.get(tableId);
        if (before != null && engine.time.now() < before.at + SAME_ROUND) {
            table.carryStake(before.table);
        }
        return new Seat(table, engine.timers, this::changed);
    }

    void add(Seat seat) {
        seats.put(seat.id(), seat);
        changed(seat);
    }

    void confirm(Seat seat) {
        if (seat.standing == Seat.Standing.JOINING || seat.standing == Seat.Standing.UNCONFIRMED) {
            seat.standing = Seat.Standing.SEATED;
            publish(Kind.TABLE_JOINED, seat, "gameType", seat.table.gameType());
            engine.link.session.balanceMayHaveChanged();
            engine.resumeState.seatChanged(seat);
        }
    }

    /** Lets the table act on what has changed, and has it saved. */
    void changed(Seat seat) {
        if (seat.standing == Seat.Standing.GONE) {
            return;
        }
        boolean live = engine.link.isUp() && !seat.awaitingReport && !seat.justReported && seat.awaitingSpec == null;
        seat.table.advance(live, engine.time.now());
        seat.timer.set(seat.table.nextWake());
        engine.resumeState.seatChanged(seat);
    }

    void changed(Table table) {
        Seat seat = seats.get(table.id());
        if (seat != null) {
            changed(seat);
        }
    }

    /** The guard's answer may have changed for an action that waits. */
    void allChanged() {
        all().forEach(this::changed);
    }

    void remove(Seat seat, String reason) {
        if (!seats.remove(seat.id(), seat)) {
            return;
        }
        boolean wasSeated = seat.isSeated();
        seat.standing = Seat.Standing.GONE;
        seat.table.seatGone();
        seat.timer.cancel();
        engine.feed.discard(seat);
        engine.resumeState.seatChanged(seat);
        if (wasSeated) {
            left.put(seat.id(), new Left(seat.table, engine.time.now()));
            publish(Kind.TABLE_LEFT, seat, "reason", reason);
            engine.link.session.balanceMayHaveChanged();
            engine.lossWatch.readSoon();
        }
        engine.departures.seatGone();
    }

    /** From a drop until its report, nothing is done at a table. */
    void awaitReports() {
        awaited = 0;
        for (Seat seat : all()) {
            seat.awaitingReport = seat.isSeated();
            awaited += seat.isSeated() ? 1 : 0;
            seat.early.clear();
            seat.table.disconnected();
            seat.spokeBeforeReport = false;
            changed(seat);
        }
    }

    /** Says whether every table has now reported. */
    boolean reported(Seat seat) {
        awaited -= seat.awaitingReport ? 1 : 0;
        seat.awaitingReport = false;
        seat.justReported = true;
        justReported.add(seat);
        return awaited == 0;
    }

    /** At the end of a batch. */
    void actOnReports() {
        for (Seat seat : justReported) {
            seat.justReported = false;
            changed(seat);
        }
        justReported.clear();
    }

    void loseUnreported() {
        for (Seat seat : all()) {
            if (seat.awaitingReport) {
                remove(seat, "session_lost");
            } else {
                changed(seat);
            }
        }
    }

    void loseAll() {
        all().forEach(seat -> remove(seat, "session_lost"));
    }

    private void publish(Kind kind, Seat seat, String field, String value) {
        ObjectNode data = Json.object().put("tableId", seat.id()).put(field, value);
        engine.events.publish(new Event(kind, data, seat.table.gameType(), -1));
    }
}
