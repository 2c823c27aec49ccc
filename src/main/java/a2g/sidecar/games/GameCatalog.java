package a2g.sidecar.games;

import a2g.sidecar.games.wire.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The games that {@link ServiceLoader} finds, in our own jar and in others, with their specs. It is immutable. */
public final class GameCatalog {
    private static final String SERVICE = "META-INF/services/" + GameProvider.class.getName();

    /** One more than a spec may have, so that its reader refuses a larger one. */
    private static final int SPEC_BYTES = (1 << 20) + 1;

    private final List<Entry> entries;

    /** A game with its spec, the spec's front matter, and the name of the jar that it came from. */
    public record Entry(Game game, String spec, JsonNode frontMatter, String source) {}

    private GameCatalog(List<Entry> entries) {
        this.entries = List.copyOf(entries);
    }

    public static GameCatalog builtIn() {
        YAMLMapper yaml = new YAMLMapper();
        return new GameCatalog(List.of())
                .with(
                        GameCatalog.class.getClassLoader(),
                        "the sidecar",
                        spec -> yaml.readTree(spec.substring(0, spec.indexOf("\n---"))));
    }

    public List<Entry> entries() {
        return entries;
    }

    public List<Game> games() {
        return entries.stream().map(Entry::game).toList();
    }

    public Entry find(String gameType) {
        return entries.stream()
                .filter(entry -> entry.game.type().equals(gameType))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        "GAME_NOT_FOUND",
                        "gameType must be one of "
                                + games().stream().map(Game::type).toList() + "."));
    }

    /**
     * These games, and those of a jar's loader.
     *
     * @param frontMatter reads a spec, and throws a {@link GameException} if it is invalid
     * @throws GameException that names the source, its fault and the cure
     */
    public GameCatalog with(ClassLoader loader, String source, Function<String, JsonNode> frontMatter) {
        List<Entry> all = new ArrayList<>(entries);
        try {
            for (GameProvider provider : ServiceLoader.load(GameProvider.class, loader)) {
                Game game = provider.game();
                requireFreeNames(game, all);
                all.add(read(game, loader, source, frontMatter));
            }
        } catch (GameException e) {
            throw new GameException(source + ": " + e.getMessage(), e);
        } catch (IOException
                | RuntimeException
                | ServiceConfigurationError
                | LinkageError
                | StackOverflowError
                | AssertionError e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new GameException(
                    "%s: its game cannot be loaded (%s). Mend it, and build it against this sidecar's jar."
                            .formatted(source, cause),
                    e);
        }
        if (all.size() == entries.size()) {
            throw new GameException("%s has no game. Name its GameProvider class in %s.".formatted(source, SERVICE));
        }
        return new GameCatalog(all);
    }

    private static void requireFreeNames(Game game, List<Entry> others) {
        for (Entry other : others) {
            if (other.game.type().equals(game.type())) {
                throw new GameException("the gameType %s is taken by %s. Rename the game, or remove the jar."
                        .formatted(game.type(), other.source));
            }
            if (other.game.shortName().equals(game.shortName())) {
                throw new GameException(
                        "the shortName %s is taken by %s. Choose another.".formatted(game.shortName(), other.source));
            }
        }
    }

    private static Entry read(Game game, ClassLoader loader, String source, Function<String, JsonNode> frontMatter)
            throws IOException {
        String name = "games/" + game.type() + ".md";
        try (InputStream file = loader.getResourceAsStream(name)) {
            if (file == null) {
                throw new GameException("the spec is missing. Put it in the jar as " + name + ".");
            }
            String spec = new String(file.readNBytes(SPEC_BYTES), StandardCharsets.UTF_8);
            JsonNode front = frontMatter.apply(spec);
            String stated = front.path("gameType").asString("");
            if (!stated.equals(game.type())) {
                throw new GameException("the class's gameType is %s, but %s says %s. Make them the same."
                        .formatted(game.type(), name, stated));
            }
            return new Entry(game, spec, front, source);
        }
    }
}
