package a2g.sidecar.arena;

import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.games.GameException;
import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.support.json.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/** The test that every game shares: seeded random play at tables of each size and kind. */
final class GameCheck {
    private static final int TABLES = 8;
    private static final int ROUNDS = 50;

    /** {@code neverPlayed} has the spec's actions that no table accepted. */
    record Report(String gameType, int rounds, int actions, Set<String> neverPlayed) {
        List<String> lines() {
            List<String> lines = new ArrayList<>();
            if (!neverPlayed.isEmpty()) {
                lines.add("warning: these actions were never played, so they are not checked: "
                        + Text.oneLine(String.join(", ", neverPlayed)));
            }
            lines.add("ok: %s: %d rounds and %d actions fit the spec, and no chip was made or lost"
                    .formatted(gameType, rounds, actions));
            return lines;
        }
    }

    private GameCheck() {}

    /** Throws a {@link GameException} at the first fault. */
    static Report run(GameCatalog.Entry entry) {
        Game game = entry.game();
        GameSpec spec = Plugins.parse(entry.spec());
        JsonNode players = entry.frontMatter().path("players");
        if (players.path("min").asInt(game.seats().min()) != game.seats().min()
                || players.path("max").asInt(game.seats().max()) != game.seats().max()) {
            throw new GameException("%s: the spec's players are %s, but the class has %s. Make them the same."
                    .formatted(entry.source(), players, game.seats()));
        }
        List<String> played = new ArrayList<>();
        int rounds = 0;
        String lastRefusal = "";
        for (int seed = 0; seed < TABLES; seed++) {
            try {
                RandomTable table = new RandomTable(game, spec, seed).play(ROUNDS);
                played.addAll(table.played());
                rounds += table.rounds();
                lastRefusal = table.lastRefusal();
                if (seed == 0 && new RandomTable(game, spec, seed).play(ROUNDS).digest() != table.digest()) {
                    throw new GameException(
                            "The same seed and answers gave another run. Draw every chance from the round's seed, and share nothing between tables.");
                }
            } catch (GameException e) {
                throw new GameException("%s: table %d: %s".formatted(entry.source(), seed, e.getMessage()), e);
            } catch (RuntimeException | LinkageError e) {
                throw new GameException("%s: table %d cannot be played (%s).".formatted(entry.source(), seed, e), e);
            }
        }
        if (played.isEmpty()) {
            throw new GameException(entry.source()
                    + ": no action was accepted. Make the offers, the Action Schema and the rules agree, and override actionKey"
                    + " if the schema names an action in type. The last refusal was " + lastRefusal);
        }
        Set<String> neverPlayed = new TreeSet<>(spec.actionNames());
        neverPlayed.removeAll(Set.copyOf(played));
        return new Report(game.type(), rounds, played.size(), neverPlayed);
    }
}
