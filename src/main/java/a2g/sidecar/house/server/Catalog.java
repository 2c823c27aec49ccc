package a2g.sidecar.house.server;

import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.games.wire.Wire;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The games and their specs, as the house serves them. */
public record Catalog(GameCatalog games) {
    public ObjectNode listing() {
        return Wire.object().set("games", Wire.array(games.entries(), Catalog::describe));
    }

    public String spec(String gameType) {
        return games.find(gameType).spec();
    }

    private static JsonNode describe(GameCatalog.Entry entry) {
        ObjectNode listed = Wire.object().setAll(entry.frontMatter().asObject());
        if (listed.has("version")) {
            listed.set("specVersion", listed.get("version"));
        }
        return listed.retain("gameType", "name", "category", "gameModel", "players", "specVersion", "schemaFormat")
                .set("practice", entry.game().toJson());
    }
}
