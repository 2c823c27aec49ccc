package a2g.sidecar.house.server;

import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameProvider;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The games and their specs, read from the jar once. */
public final class Catalog {
    static final List<Game> GAMES = ServiceLoader.load(GameProvider.class, Catalog.class.getClassLoader()).stream()
            .map(found -> found.get().game())
            .toList();

    private final Map<String, String> specs = new HashMap<>();
    private final ObjectNode listing = Wire.object();

    Catalog() {
        YAMLMapper yaml = new YAMLMapper();
        ArrayNode games = listing.putArray("games");
        for (Game game : GAMES) {
            String spec = load(game.type());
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
        return Objects.requireNonNull(specs.get(game(gameType).type()));
    }

    static Game game(String gameType) {
        return GAMES.stream()
                .filter(game -> game.type().equals(gameType))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        "GAME_NOT_FOUND",
                        "gameType must be one of "
                                + GAMES.stream().map(Game::type).toList() + "."));
    }

    private static String load(String gameType) {
        try {
            return new ClassPathResource("/games/" + gameType + ".md", Catalog.class)
                    .getContentAsString(StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
