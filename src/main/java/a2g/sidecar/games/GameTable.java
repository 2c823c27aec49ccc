package a2g.sidecar.games;

import a2g.sidecar.games.cards.Draws;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The life of a table, whatever its game: wait for a player who is present, commit to a seed, play, pay, reveal the
 * seed, and again. A table has one timer, so setting the next step cancels the last one's timeout. If a game's rules throw, the
 * table closes and gives every stack and stake back.
 */
public abstract class GameTable {
    protected static final int TURN_SECONDS = 30;

    private static final long BETWEEN_ROUNDS_MILLIS = 1500;
    private static final long BROKE_RETRY_MILLIS = 1000;

    private final Floor floor;
    private final Game game;
    private final String id;
    private final TableOptions options;
    private final List<GameSeat> seats = new ArrayList<>();
    private final LineUp lineUp;
    private Consumer<GameException> onFailure = failure -> {
        throw failure;
    };
    private @Nullable Refusal closed;
    private List<GameSeat> dealtIn = List.of();
    private Scheduler.@Nullable Timer timer;
    private long round;
    private String seed = "";

    protected GameTable(Game game, String id, TableOptions options, Floor floor) {
        this.game = game;
        this.id = id;
        this.options = options;
        this.floor = floor;
        lineUp = new LineUp(game, options, floor.bank());
    }

    /** Takes a seat's action, or throws a {@link Refusal}. */
    protected abstract void take(GameSeat seat, JsonNode payload);

    /** The table as this seat may see it. */
    protected abstract ObjectNode view(GameSeat seat);

    /** Starts a round among {@link #dealtIn()}, which must end in {@link #finish}. */
    protected abstract void play(String roundSeed);

    /** A seat that was dealt in has left, and must not be waited for. */
    protected abstract void abandoned(GameSeat seat);

    /** The field in which the game's Action Schema has an action's name. The rules are always given it as {@code action}. */
    protected String actionKey() {
        return "action";
    }

    /** Plays a seat's action, or throws a {@link Refusal}. */
    public final void act(GameSeat seat, JsonNode payload) {
        requireOpen();
        try {
            take(seat, keyedByAction(payload));
        } catch (Refusal refusal) {
            throw refusal;
        } catch (Exception | StackOverflowError | LinkageError | AssertionError e) {
            fail(e);
        }
        requireOpen();
    }

    /** The table as this seat may see it. It is empty if the table has closed. */
    public final ObjectNode stateFor(GameSeat seat) {
        ObjectNode state = Wire.object();
        guard(() -> state.setAll(view(seat)));
        return state;
    }

    /** Who is told when the rules have thrown and the table has closed. Without one, the failure is thrown. */
    public final void onFailure(Consumer<GameException> listener) {
        onFailure = listener;
    }

    public final Game game() {
        return game;
    }

    public final String id() {
        return id;
    }

    public final int size() {
        return options.size();
    }

    public final TableOptions options() {
        return options;
    }

    public final List<GameSeat> seats() {
        return Collections.unmodifiableList(seats);
    }

    public final boolean playing() {
        return !dealtIn.isEmpty();
    }

    public final boolean full() {
        return seats.size() == size();
    }

    /** Every stack and stake on the table. */
    public final long chipsHeld() {
        return Stream.concat(seats.stream(), dealtIn.stream())
                .distinct()
                .mapToLong(seat -> seat.chips() + seat.staked())
                .sum();
    }

    /** Takes the first free position. */
    public final GameSeat join(Player player, long buyIn) {
        return join(
                player,
                buyIn,
                IntStream.range(0, size()).filter(this::isFree).findFirst().orElse(0));
    }

    public final GameSeat join(Player player, long buyIn, int position) {
        requireOpen();
        if (!isFree(position)) {
            throw new Refusal("TABLE_FULL", "Every seat is taken. The lobby has another table of this game.");
        }
        if (options.resetStacks()) {
            player.cover(buyIn);
        }
        if (buyIn > player.purse().cents()) {
            throw new Refusal(
                    "INSUFFICIENT_BALANCE",
                    "The balance of " + Chips.amount(player.purse().cents()) + " does not cover this buy-in.");
        }
        GameSeat seat = new GameSeat(player, position, buyIn);
        seats.add(seat);
        seats.sort(Comparator.comparingInt(GameSeat::position));
        guard(this::showState);
        requireOpen();
        wake();
        return seat;
    }

    public final void leave(GameSeat seat) {
        seats.remove(seat);
        seat.leave();
        if (dealtIn.contains(seat)) {
            guard(() -> abandoned(seat));
        }
    }

    /** Starts the next round soon, unless one is under way or due. */
    public final void wake() {
        if (!playing() && timer == null && (options.rounds() == TableOptions.NO_END || round < options.rounds())) {
            pause(BETWEEN_ROUNDS_MILLIS, this::begin);
        }
    }

    /** Makes this the number of the next round. With a seed and reset stacks, it is then the same as at any other table. */
    public final void skipTo(long nextRound) {
        round = nextRound - 1;
    }

    /** The seed of one of this table's rounds. */
    protected final String seedOf(long number) {
        return Draws.sha256Hex(
                options.seed() == null ? floor.secret() + ":" + id + "-" + number : options.seed() + ":" + number);
    }

    /** Unix milliseconds, on the house's clock. */
    protected final long now() {
        return floor.timers().now();
    }

    /** Whether anyone reads what {@link GameSeat#addLuck} is given. */
    protected final boolean countsLuck() {
        return floor.luck();
    }

    /** The seats in this round, bots included, in the order of play. */
    protected final List<GameSeat> dealtIn() {
        return dealtIn;
    }

