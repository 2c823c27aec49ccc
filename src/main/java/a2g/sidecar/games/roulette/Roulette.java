package a2g.sidecar.games.roulette;

import a2g.sidecar.games.GameProvider;
import a2g.sidecar.games.Game;

public final class Roulette implements GameProvider {
    @Override
    public Game game() {
        return RouletteTable.GAME;
    }
}
