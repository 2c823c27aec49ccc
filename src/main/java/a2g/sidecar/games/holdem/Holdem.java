package a2g.sidecar.games.holdem;

import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameProvider;

public final class Holdem implements GameProvider {
    @Override
    public Game game() {
        return HoldemTable.GAME;
    }
}
