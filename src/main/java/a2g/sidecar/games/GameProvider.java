package a2g.sidecar.games;

/** How {@link java.util.ServiceLoader} finds a game. */
public interface GameProvider {
    Game game();
}
