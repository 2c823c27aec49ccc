package a2g.sidecar.play.runtime.catalog;

import a2g.sidecar.play.runtime.connection.ServerCalls;
import a2g.sidecar.protocol.wire.Fields;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReplies;
import a2g.sidecar.protocol.wire.RestReplies.ListedRoom;
import a2g.sidecar.protocol.wire.RestReplies.Room;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.memory.Recent;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** The server's rooms. Which game each one plays is remembered, so that a join need not list them all again. */
public final class Lobby {
    private static final int REMEMBERED_ROOMS = 20_000;

    private final ServerCalls calls;
    private final Recent<Room> rooms = new Recent<>(REMEMBERED_ROOMS);

    /** Callers share one reading, since it may be large; those who come while it runs share the next. */
    private @Nullable CompletableFuture<Listing> running;

    private @Nullable CompletableFuture<Listing> following;

    /** One reading. Callers who ask for the same game get the same reply, so a caller costs no memory. */
    private static final class Listing {
        final List<ListedRoom> listed;
        final Map<String, Room> byId = new HashMap<>();
        final Map<Optional<String>, JsonNode> replies = new HashMap<>();

        Listing(List<ListedRoom> listed) {
            this.listed = listed;
            listed.forEach(entry -> byId.putIfAbsent(entry.room().tableId(), entry.room()));
        }

        JsonNode reply(@Nullable String gameType) {
            return replies.computeIfAbsent(Optional.ofNullable(gameType), asked -> {
                ArrayNode tables = Json.array();
                for (ListedRoom entry : listed) {
                    if (gameType == null || gameType.equals(entry.room().gameType())) {
                        tables.add(entry.table());
                    }
                }
                return Json.object().set("tables", tables);
            });
        }
    }

    public Lobby(ServerCalls calls) {
        this.calls = calls;
    }

    public CompletableFuture<JsonNode> list(@Nullable String gameType) {
        return read().thenApply(listing -> listing.reply(gameType));
    }

    public CompletableFuture<JsonNode> create(JsonNode body) {
        return calls.fetch(RestCall.createRoom(body)).thenApply(reply -> {
            Room made = RestReplies.room(reply);
            if (made == null) {
                throw new Problem(
                        Code.UPSTREAM_ERROR,
                        "The server's reply has no id for the room. Look for it in GET /v1/lobby.");
            }
            String gameType = made.gameType() == null ? Fields.id(body.get("gameType")) : made.gameType();
            remember(new Room(made.tableId(), gameType, made.minBuyin()));
            return RestReplies.asTable(made.tableId(), reply);
        });
    }

    /** A room that we have not heard of is looked up again before it is called unknown. */
    public CompletableFuture<Room> room(String tableId) {
        Room known = rooms.get(tableId);
        if (known != null) {
            return CompletableFuture.completedFuture(known);
        }
        return read().thenApply(listing -> {
            Room room = listing.byId.get(tableId);
            if (room != null) {
                return room;
            }
            throw new Problem(
                    Code.TABLE_NOT_FOUND,
                    "The lobby has no table '%s'. GET /v1/lobby lists them.".formatted(Text.oneLine(tableId)));
        });
    }

    private CompletableFuture<Listing> read() {
        CompletableFuture<Listing> current = running;
        if (current != null && !current.isDone()) {
            if (following == null) {
                following = current.handle((listed, failure) -> true).thenCompose(ended -> {
                    following = null;
                    return read();
                });
            }
            return following;
        }
        CompletableFuture<Listing> reading = calls.fetch(RestCall.lobby()).thenApply(body -> {
            running = null;
            List<ListedRoom> listed = RestReplies.lobby(body);
            listed.forEach(entry -> remember(entry.room()));
            return new Listing(listed);
        });
        running = reading;
        return reading;
    }

    private void remember(Room room) {
        if (room.gameType() != null) {
            rooms.put(room.tableId(), room);
        }
    }
}
