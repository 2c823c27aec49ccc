package a2g.sidecar.games;

import a2g.sidecar.games.cards.Draws;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A table at which one seat acts at a time. It sees to turns, timeouts, bots and players who leave. */
public abstract class TurnTable extends GameTable {
    private static final long BOT_MILLIS = 300;

    private @Nullable Turn turn;
    private long countedRound;
    private int turns;

    private record Turn(GameSeat seat, List<ObjectNode> offers, String fallback, Consumer<JsonNode> then) {}

    protected TurnTable(Game game, String id, TableOptions options, Floor floor) {
        super(game, id, options, floor);
    }

    /** The action of a bot that plays in one of the game's styles. Its random choices come from {@code draws}. */
    protected JsonNode botAction(GameSeat seat, String style, List<ObjectNode> offers, Draws draws) {
        throw new IllegalStateException("The game lists bot styles, so its table must override botAction.");
    }

    /**
     * Gives a seat its turn.
     *
     * @param fallback the action that is played for a seat that runs out of time or has left
     * @param then is given an offered action, or the fallback. It may throw a Refusal before it changes anything, and the seat keeps its
     *     turn. Otherwise it must ask again, pause or finish.
     */
    protected final void ask(GameSeat seat, List<ObjectNode> offers, String fallback, Consumer<JsonNode> then) {
        Turn next = new Turn(seat, offers, fallback, then);
        turn = next;
        turns = countedRound == round() ? turns + 1 : 1;
        countedRound = round();
        if (seat.player() instanceof Bot bot) {
            Draws draws = new Draws(seedOf(round()) + ":turn:" + turns);
            pause(BOT_MILLIS, () -> take(seat, botAction(seat, bot.style(), offers, draws)));
        } else if (seat.hasLeft()) {
            abandoned(seat);
        } else {
            seat.ask("game_action_request", TURN_SECONDS, view(seat), offers);
            after(TURN_SECONDS * 1000L, () -> {
                seat.timedOut(fallback);
                fallBack(next);
            });
        }
    }

    @Override
    protected final void take(GameSeat seat, JsonNode payload) {
        Turn current = turn;
        if (current == null || !current.seat.equals(seat)) {
            throw notAsked();
        }
        Offers.chosen(payload, current.offers);
        resolve(current, payload);
    }

    @Override
    protected final void abandoned(GameSeat seat) {
        Turn current = turn;
        if (current != null && current.seat.equals(seat)) {
            after(0, () -> fallBack(current));
        }
    }

    private void fallBack(Turn current) {
        resolve(current, Wire.object().put("action", current.fallback));
    }

    private void resolve(Turn current, JsonNode action) {
        turn = null;
        try {
            current.then.accept(action);
        } catch (Refusal refusal) {
            turn = current;
            throw refusal;
        }
    }
}
