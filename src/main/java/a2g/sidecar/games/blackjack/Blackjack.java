package a2g.sidecar.games.blackjack;

import a2g.sidecar.games.GameProvider;
import a2g.sidecar.games.Game;

public final class Blackjack implements GameProvider {
    @Override
    public Game game() {
        return BlackjackTable.GAME;
    }
}
