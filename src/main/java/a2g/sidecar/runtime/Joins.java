package a2g.sidecar.runtime;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.json.Json;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.runtime.Seat.Standing;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.RestCall;
import a2g.sidecar.wire.RestReplies.Room;
import a2g.sidecar.wire.RestReply;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Takes seats. Everything that could refuse a join is asked before the buy-in, and a buy-in is sent once. */
final class Joins {
    /** After a lost reply, how long the table gets to speak before the agent's next join is taken as a new one. */
    private static final long TIME_TO_SPEAK = 3 * Time.SECOND;

    private static final long UNCONFIRMED_FOR = 10 * Time.MINUTE;

    private final Engine engine;
    private final Map<String, CompletableFuture<JsonNode>> running = new HashMap<>();

    Joins(Engine engine) {
        this.engine = engine;
    }

    CompletableFuture<JsonNode> join(String tableId, JsonNode body) {
        CompletableFuture<JsonNode> same = running.get(tableId);
        if (same != null) {
            return same.copy();
        }
        Seat seat = engine.seats.get(tableId);
        if (seat != null && seat.leaving != null && !engine.departures.isDraining()) {
            return seat.leaving.handle((left, failure) -> true).thenCompose(ended -> join(tableId, body));
        }
        if (seat != null && seat.isSeated() && seat.leaving == null) {
            return CompletableFuture.completedFuture(seat.table.view());
        }
        RestCall call = RestCall.join(tableId, body);
        BigDecimal buyIn = buyIn(body);
        requireOpen(running.size());
        CompletableFuture<JsonNode> joined = engine.lobby
                .room(tableId)
                .thenCompose(room -> engine.specs
                        .get(gameType(room))
                        .thenCompose(spec -> CompletableFuture.allOf(engine.lossWatch.firstReading(), silence(seat))
                                .thenCompose(waited -> sit(room, spec, buyIn, call))));
        running.put(tableId, joined);
        Futures.whenDone(joined, (table, failure) -> running.remove(tableId));
        return joined.copy();
    }

    /** The join may have bought in. */
    void unconfirmed(Seat seat) {
        long since = engine.time.now();
        seat.standing = Standing.UNCONFIRMED;
        seat.unconfirmedSince = since;
        engine.timers.after(UNCONFIRMED_FOR, () -> {
            if (seat.standing == Standing.UNCONFIRMED && seat.unconfirmedSince == since) {
                engine.seats.remove(seat, "left");
            }
        });
    }

    private CompletableFuture<Boolean> silence(@Nullable Seat unconfirmed) {
        long left = unconfirmed == null ? 0 : unconfirmed.unconfirmedSince + TIME_TO_SPEAK - engine.time.now();
        return left <= 0 ? CompletableFuture.completedFuture(true) : engine.atMost(left, new CompletableFuture<>());
    }

    private CompletableFuture<JsonNode> sit(Room room, GameSpec spec, @Nullable BigDecimal buyIn, RestCall call) {
        Seat earlier = engine.seats.get(room.tableId());
        if (earlier != null && earlier.isSeated()) {
            return CompletableFuture.completedFuture(earlier.table.view());
        }
        requireOpen(0);
        Problem forbidden = engine.guard.checkJoin(spec.gameType(), buyIn == null ? room.minBuyin() : buyIn);
        if (forbidden != null) {
            throw forbidden;
        }
        if (!engine.account.multiTable()
                && engine.seats.all().stream().anyMatch(other -> other.standing != Standing.UNCONFIRMED)) {
            throw new Problem(
                    Code.MULTI_TABLE_UNSUPPORTED,
                    "This server allows one table at a time (multiTable: false). Leave the other table first.");
        }
        Seat seat = earlier == null ? engine.seats.make(room.tableId(), spec) : earlier;
        seat.standing = Standing.JOINING;
        engine.seats.add(seat);
        // A seat that went with its session must not be bought in the next one, where no one would play it.
        return engine.calls.call(call, () -> seat.standing != Standing.GONE).handle((reply, failure) -> {
            try {
                return joined(seat, earlier != null, call, reply, failure);
            } finally {
                engine.departures.consider(seat);
                engine.seats.changed(seat);
            }
        });
    }

    private JsonNode joined(
            Seat seat, boolean wasUnconfirmed, RestCall call, @Nullable RestReply reply, @Nullable Throwable failure) {
        if (seat.standing == Standing.GONE) {
            throw engine.calls.notConnected();
        }
        boolean refused = reply == null || reply.isRefusal();
        if (reply != null && reply.isOk()) {
            engine.seats.confirm(seat);
        } else if (refused && !wasUnconfirmed) {
            engine.seats.remove(seat, "left");
        } else if (!seat.isSeated()) {
            unconfirmed(seat);
        }
        if (seat.isSeated()) {
            return seat.table.view();
        }
        if (reply == null) {
            throw failure == null ? engine.calls.notConnected() : Problem.of(failure);
        }
        throw refused
                ? reply.problem(call)
                : new Problem(
                        Code.UPSTREAM_ERROR,
                        reply.failure(call).message()
                                + " The join may have bought in, so it was not repeated. If the table speaks, it"
                                + " appears in GET /v1/tables.");
    }

    private void requireOpen(int alsoJoining) {
        if (engine.departures.isDraining()) {
            throw new Problem(Code.DRAINING, "The sidecar is draining. DELETE /v1/drain allows joins again.");
        }
        if (!engine.link.isReady()) {
            throw engine.calls.notConnected();
        }
        if (Math.max(engine.seats.count(), alsoJoining) >= Seats.MAX_TABLES) {
            throw new Problem(Code.TOO_MANY, "%d tables is the limit. Leave one first.".formatted(Seats.MAX_TABLES));
        }
    }

    private static @Nullable BigDecimal buyIn(JsonNode body) {
        BigDecimal buyIn = Json.decimal(body.get("buyIn"));
        if (body.hasNonNull("buyIn") && (buyIn == null || buyIn.signum() < 0)) {
            throw new Problem(Code.MALFORMED_REQUEST, "buyIn must be a number of 0 or more, such as {\"buyIn\": 200}.");
        }
        return buyIn;
    }

    private static String gameType(Room room) {
        if (room.gameType() == null) {
            throw new Problem(
                    Code.UPSTREAM_ERROR, "The server's lobby gives no gameType for this table. Pick another.");
        }
        return room.gameType();
    }
}
