package a2g.sidecar.games;

import a2g.sidecar.games.wire.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;

/** The games that {@link ServiceLoader} finds, and their specs. */
public final class GameCatalog {
    public static final List<Game> GAMES =
            ServiceLoader.load(GameProvider.class, GameCatalog.class.getClassLoader()).stream()
                    .map(found -> found.get().game())
                    .toList();

    private GameCatalog() {}

    public static Game game(String gameType) {
        return GAMES.stream()
                .filter(game -> game.type().equals(gameType))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        "GAME_NOT_FOUND",
                        "gameType must be one of "
                                + GAMES.stream().map(Game::type).toList() + "."));
    }

    /** Reads it from the jar. */
    public static String spec(Game game) {
        try (InputStream file = GameCatalog.class.getResourceAsStream("/games/" + game.type() + ".md")) {
            return new String(Objects.requireNonNull(file).readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
