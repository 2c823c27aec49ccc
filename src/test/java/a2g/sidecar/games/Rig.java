package a2g.sidecar.games;

import a2g.sidecar.games.cards.Draws;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Wire;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** One table on manual time, with no server around it. */
public final class Rig {
    public static final long BALANCE = 100_000 * Chips.ONE;

    public final ManualTimers timers = new ManualTimers();
    public final Purse bank = new Purse(0);
    public final GameTable table;

    public Rig(Game game, int size, String secret, boolean fast) {
        table = game.builder().build("t", TableOptions.usual(size, fast), new Floor(timers, bank, secret, fast, false));
    }

    /** A table with these options, in a house at the normal pace. */
    public Rig(Game game, String id, String options) {
        TableOptions read = TableOptions.read(Wire.read(options.replace('\'', '"')), game, false, 1);
        table = game.builder().build(id, read, new Floor(timers, bank, id, false, false));
    }

    /** A fast table whose first round's seed passes the test. */
    public static Rig withFirstSeed(Game game, Predicate<String> wanted) {
        int secret = 0;
        while (!wanted.test(Draws.sha256Hex(secret + ":t-1"))) {
            secret++;
        }
        return new Rig(game, game.seats().usual(), String.valueOf(secret), true);
    }

    public static RecordingPlayer player(GameSeat seat) {
        return (RecordingPlayer) seat.player();
    }

    public GameSeat seat(String id, int chips) {
        return table.join(new RecordingPlayer(id, BALANCE), chips * Chips.ONE);
    }

    /** Single quotes stand for double ones. */
    public void act(GameSeat seat, String payload) {
        act(seat, Wire.read(payload.replace('\'', '"')));
    }

    public void act(GameSeat seat, JsonNode payload) {
        JsonNode answered = player(seat).request;
        table.act(seat, payload);
        if (player(seat).request == answered) {
            player(seat).request = null;
        }
    }
}
