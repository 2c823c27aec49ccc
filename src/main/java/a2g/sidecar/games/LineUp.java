package a2g.sidecar.games;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Who plays each round at one table, and in which order. Bots play the positions that no agent is ready to play. */
final class LineUp {
    private final Game game;
    private final TableOptions options;
    private final List<Bot> bots;

    LineUp(Game game, TableOptions options, Purse bank) {
        this.game = game;
        this.options = options;
        bots = IntStream.rangeClosed(1, game.hasBots() && options.bots() > 0 ? options.size() : 0)
                .mapToObj(number -> new Bot(number, bank, game.stakes()))
                .toList();
    }

    /** No one plays if they are too few. */
    List<GameSeat> of(List<GameSeat> ready, long round) {
        int count = Math.min(options.size(), ready.size() + (game.hasBots() ? options.bots() : 0));
        if (ready.isEmpty() || count < game.seats().min()) {
            return List.of();
        }
        List<GameSeat> players = new ArrayList<>(ready);
        List<String> styles = options.styles();
        // From the last position, since agents take the first.
        for (int position = options.size() - 1; players.size() < count; position--) {
            int free = position;
            if (ready.stream().noneMatch(seat -> seat.position() == free)) {
                String style = styles.isEmpty()
                        ? game.botStyles().get(0)
                        : styles.get(styles.size() - 1 - (players.size() - ready.size()));
                players.add(bots.get(position).sit(position, style, options.resetStacks()));
            }
        }
        players.sort(Comparator.comparingInt(GameSeat::position));
        if (game.against() == Game.Against.PLAYERS) {
            Collections.rotate(players, (int) -(round % count));
        }
        return Collections.unmodifiableList(players);
    }
}
