package a2g.sidecar.games.blackjack;

import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameProvider;

public final class Blackjack implements GameProvider {
    @Override
    public Game game() {
        return BlackjackTable.GAME;
    }
}
