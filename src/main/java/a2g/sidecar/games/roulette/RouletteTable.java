package a2g.sidecar.games.roulette;

import a2g.sidecar.games.Floor;
import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.GameTable;
import a2g.sidecar.games.Offers;
import a2g.sidecar.games.Payout;
import a2g.sidecar.games.TableOptions;
import a2g.sidecar.games.cards.Draws;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A betting window, then a spin. At the fast pace the window closes once everyone has bet and gone quiet. */
public final class RouletteTable extends GameTable {
    public static final Game GAME = new Game(
            "european-roulette",
            "roulette",
            Game.Against.HOUSE,
            new Game.Seats(1, 8, 8),
            new Game.Stakes(Chips.ONE, 20 * Chips.ONE, 2000 * Chips.ONE, 10_000 * Chips.ONE),
            new Game.Unit("minimum bet", Chips.ONE),
            List.of(),
            RouletteTable::new);

    private static final long MAX_BET = 500 * Chips.ONE;
    private static final String NO_BET = "no_bet";
    private static final int WINDOW_SECONDS = 10;
    private static final long QUIET_MILLIS = 40;
    private static final long IN_FLIGHT_MILLIS = 10;
    private static final long SPIN_MILLIS = 1000;
    private static final int REMEMBERED_SPINS = 20;

    /** Keeps the result of a full table, which lists every bet, within one message. */
    private static final int MAX_BETS = 40;

    private enum Phase {
        WAITING,
        BETTING,
        /** Closed ahead of time: a bet that was sent before the news arrived still stands. */
        CLOSING,
        SPINNING
    }

    private final Map<GameSeat, List<Bet>> bets = new LinkedHashMap<>();
    private final Set<GameSeat> finished = new HashSet<>();
    private final Deque<Integer> previous = new ArrayDeque<>();
    private Phase phase = Phase.WAITING;
    private long closesAt;
    private int pocket;
    private long lastSpun;

    private RouletteTable(String id, TableOptions options, Floor floor) {
        super(GAME, id, options, floor);
    }

    @Override
    protected void play(String roundSeed) {
        pocket = spinOf(roundSeed);
        if (lastSpun != round() - 1) {
            previous.clear();
            for (long earlier = round() - 1; earlier > 0 && previous.size() < REMEMBERED_SPINS; earlier--) {
                previous.addLast(spinOf(seedOf(earlier)));
            }
        }
        phase = Phase.BETTING;
        closesAt = now() + WINDOW_SECONDS * 1000L;
        for (GameSeat seat : dealtIn()) {
            bets.put(seat, new ArrayList<>());
            seat.ask("betting_window_open", WINDOW_SECONDS, view(seat), offers(seat));
        }
        after(WINDOW_SECONDS * 1000L, () -> close(Phase.SPINNING));
    }

    @Override
    protected void take(GameSeat seat, JsonNode payload) {
        List<Bet> placed = bets.get(seat);
        if (placed == null || phase == Phase.SPINNING) {
            throw new Refusal("BETTING_WINDOW_CLOSED", "No more bets. Wait for the next window.");
        }
        if (Offers.chosen(payload, offers(seat)).equals(NO_BET)) {
            Offers.allowOnly(payload);
            finished.add(seat);
            closeWhenQuiet();
            return;
        }
        Bet bet = Bet.read(payload, GAME.stakes().minStake(), MAX_BET);
        if (bet.amount() > seat.chips()) {
            throw new Refusal("INVALID_AMOUNT", "This seat has only " + Chips.amount(seat.chips()) + " left to bet.");
        }
        if (placed.size() == MAX_BETS) {
            throw new Refusal("INVALID_ACTION", "A seat may place " + MAX_BETS + " bets in one round.");
        }
        seat.stake(bet.amount());
        placed.add(bet);
        announce(seat, bet.toJson().put("action", "place_bet"));
        closeWhenQuiet();
    }

    @Override
    protected ObjectNode view(GameSeat seat) {
        ObjectNode view = Wire.object()
                .put("handId", handId())
                .put("roundNumber", round())
                .put("chips", Chips.amount(seat.chips()));
        previous.forEach(view.putArray("previousResults")::add);
        view.putObject("gameState")
                .put("phase", Wire.name(phase == Phase.CLOSING ? Phase.SPINNING : phase))
                .set("players", Wire.array(seats(), GameSeat::toJson));
        return view;
    }

    @Override
    protected void abandoned(GameSeat seat) {
        closeWhenQuiet();
    }

    private static int spinOf(String seed) {
        return new Draws(seed).below(BetType.POCKETS);
    }

    private List<ObjectNode> offers(GameSeat seat) {
        ObjectNode offer = Offers.bet(GAME.stakes().minStake(), Math.min(MAX_BET, seat.chips()));
        Arrays.stream(BetType.values()).map(Wire::name).forEach(offer.putArray("betTypes")::add);
        return options().sitOut() ? List.of(offer, Offers.of(NO_BET)) : List.of(offer);
    }

    private void closeWhenQuiet() {
        List<GameSeat> betting = dealtIn().stream()
                .filter(seat -> !seat.hasLeft() && !finished.contains(seat))
                .toList();
        if (phase == Phase.BETTING && betting.isEmpty() && !finished.isEmpty()) {
            close(Phase.SPINNING);
        } else if (options().fast()
                && phase == Phase.BETTING
                && betting.stream().allMatch(seat -> seat.staked() > 0)) {
            after(Math.min(QUIET_MILLIS, closesAt - now()), () -> close(Phase.CLOSING));
        }
    }

    private void close(Phase next) {
        phase = next;
        ObjectNode closed = Wire.object().set("payload", Wire.object().put("roundNumber", round()));
        dealtIn().forEach(seat -> seat.tell("betting_window_closed", closed));
        long fastMillis = finished.containsAll(dealtIn()) ? 0 : IN_FLIGHT_MILLIS;
        after(options().fast() ? fastMillis : SPIN_MILLIS, this::spin);
    }

    private void spin() {
        ObjectNode result = Wire.object()
                .put("roundNumber", round())
                .put("winningNumber", pocket)
                .put("color", BetType.colorOf(pocket));
        ArrayNode listed = result.putArray("bets");
        List<Payout> payouts = new ArrayList<>();
        bets.forEach((seat, placed) -> {
            placed.forEach(bet -> listed.add(
                    bet.toJson().put("playerId", seat.player().id()).put("payout", Chips.amount(bet.returns(pocket)))));
            long returned =
                    placed.stream().mapToLong(bet -> bet.returns(pocket)).sum();
            // Every bet on the layout returns 36/37 of its stake over the wheel.
            seat.addLuck(returned - seat.staked() * (BetType.POCKETS - 1.0) / BetType.POCKETS);
            payouts.add(new Payout(seat, returned, 0, 0));
        });
        lastSpun = round();
        previous.addFirst(pocket);
        if (previous.size() > REMEMBERED_SPINS) {
            previous.removeLast();
        }
        bets.clear();
        finished.clear();
        phase = Phase.WAITING;
        finish(payouts, result);
    }
}
