package a2g.sidecar.house.server;

import a2g.sidecar.games.Floor;
import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.GameTable;
import a2g.sidecar.games.TableOptions;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The tables. Each game keeps one with a free seat; when the lobby is full, the oldest unused table makes way. */
public final class HouseLobby {
    private static final int MAX_ROOMS = 2000;

    /** Beyond what clients may create, so that they cannot crowd out a game's open table. */
    private static final int RESERVED_ROOMS = 100;

    private static final Logger LOG = LoggerFactory.getLogger(HouseLobby.class);

    private final GameCatalog catalog;
    private final Floor floor;
    private final Map<String, GameTable> tables = new LinkedHashMap<>();
    private final Map<String, Integer> opened = new HashMap<>();

    HouseLobby(GameCatalog catalog, Floor floor) {
        this.catalog = catalog;
        this.floor = floor;
        catalog.games().forEach(this::keepOpen);
    }

    public ObjectNode listing() {
        return Wire.object()
                .set(
                        "rooms",
                        Wire.array(
                                tables.values().stream()
                                        .flatMap(table -> Room.of(table).stream())
                                        .toList(),
                                this::describe));
    }

    public ObjectNode create(JsonNode request) {
        Game game = catalog.find(Wire.text(request, "gameType")).game();
        TableOptions options = TableOptions.read(request, game, floor.fast(), 1);
        if (!makeRoom(MAX_ROOMS)) {
            throw new Refusal("TOO_MANY_ROOMS", "All " + MAX_ROOMS + " rooms are in use. Leave one first.");
        }
        GameTable table = open(game, options);
        if (table == null) {
            throw new Refusal(
                    "INTERNAL_ERROR",
                    "The rules of " + game.type() + " failed to make this table. The house's log says why.");
        }
        return describe(new Room(table, false));
    }

    Room room(String id) {
        boolean isRival = id.endsWith(Room.RIVAL_SUFFIX);
        GameTable table = tables.get(isRival ? id.substring(0, id.length() - Room.RIVAL_SUFFIX.length()) : id);
        if (table == null || (isRival && !table.options().selfPlay())) {
            throw new Refusal("TABLE_NOT_FOUND", "No table has this id. GET /api/lobby lists them.");
        }
        return new Room(table, isRival);
    }

    void keepOpen(Game game) {
        boolean seatFree = tables.values().stream()
                .anyMatch(table -> table.game().type().equals(game.type()) && isOpenToAll(table));
        if (!seatFree && makeRoom(MAX_ROOMS + RESERVED_ROOMS)) {
            open(game, TableOptions.usual(game.seats().usual(), floor.fast()));
        }
    }

    private boolean makeRoom(int limit) {
        if (tables.size() < limit) {
            return true;
        }
        Optional<GameTable> unused = tables.values().stream()
                .skip(catalog.entries().size())
                .filter(table -> table.seats().isEmpty() && !table.playing() && hasOpenTwin(table))
                .findFirst();
        unused.ifPresent(table -> tables.remove(table.id()));
        return unused.isPresent();
    }

    private boolean hasOpenTwin(GameTable table) {
        return tables.values().stream()
                .anyMatch(other -> !other.equals(table)
                        && other.game().type().equals(table.game().type())
                        && isOpenToAll(other));
    }

    private boolean isOpenToAll(GameTable table) {
        return !table.full() && !table.options().isControlled(floor.fast());
    }

    /** Null if the game's rules throw. */
    private @Nullable GameTable open(Game game, TableOptions options) {
        String id = game.shortName() + "-" + opened.merge(game.type(), 1, Integer::sum);
        try {
            GameTable table = game.builder().build(id, options, floor);
            table.onFailure(failure -> {
                LOG.error("The table {} is closed. {}", id, failure.getMessage(), failure.getCause());
                tables.remove(id);
                keepOpen(game);
            });
            tables.put(id, table);
            return table;
        } catch (RuntimeException | StackOverflowError | LinkageError | AssertionError e) {
            LOG.error("The rules of {} failed to make a table", game.type(), e);
            return null;
        }
    }

    private ObjectNode describe(Room room) {
        GameTable table = room.table();
        ObjectNode listed = Wire.object().put("id", room.id());
        if (table.options().isControlled(floor.fast())) {
            listed.set("options", table.options().toJson());
        }
        if (table.options().selfPlay()) {
            listed.put("rivalTableId", new Room(table, !room.isRival()).id());
        }
        return listed.put("gameType", table.game().type())
                .put("playerCount", table.seats().size())
                .put("maxPlayers", table.size())
                .put("minBuyin", Chips.amount(table.game().stakes().minBuyIn()))
                .put("maxBuyin", Chips.amount(table.game().stakes().maxBuyIn()))
                .put("gameStatus", table.playing() ? "playing" : "waiting")
                .set("players", Wire.array(table.seats(), GameSeat::toJson));
    }
}
