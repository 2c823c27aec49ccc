package a2g.sidecar.games.roulette;

import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameProvider;

public final class Roulette implements GameProvider {
    @Override
    public Game game() {
        return RouletteTable.GAME;
    }
}
