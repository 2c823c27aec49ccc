package a2g.sidecar.house.server;

import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.games.wire.Wire;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The games and their specs, read from the jar once. */
public final class Catalog {

    private final Map<String, String> specs = new HashMap<>();
    private final ObjectNode listing = Wire.object();

    Catalog() {
        YAMLMapper yaml = new YAMLMapper();
        ArrayNode games = listing.putArray("games");
        for (Game game : GameCatalog.GAMES) {
            String spec = GameCatalog.spec(game);
            specs.put(game.type(), spec);
            ObjectNode front = (ObjectNode) yaml.readTree(spec.substring(0, spec.indexOf("\n---")));
            front.set("specVersion", front.path("version"));
            games.add(front.retain(
                    "gameType", "name", "category", "gameModel", "players", "specVersion", "schemaFormat"));
        }
    }

    public ObjectNode listing() {
        return listing;
    }

    public String spec(String gameType) {
        return Objects.requireNonNull(specs.get(GameCatalog.game(gameType).type()));
    }
}