    protected final long round() {
        return round;
    }

    protected final String handId() {
        return id + "-" + round;
    }

    protected final void after(long millis, Runnable step) {
        cancelTimer();
        timer = floor.timers().after(millis, () -> {
            timer = null;
            guard(step);
        });
    }

    /** A wait that is only there for onlookers. */
    protected final void pause(long millis, Runnable step) {
        after(options.fast() ? 0 : millis, step);
    }

    protected final void showState() {
        tellWatchers("game_state_update", seat -> Wire.object().set("payload", view(seat)));
    }

    protected final void announce(GameSeat actor, ObjectNode action) {
        action.put("playerId", actor.player().id());
        tellWatchers("player_action_broadcast", seat -> Wire.object().set("payload", action));
    }

    /** Why an action from a seat that was not asked is refused. */
    protected final Refusal notAsked() {
        return playing()
                ? new Refusal("NOT_YOUR_TURN", "Wait for a request before acting.")
                : new Refusal("ROUND_COMPLETE", "The round is over. Wait for a request before acting.");
    }

    /** Takes one payout for each seat that was dealt in, pays them, and adds the fields that all games share to the result. */
    protected final void finish(List<Payout> payouts, ObjectNode result) {
        long takings = Payout.takings(payouts, dealtIn, game.against());
        cancelTimer();
        floor.bank().add(takings);
        ArrayNode winners = result.put("handId", handId()).putArray("winners");
        ArrayNode players = result.putArray("players");
        for (Payout payout : payouts) {
            if (payout.gross() > 0) {
                winners.addObject()
                        .put("playerId", payout.seat().player().id())
                        .put("grossAmount", Chips.amount(payout.gross()))
                        .put("rake", Chips.amount(payout.rake()))
                        .put("netAmount", Chips.amount(payout.gross() - payout.rake()));
            }
            players.add(settle(payout));
        }
        result.put(
                "totalRake",
                Chips.amount(payouts.stream().mapToLong(Payout::rake).sum()));
        endRound();
        seats.forEach(seat -> seat.tell("round_result", Wire.object().set("payload", result)));
        tellWatchers("seed_reveal", seat -> commitment().put("seed", seed));
        wake();
    }

    private static ObjectNode settle(Payout payout) {
        GameSeat seat = payout.seat();
        long staked = seat.staked();
        long paid = payout.gross() - payout.rake() + payout.refund();
        seat.settle(paid);
        seat.player().settled(paid + payout.rake() - staked, payout.rake());
        return Wire.object()
                .put("playerId", seat.player().id())
                .put("staked", Chips.amount(staked))
                .put("net", Chips.amount(paid - staked))
                .put("chips", Chips.amount(seat.chips()));
    }

    private boolean isFree(int position) {
        return seats.stream().noneMatch(seat -> seat.position() == position);
    }

    private void begin() {
        List<GameSeat> present =
                seats.stream().filter(seat -> seat.player().present()).toList();
        if (options.resetStacks()) {
            present.forEach(GameSeat::reset);
        }
        List<GameSeat> ready =
                present.stream().filter(seat -> seat.refill(game)).toList();
        dealtIn = lineUp.of(ready, round + 1);
        if (dealtIn.isEmpty()) {
            if (ready.size() < present.size()) {
                after(BROKE_RETRY_MILLIS, this::begin);
            }
            return;
        }
        round++;
        seed = seedOf(round);
        dealtIn.forEach(GameSeat::dealIn);
        tellWatchers("seed_commitment", seat -> commitment());
        play(seed);
    }

    /** Between rounds the bots' chips are in the bank, so an empty table holds none. */
    private void endRound() {
        for (GameSeat seat : dealtIn) {
            if (seat.player() instanceof Bot) {
                seat.leave();
            }
        }
        dealtIn = List.of();
    }

    private JsonNode keyedByAction(JsonNode payload) {
        if (actionKey().equals("action") || !(payload instanceof ObjectNode fields)) {
            return payload;
        }
        ObjectNode renamed = Wire.object().setAll(fields);
        return renamed.put("action", Wire.text(payload, actionKey())).without(actionKey());
    }

    private void guard(Runnable rules) {
        try {
            if (closed == null) {
                rules.run();
            }
        } catch (Exception | StackOverflowError | LinkageError | AssertionError e) {
            fail(e);
        }
    }

    private void fail(Throwable cause) {
        String what =
                "The rules of %s failed (%.300s).".formatted(game.type(), cause).replaceAll("\\R", " ");
        Refusal news = new Refusal(
                "RULES_FAILED", what + " This table is closed, and its stacks and stakes are returned. Join another.");
        closed = news;
        cancelTimer();
        dealtIn.forEach(seat -> seat.settle(seat.staked()));
        endRound();
        for (GameSeat seat : seats) {
            seat.settle(seat.staked());
            seat.tell("game_error", news.toJson());
            seat.leave();
            seat.player().unseated();
        }
        seats.clear();
        onFailure.accept(new GameException(what, cause));
    }

    private void requireOpen() {
        if (closed != null) {
            throw closed;
        }
    }

    private ObjectNode commitment() {
        return Wire.object()
                .put("handId", handId())
                .put("seedHash", Draws.sha256Hex(seed))
                .put("algorithm", "sha256");
    }

    private void tellWatchers(String type, Function<GameSeat, ObjectNode> fields) {
        for (GameSeat seat : seats) {
            if (seat.player().watches()) {
                seat.tell(type, fields.apply(seat));
            }
        }
    }

    private void cancelTimer() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }
}
