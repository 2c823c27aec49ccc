package a2g.sidecar.games.holdem;

import a2g.sidecar.games.Bot;
import a2g.sidecar.games.Floor;
import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.GameTable;
import a2g.sidecar.games.Offers;
import a2g.sidecar.games.Payout;
import a2g.sidecar.games.TableOptions;
import a2g.sidecar.games.cards.Card;
import a2g.sidecar.games.cards.Draws;
import a2g.sidecar.games.cards.Shoe;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Wire;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Deals hands of hold'em. */
public final class HoldemTable extends GameTable {
    private static final long SMALL_BLIND = Chips.ONE;
    private static final long BIG_BLIND = 2 * Chips.ONE;

    public static final Game GAME = new Game(
            "texas-holdem",
            "holdem",
            Game.Against.PLAYERS,
            new Game.Seats(2, 6, 10),
            new Game.Stakes(BIG_BLIND, 40 * Chips.ONE, 200 * Chips.ONE, 1000 * Chips.ONE),
            new Game.Unit("big blind", BIG_BLIND),
            BotStyle.NAMES,
            HoldemTable::new);

    private static final long RAKE_CAP = 3 * BIG_BLIND;
    private static final long BOT_MILLIS = 300;
    private static final long STREET_MILLIS = 500;

    private final List<List<Card>> holes = new ArrayList<>();
    private final List<Card> board = new ArrayList<>();
    private Shoe deck = new Shoe(1, "");
    private final Map<String, Draws> dice = new HashMap<>();
    private String roundSeed = "";
    private @Nullable Betting betting;
    private @Nullable HoldemLuck luck;
    private @Nullable GameSeat asked;

    private HoldemTable(String id, TableOptions options, Floor floor) {
        super(GAME, id, options, floor);
    }

    @Override
    protected void play(String seed) {
        roundSeed = seed;
        deck = new Shoe(1, seed);
        dice.clear();
        dealtIn().forEach(seat -> holes.add(List.of(deck.draw(), deck.draw())));
        betting = new Betting(dealtIn().stream().mapToLong(GameSeat::chips).toArray(), SMALL_BLIND, BIG_BLIND);
        IntStream.range(0, dealtIn().size()).forEach(this::collectFrom);
        luck = countsLuck() ? new HoldemLuck(dealtIn(), betting, holes, seed) : null;
        showState();
        proceed();
    }

    @Override
    protected void take(GameSeat seat, JsonNode payload) {
        if (!seat.equals(asked)) {
            throw notAsked();
        }
        String action = Offers.chosen(payload, offers());
        if (action.equals("raise")) {
            Offers.allowOnly(payload, "amount");
            betTo(Chips.read(
                    payload, "amount", betting().minRaiseTo(), betting().allInTo(), 1));
            return;
        }
        Offers.allowOnly(payload);
        switch (action) {
            case "fold" -> fold();
            case "all_in" -> betTo(betting().allInTo());
            default -> betTo(betting().currentBet());
        }
    }

    @Override
    protected ObjectNode view(GameSeat seat) {
        int player = dealtIn().indexOf(seat);
        ObjectNode view = Wire.object()
                .put("handId", handId())
                .put("chips", Chips.amount(seat.chips()))
                .set("holeCards", Card.toJson(player < 0 ? List.of() : holes.get(player)))
                .set("communityCards", Card.toJson(board));
        ObjectNode state = view.putObject("gameState")
                .put("phase", phase())
                .put("pot", Chips.amount(playing() ? betting().pot() : 0))
                .put("currentBet", Chips.amount(playing() ? betting().currentBet() : 0))
                .put("smallBlind", Chips.amount(SMALL_BLIND))
                .put("bigBlind", Chips.amount(BIG_BLIND));
        if (playing()) {
            state.put("button", dealtIn().get(dealtIn().size() - 1).player().id());
        }
        if (playing() && betting().turn() >= 0) {
            state.put("toAct", dealtIn().get(betting().turn()).player().id());
        }
        state.set("players", Wire.array(playing() ? dealtIn() : seats(), this::describe));
        return view;
    }

    @Override
    protected void abandoned(GameSeat seat) {
        if (seat.equals(asked)) {
            fold();
        }
    }

    private List<ObjectNode> offers() {
        Betting hand = betting();
        List<ObjectNode> offers = new ArrayList<>();
        offers.add(Offers.of("fold"));
        offers.add(
                hand.toCall() == 0
                        ? Offers.of("check")
                        : Offers.of("call").put("callAmount", Chips.amount(hand.toCall())));
        if (hand.mayRaise() && hand.allInTo() >= hand.minRaiseTo()) {
            offers.add(Offers.of("raise")
                    .put("minAmount", Chips.amount(hand.minRaiseTo()))
                    .put("maxAmount", Chips.amount(hand.allInTo())));
        }
        if (hand.mayRaise() || hand.allInTo() <= hand.currentBet()) {
            offers.add(Offers.of("all_in").put("cost", Chips.amount(hand.stack(hand.turn()))));
        }
        return offers;
    }

