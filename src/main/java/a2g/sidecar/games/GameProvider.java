package a2g.sidecar.games;

/**
 * A game as a plug-in. Its jar names the class in {@code META-INF/services/a2g.sidecar.games.GameProvider}, and holds its
 * spec as {@code games/<gameType>.md}. docs/your-own-game.md lists the public interface.
 */
public interface GameProvider {
    Game game();
}
