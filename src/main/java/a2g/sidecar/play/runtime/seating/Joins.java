package a2g.sidecar.play.runtime.seating;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.play.limits.SpendingLimits;
import a2g.sidecar.play.limits.price.Prices;
import a2g.sidecar.play.runtime.catalog.Lobby;
import a2g.sidecar.play.runtime.catalog.Specs;
import a2g.sidecar.play.runtime.connection.ServerCalls;
import a2g.sidecar.play.runtime.connection.ServerConnection;
import a2g.sidecar.play.session.Account;
import a2g.sidecar.protocol.wire.Annotations;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReplies.Room;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Futures;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes seats. Everything that could refuse a join is asked before the buy-in, and a buy-in is sent once. */
public final class Joins {
    /** After a lost reply, how long the table gets to speak before the agent's next join is taken as a new one. */
    private static final long TIME_TO_SPEAK = 3 * Time.SECOND;

    private final Seats seats;
    private final Departures departures;
    private final LossWatch lossWatch;
    private final Lobby lobby;
    private final Specs specs;
    private final SpendingLimits limits;
    private final ServerConnection connection;
    private final ServerCalls calls;
    private final Account account;
    private final Refusals refusals;
    private final Time time;
    private final Map<String, CompletableFuture<JsonNode>> running = new HashMap<>();

    public Joins(
            Seats seats,
            Departures departures,
            LossWatch lossWatch,
            Lobby lobby,
            Specs specs,
            SpendingLimits limits,
            ServerConnection connection,
            ServerCalls calls,
            Account account,
            Refusals refusals,
            Time time) {
        this.refusals = refusals;
        this.seats = seats;
        this.departures = departures;
        this.lossWatch = lossWatch;
        this.lobby = lobby;
        this.specs = specs;
        this.limits = limits;
        this.connection = connection;
        this.calls = calls;
        this.account = account;
        this.time = time;
    }

    public CompletableFuture<JsonNode> join(String tableId, JsonNode body) {
        CompletableFuture<JsonNode> same = running.get(tableId);
        if (same != null) {
            Annotations second = Annotations.of(body);
            return same.thenApply(view -> {
                Seat taken = seats.get(tableId);
                return taken != null
                                && taken.isSeated()
                                && second.hasAgent()
                                && !Objects.equals(taken.agent(), second.agent())
                        ? seats.rejoin(taken, second)
                        : view;
            });
        }
        Seat seat = seats.get(tableId);
        CompletableFuture<Boolean> leaving = seat == null ? null : departures.pending(seat);
        if (leaving != null && !departures.isDraining()) {
            return leaving.handle((left, failure) -> true).thenCompose(ended -> join(tableId, body));
        }
        if (seat != null && seat.isSeated() && seat.leaving() == null) {
            return CompletableFuture.completedFuture(seats.rejoin(seat, Annotations.of(body)));
        }
        Annotations annotations = Annotations.of(body);
        JsonNode terms = Annotations.without(body);
        BigDecimal buyIn = buyIn(body);
        requireOpen(running.size());
        CompletableFuture<JsonNode> joined = lobby.room(tableId)
                .thenCompose(room -> specs.current(gameType(room))
                        .thenCompose(spec -> CompletableFuture.allOf(lossWatch.beforeJoin(), silence(seat))
                                .thenCompose(waited -> sit(room, spec, buyIn, annotations, terms))));
        running.put(tableId, joined);
        Futures.whenDone(joined, (table, failure) -> running.remove(tableId));
        return joined.copy();
    }

    /** Waits until a table whose join got no reply has had its time to speak. */
    private CompletableFuture<Boolean> silence(@Nullable Seat unconfirmed) {
        long left = unconfirmed == null ? 0 : unconfirmed.unconfirmedSince() + TIME_TO_SPEAK - time.now();
        return left <= 0 ? CompletableFuture.completedFuture(true) : calls.atMost(left, new CompletableFuture<>());
    }

    private CompletableFuture<JsonNode> sit(
            Room room, GameSpec spec, @Nullable BigDecimal stated, Annotations annotations, JsonNode terms) {
        Seat earlier = seats.get(room.tableId());
        if (earlier != null && earlier.isSeated()) {
            return CompletableFuture.completedFuture(seats.rejoin(earlier, annotations));
        }
        requireOpen(0);
        int others = seats.count() - (earlier == null ? 0 : 1);
        // The server's own default could be any amount, so under a limit we name the smallest.
        boolean mustName = stated == null && limits.limitsMoney();
        BigDecimal buyIn = mustName && !Prices.hasNumber(terms) ? room.minBuyin() : stated;
        Problem forbidden = limits.checkJoin(room.tableId(), spec.gameType(), buyIn, others);
        if (forbidden == null && mustName && buyIn == null) {
            forbidden = limits.checkUnstatedBuyIn(
                    Prices.hasNumber(terms)
                            ? "This join has a number, but no buyIn"
                            : "Neither this join nor its room names a buy-in");
        }
        if (forbidden != null) {
            ObjectNode join = Json.object().put("tableId", room.tableId());
            join.putObject("action").put("action", "join").put("buyIn", buyIn);
            refusals.record(join, forbidden, annotations.note());
            throw forbidden;
        }
        refusals.passed();
        if (!account.multiTable() && seats.all().stream().anyMatch(other -> !other.isUnconfirmed())) {
            throw new Problem(
                    Code.MULTI_TABLE_UNSUPPORTED,
                    "This server allows one table at a time (multiTable: false). Leave the other table first.");
        }
        Seat seat = earlier == null ? seats.make(room.tableId(), spec) : earlier;
        RestCall call = RestCall.join(
                room.tableId(), mustName ? terms.asObject().deepCopy().put("buyIn", buyIn) : terms);
        limits.exposure().buyIn(seat.id(), buyIn);
        seat.joining(annotations);
        seats.add(seat);
        // A seat that went with its session must not be bought in the next one, where no one would play it.
        return calls.call(call, () -> !seat.isGone()).handle((reply, failure) -> {
            try {
                return joined(seat, earlier != null, call, reply, failure);
            } finally {
                departures.consider(seat);
                lossWatch.reviewSoon();
                seats.changed(seat);
            }
        });
    }

    private JsonNode joined(
            Seat seat, boolean wasUnconfirmed, RestCall call, @Nullable RestReply reply, @Nullable Throwable failure) {
        if (seat.isGone()) {
            throw calls.notConnected();
        }
        boolean refused = reply == null || reply.isRefusal();
        if (reply != null && reply.isOk()) {
            seats.confirm(seat);
        } else if (refused && !wasUnconfirmed) {
            seats.refused(seat);
        } else if (!seat.isSeated()) {
            seats.unconfirmed(seat);
        }
        if (seat.isSeated()) {
            return seat.table().view();
        }
        if (reply == null) {
            throw failure == null ? calls.notConnected() : Problem.of(failure);
        }
        throw refused
                ? reply.problem(call)
                : new Problem(
                        Code.UPSTREAM_ERROR,
                        reply.failure(call).message()
                                + " The join may have bought in, so it was not repeated. If it did, the table"
                                + " appears in GET /v1/tables when its first message arrives.");
    }

    private void requireOpen(int alsoJoining) {
        if (departures.isDraining()) {
            throw new Problem(Code.DRAINING, "The sidecar is draining. DELETE /v1/drain allows joins again.");
        }
        if (!connection.isReady()) {
            throw calls.notConnected();
        }
        if (Math.max(seats.count(), alsoJoining) >= Seats.MAX_TABLES) {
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