    private void proceed() {
        int turn = betting().turn();
        if (turn < 0) {
            pause(STREET_MILLIS, betting().contested() && board.size() < 5 ? this::dealStreet : this::settle);
            return;
        }
        GameSeat seat = dealtIn().get(turn);
        if (seat.player() instanceof Bot bot) {
            pause(BOT_MILLIS, () -> playBot(bot));
        } else if (seat.hasLeft()) {
            fold();
        } else {
            asked = seat;
            seat.ask("game_action_request", TURN_SECONDS, view(seat), offers());
            after(TURN_SECONDS * 1000L, () -> {
                seat.timedOut("fold");
                fold();
            });
        }
    }

    private void playBot(Bot bot) {
        // With a table's own seed each bot has dice for each street, so that one changed move does not change all later
        // luck.
        String whose = options().seed() == null ? ":bots" : ":bot:" + betting().turn() + ":" + phase();
        Draws whims = dice.computeIfAbsent(roundSeed + whose, Draws::new);
        long total = BotStyle.named(bot.style())
                .choose(betting(), holes.get(betting().turn()), board, whims);
        if (total < 0) {
            fold();
        } else {
            betTo(total);
        }
    }

    private void fold() {
        int player = betting().turn();
        betting().fold();
        acted(player, "fold");
    }

    private void betTo(long total) {
        Betting hand = betting();
        int player = hand.turn();
        String action = total > hand.currentBet() ? "raise" : hand.toCall() > 0 ? "call" : "check";
        if (total > hand.currentBet()) {
            hand.raiseTo(total);
        } else {
            hand.checkOrCall();
        }
        collectFrom(player);
        acted(player, hand.stack(player) == 0 ? "all_in" : action);
    }

    private void acted(int player, String action) {
        asked = null;
        announce(
                dealtIn().get(player),
                Wire.object()
                        .put("action", action)
                        .put("amount", Chips.amount(betting().bet(player))));
        proceed();
    }

    private void collectFrom(int player) {
        GameSeat seat = dealtIn().get(player);
        seat.stake(betting().contributed(player) - seat.staked());
    }

    private void dealStreet() {
        do {
            board.add(deck.draw());
        } while (board.size() < 3);
        if (luck != null) {
            luck.dealt(board, rakeCap());
        }
        betting().nextStreet();
        showState();
        proceed();
    }

    private void settle() {
        int[] scores =
                holes.stream().mapToInt(hole -> HandValue.score(hole, board)).toArray();
        Pots pots = new Pots(betting(), player -> scores[player], rakeCap());
        ObjectNode result = Wire.object()
                .set("communityCards", Card.toJson(board))
                .set("pots", Wire.array(pots.pots(), this::describePot));
        ArrayNode shown = result.putArray("showdown");
        List<Payout> payouts = new ArrayList<>();
        for (int player = 0; player < dealtIn().size(); player++) {
            GameSeat seat = dealtIn().get(player);
            if (betting().contested() && !betting().folded(player)) {
                shown.addObject()
                        .put("playerId", seat.player().id())
                        .put("hand", Wire.name(HandValue.category(scores[player])))
                        .set("holeCards", Card.toJson(holes.get(player)));
            }
            payouts.add(new Payout(seat, pots.won(player), pots.rake(player), pots.refund(player)));
        }
        holes.clear();
        board.clear();
        betting = null;
        luck = null;
        finish(payouts, result);
    }

    private long rakeCap() {
        return board.isEmpty() || !options().rake() ? 0 : RAKE_CAP;
    }

    private ObjectNode describePot(Pots.Pot pot) {
        ObjectNode json = Wire.object().put("amount", Chips.amount(pot.amount()));
        ArrayNode winners = json.putArray("winners");
        pot.winners()
                .forEach(player -> winners.add(dealtIn().get(player).player().id()));
        return json;
    }

    private ObjectNode describe(GameSeat seat) {
        int player = dealtIn().indexOf(seat);
        if (player < 0) {
            return seat.toJson().put("status", "waiting").put("bet", 0);
        }
        String status = betting().folded(player) ? "folded" : betting().stack(player) == 0 ? "all_in" : "active";
        return seat.toJson()
                .put("status", status)
                .put("bet", Chips.amount(betting().bet(player)));
    }

    private String phase() {
        return switch (board.size()) {
            case 0 -> playing() ? "preflop" : "waiting";
            case 3 -> "flop";
            case 4 -> "turn";
            default -> "river";
        };
    }

    Betting betting() {
        return Objects.requireNonNull(betting);
    }
}
