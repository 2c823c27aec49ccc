package a2g.sidecar.arena;

import a2g.sidecar.games.Floor;
import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameException;
import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.GameTable;
import a2g.sidecar.games.Player;
import a2g.sidecar.games.Purse;
import a2g.sidecar.games.TableOptions;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.fault.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One table of a {@link GameCheck}. Its players join, act, time out and leave at random, and it is checked after each step. */
final class RandomTable {
    private static final int MAX_STEPS_A_ROUND = 100_000;
    private static final long BALANCE = 100 * Chips.MAX;

    private final VirtualScheduler clock = new VirtualScheduler();
    private final Purse bank = new Purse(0);
    private final List<String> played = new ArrayList<>();
    private final GameSpec spec;
    private final Random random;
    private final GameTable table;
    private final List<Visitor> visitors;
    private @Nullable String fault;
    private String lastHand = "";
    private String lastRefusal = "none";
    private int rounds;
    private long digest;

    RandomTable(Game game, GameSpec spec, int seed) {
        this.spec = spec;
        random = new Random(seed);
        Game.Seats seats = game.seats();
        int size = seed < 3
                ? List.of(seats.usual(), seats.min(), seats.max()).get(seed)
                : random.nextInt(seats.min(), seats.max() + 1);
        ObjectNode asked = Wire.object()
                .put("maxPlayers", size)
                .put("sitOut", seed % 4 > 1)
                .put("rake", seed % 3 < 2);
        if (game.hasBots() && seed % 2 == 1) {
            List<String> styles = game.botStyles();
            random.ints(random.nextInt(size), 0, styles.size())
                    .mapToObj(styles::get)
                    .forEach(asked.putArray("bots")::add);
        }
        boolean fast = seed % 2 == 0;
        table = game.builder()
                .build(
                        "check",
                        TableOptions.read(asked, game, fast, 1),
                        new Floor(clock, bank, "check-" + seed, fast, seed == 1));
        visitors = IntStream.range(0, Math.max(seats.min(), Math.min(size, 1 + seed % 4)))
                .mapToObj(number -> new Visitor("0x%040x".formatted(number + 1)))
                .toList();
    }

    /** Plays that many rounds and empties the table. Throws a {@link GameException} at the first fault. */
    RandomTable play(int wanted) {
        for (int steps = 0; rounds < wanted; steps++) {
            int before = rounds;
            step(visitors.get(random.nextInt(visitors.size())));
            verify(steps);
            steps = rounds == before ? steps : 0;
        }
        List.copyOf(table.seats()).forEach(table::leave);
        for (int steps = 0; table.playing(); steps++) {
            clock.runNext(true);
            verify(steps);
        }
        if (table.chipsHeld() != 0
                || visitors.stream().anyMatch(visitor -> visitor.purse.cents() != BALANCE + visitor.net)) {
            throw new GameException(
                    "After all have left, the balances differ from the rounds' results. Move chips only by stake and finish.");
        }
        return this;
    }

    /** The name of each action that was accepted. */
    List<String> played() {
        return played;
    }

    String lastRefusal() {
        return lastRefusal;
    }

    int rounds() {
        return rounds;
    }

    /** Of all that the players were told. */
    long digest() {
        return digest;
    }

    private void step(Visitor visitor) {
        GameSeat seat = visitor.seat;
        JsonNode offers = visitor.offers;
        if (seat == null) {
            Game.Stakes stakes = table.game().stakes();
            long buyIn = random.nextBoolean()
                    ? stakes.minBuyIn()
                    : random.nextLong(stakes.minBuyIn(), stakes.usualBuyIn() + 1);
            visitor.seat = table.join(visitor, buyIn);
        } else if (random.nextInt(200) == 0) {
            table.leave(seat);
            visitor.seat = null;
            visitor.offers = null;
        } else if (offers != null) {
            answer(visitor, seat, offers);
        } else if (random.nextInt(20) == 0 || visitors.stream().allMatch(other -> other.offers == null)) {
            clock.runNext(true);
        }
    }

    private void answer(Visitor visitor, GameSeat seat, JsonNode offers) {
        visitor.offers = null;
        String before = lastRefusal;
        if (isAccepted(seat, Wire.object().put("action", "never offered"))) {
            fault = "An action that was not offered was accepted. Check it with Offers.chosen.";
        }
        lastRefusal = before;
        ObjectNode action = random.nextInt(20) == 0 ? null : new RandomActions(spec, random).answer(offers);
        if (action != null && isAccepted(seat, action)) {
            played.add(action.path("action").asString(action.path("type").asString("")));
        }
    }

    /** A game may refuse what its schema allows, such as a bet on numbers that do not touch. */
    private boolean isAccepted(GameSeat seat, JsonNode action) {
        long chips = seat.chips();
        try {
            table.act(seat, action);
            return true;
        } catch (Refusal refusal) {
            lastRefusal = action + ": " + refusal.getMessage();
            if (seat.chips() != chips) {
                fault = "The action %s was refused, but moved chips. Refuse before staking.".formatted(action);
            }
            return false;
        }
    }

    private void verify(int steps) {
        long made = table.chipsHeld()
                + bank.cents()
                + visitors.stream()
                        .mapToLong(visitor -> visitor.purse.cents() - BALANCE)
                        .sum();
        if (fault != null) {
            throw new GameException(fault);
        }
        if (made != 0) {
            throw new GameException("%s chips were %s. Move chips only by stake and finish."
                    .formatted(Chips.amount(Math.abs(made)), made > 0 ? "made" : "lost"));
        }
        if (steps == MAX_STEPS_A_ROUND) {
            throw new GameException("A round never ends. After each step, ask a seat, set a timer or finish.");
        }
    }

    private void require(String schema, List<Fault> faults, JsonNode payload) {
        if (fault == null && !faults.isEmpty()) {
            fault = "This fails the %s Schema (%s): %s"
                    .formatted(schema, faults.get(0).message(), payload);
        }
    }

    private final class Visitor implements Player {
        final String id;
        final Purse purse = new Purse(BALANCE);

        @Nullable
        GameSeat seat;

        @Nullable
        JsonNode offers;

        long net;

        Visitor(String id) {
            this.id = id;
        }

        @Override
        public String id() {
            return id;
        }

        @Override
        public Purse purse() {
            return purse;
        }

        @Override
        public boolean present() {
            return true;
        }

        @Override
        public String tell(String type, ObjectNode fields) {
            String text = Wire.write(fields);
            digest = 31 * digest + text.hashCode();
            if (fields.has("timeoutSeconds")) {
                JsonNode state = Wire.read(text).path("payload");
                require("State", spec.checkState(state), state);
                offers = state.path("availableActions");
            } else if (type.equals("round_result")) {
                offers = null;
                JsonNode result = Wire.read(text).path("payload");
                // Every seat is sent the same result.
                if (!Wire.text(result, "handId").equals(lastHand)) {
                    lastHand = Wire.text(result, "handId");
                    rounds++;
                    require("Result", spec.checkResult(result), result);
                }
            }
            return "";
        }

        @Override
        public void settled(long gain, long rake) {
            net += gain - rake;
        }
    }
}
