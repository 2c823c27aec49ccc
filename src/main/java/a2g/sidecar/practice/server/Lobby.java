package a2g.sidecar.practice.server;

import a2g.sidecar.practice.table.Floor;
import a2g.sidecar.practice.table.Game;
import a2g.sidecar.practice.table.Seat;
import a2g.sidecar.practice.table.Table;
import a2g.sidecar.practice.wire.Chips;
import a2g.sidecar.practice.wire.Refusal;
import a2g.sidecar.practice.wire.Wire;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The tables. Each game keeps one with a free seat; when the lobby is full, the oldest unused table makes way. */
public final class Lobby {
    private static final int MAX_ROOMS = 2000;

    /** Beyond what clients may create, so that they cannot crowd out a game's open table. */
    private static final int RESERVED_ROOMS = 100;

    private final Floor floor;
    private final Map<String, Table> tables = new LinkedHashMap<>();
    private final Map<String, Integer> opened = new HashMap<>();

    Lobby(Floor floor) {
        this.floor = floor;
        Catalog.GAMES.forEach(this::keepOpen);
    }

    public ObjectNode listing() {
        return Wire.object().set("rooms", Wire.array(tables.values(), Lobby::describe));
    }

    public ObjectNode create(JsonNode request) {
        Game game = Catalog.game(Wire.text(request, "gameType"));
        int size = !request.hasNonNull("maxPlayers")
                ? game.usualSeats()
                : Wire.whole(request.path("maxPlayers"), game.minSeats(), game.maxSeats())
                        .orElseThrow(() -> new Refusal(
                                "INVALID_REQUEST",
                                "maxPlayers must be a whole number from %d to %d."
                                        .formatted(game.minSeats(), game.maxSeats())));
        if (!makeRoom(MAX_ROOMS)) {
            throw new Refusal("TOO_MANY_ROOMS", "All " + MAX_ROOMS + " rooms are in use. Leave one first.");
        }
        return describe(open(game, size));
    }

    Table table(String id) {
        Table table = tables.get(id);
        if (table == null) {
            throw new Refusal("TABLE_NOT_FOUND", "No table has this id. GET /api/lobby lists them.");
        }
        return table;
    }

    void keepOpen(Game game) {
        boolean seatFree =
                tables.values().stream().anyMatch(table -> table.game().type().equals(game.type()) && !table.full());
        if (!seatFree && makeRoom(MAX_ROOMS + RESERVED_ROOMS)) {
            open(game, game.usualSeats());
        }
    }

    private boolean makeRoom(int limit) {
        if (tables.size() < limit) {
            return true;
        }
        Optional<Table> unused = tables.values().stream()
                .skip(Catalog.GAMES.size())
                .filter(table -> table.seats().isEmpty() && !table.playing() && hasOpenTwin(table))
                .findFirst();
        unused.ifPresent(table -> tables.remove(table.id()));
        return unused.isPresent();
    }

    private boolean hasOpenTwin(Table table) {
        return tables.values().stream()
                .anyMatch(other -> !other.equals(table)
                        && other.game().type().equals(table.game().type())
                        && !other.full());
    }

    private Table open(Game game, int size) {
        String id = game.shortName() + "-" + opened.merge(game.type(), 1, Integer::sum);
        Table table = game.builder().build(id, size, floor);
        tables.put(id, table);
        return table;
    }

    private static ObjectNode describe(Table table) {
        return Wire.object()
                .put("id", table.id())
                .put("gameType", table.game().type())
                .put("playerCount", table.seats().size())
                .put("maxPlayers", table.size())
                .put("minBuyin", Chips.amount(table.game().minBuyIn()))
                .put("maxBuyin", Chips.amount(table.game().maxBuyIn()))
                .put("gameStatus", table.playing() ? "playing" : "waiting")
                .set("players", Wire.array(table.seats(), Seat::toJson));
    }
}
