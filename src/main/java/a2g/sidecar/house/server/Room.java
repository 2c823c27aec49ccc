package a2g.sidecar.house.server;

import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.GameTable;
import a2g.sidecar.games.Player;
import a2g.sidecar.games.wire.Wire;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** A table under one of its ids. A table for self-play has a second id, for its second seat. */
record Room(GameTable table, boolean isRival) {
    static final String RIVAL = "rival";
    static final String RIVAL_SUFFIX = "-" + RIVAL;

    static List<Room> of(GameTable table) {
        Room first = new Room(table, false);
        return table.options().selfPlay() ? List.of(first, new Room(table, true)) : List.of(first);
    }

    String id() {
        return isRival ? table.id() + RIVAL_SUFFIX : table.id();
    }

    GameSeat seat(Player player, long buyIn) {
        return table.options().selfPlay() ? table.join(player, buyIn, isRival ? 1 : 0) : table.join(player, buyIn);
    }

    /** The second seat is told of itself by the wallet's address, as any seat is, and of the first as its rival. */
    ObjectNode asSeenBy(String address, ObjectNode message) {
        return isRival ? (ObjectNode) swap(message, address) : message;
    }

    private static JsonNode swap(JsonNode value, String address) {
        if (value.isObject()) {
            ObjectNode swapped = Wire.object();
            value.forEachEntry((name, field) -> swapped.set(name, swap(field, address)));
            return swapped;
        }
        if (value.isArray()) {
            return Wire.array(value.values(), item -> swap(item, address));
        }
        String text = value.stringValue("");
        return text.equals(address)
                ? StringNode.valueOf(RIVAL)
                : text.equals(RIVAL) ? StringNode.valueOf(address) : value;
    }
}
