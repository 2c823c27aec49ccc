package a2g.sidecar.games.blackjack;

import a2g.sidecar.games.Floor;
import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.GameTable;
import a2g.sidecar.games.Offers;
import a2g.sidecar.games.Payout;
import a2g.sidecar.games.TableOptions;
import a2g.sidecar.games.cards.Card;
import a2g.sidecar.games.cards.Shoe;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Wire;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Asks everyone for a stake, deals, and plays the boxes in turn.
 *
 * <p>Under a dealer's ace everyone is asked at once, with insurance offered beside the usual moves. A move declines it,
 * and is held until the dealer has peeked: carrying it out sooner would show the others what the hole card is.
 */
public final class BlackjackTable extends GameTable {
    public static final Game GAME = new Game(
            "blackjack",
            "blackjack",
            Game.Against.HOUSE,
            new Game.Seats(1, 7, 7),
            new Game.Stakes(5 * Chips.ONE, 50 * Chips.ONE, 2000 * Chips.ONE, 10_000 * Chips.ONE),
            new Game.Unit("minimum bet", 5 * Chips.ONE),
            List.of(),
            BlackjackTable::new);

    private static final long MAX_BET = 500 * Chips.ONE;
    private static final int STAKE_SECONDS = 10;
    private static final long DEALER_MILLIS = 800;

    private enum Phase {
        WAITING,
        BETTING,
        INSURANCE,
        PLAYING,
        DEALER
    }

    private final Set<GameSeat> asked = new LinkedHashSet<>();
    private final Map<GameSeat, HandMove> held = new HashMap<>();
    private final Map<GameSeat, Long> insured = new HashMap<>();
    private List<GameSeat> boxes = List.of();
    private Phase phase = Phase.WAITING;
    private Shoe shoe = new Shoe(Deal.DECKS, "");
    private @Nullable Deal deal;
    private @Nullable BlackjackLuck luck;

    private BlackjackTable(String id, TableOptions options, Floor floor) {
        super(GAME, id, options, floor);
    }

    @Override
    protected void play(String roundSeed) {
        shoe = new Shoe(Deal.DECKS, roundSeed);
        ask(Phase.BETTING, dealtIn());
    }

    @Override
    protected void take(GameSeat seat, JsonNode payload) {
        if (!asked.contains(seat)) {
            throw notAsked();
        }
        String action = Offers.chosen(payload, offers(seat));
        if (action.equals("place_bet")) {
            Offers.allowOnly(payload, "amount");
            stake(seat, action, Chips.read(payload, "amount", GAME.stakes().minStake(), maxBet(seat), Chips.ONE));
        } else {
            Offers.allowOnly(payload);
            if (action.equals("insurance")) {
                insured.put(seat, insuranceCost(seat));
                stake(seat, action, insuranceCost(seat));
            } else if (phase != Phase.BETTING) {
                held.put(seat, HandMove.valueOf(action.toUpperCase(Locale.ROOT)));
            }
        }
        stopWaitingFor(seat);
    }

    @Override
    protected ObjectNode view(GameSeat seat) {
        ObjectNode view = Wire.object().put("handId", handId()).put("chips", Chips.amount(seat.chips()));
        if (boxes.contains(seat)) {
            Hand hand = deal().hand(boxes.indexOf(seat));
            view.put("handValue", hand.value())
                    .put("soft", hand.soft())
                    .put("bet", Chips.amount(hand.bet()))
                    .set("playerHand", Card.toJson(hand.cards()))
                    .set("dealerUpCard", deal().upCard().toJson());
        }
        ObjectNode state = view.putObject("gameState").put("phase", Wire.name(phase));
        state.putObject("shoe").put("cardsRemaining", playing() ? shoe.remaining() : Deal.DECKS * Card.DECK.size());
        state.set(
                "players",
                Wire.array(seats(), each -> each.toJson().set("hands", Wire.array(handsOf(each), Hand::toJson))));
        return view;
    }

    @Override
    protected void abandoned(GameSeat seat) {
        if (asked.contains(seat)) {
            stopWaitingFor(seat);
        }
    }

    private List<ObjectNode> offers(GameSeat seat) {
        if (phase == Phase.BETTING) {
            ObjectNode bet = Offers.bet(GAME.stakes().minStake(), maxBet(seat));
            return options().sitOut() ? List.of(bet, Offers.of("stand")) : List.of(bet);
        }
        int box = boxes.indexOf(seat);
        List<ObjectNode> offers = new ArrayList<>();
        for (HandMove move : deal().moves(box, seat.chips())) {
            ObjectNode offer = Offers.of(Wire.name(move));
            offers.add(
                    move.costs()
                            ? offer.put("cost", Chips.amount(deal().hand(box).bet()))
                            : offer);
        }
        if (phase == Phase.INSURANCE) {
            offers.add(Offers.of("insurance").put("cost", Chips.amount(insuranceCost(seat))));
        }
        return offers;
    }

    private void ask(Phase next, List<GameSeat> seats) {
        phase = next;
        asked.addAll(seats);
        int seconds = next == Phase.BETTING ? STAKE_SECONDS : TURN_SECONDS;
        seats.forEach(seat -> seat.ask("game_action_request", seconds, view(seat), offers(seat)));
        after(seconds * 1000L, this::timeOut);
    }

    private void timeOut() {
        // To place no bet is a choice, and no error.
        if (phase != Phase.BETTING) {
            for (GameSeat seat : asked) {
                seat.timedOut("stand");
                held.put(seat, HandMove.STAND);
            }
        }
        asked.clear();
        proceed();
    }

    private void stopWaitingFor(GameSeat seat) {
        asked.remove(seat);
        if (asked.isEmpty()) {
            proceed();
        }
    }

    private void proceed() {
        if (phase == Phase.BETTING) {
            dealCards();
        } else if (phase == Phase.INSURANCE) {
            peek();
        } else {
            playBoxes();
        }
    }

    private void dealCards() {
        boxes = dealtIn().stream().filter(seat -> seat.staked() > 0).toList();
        if (boxes.isEmpty()) {
            settle();
            return;
        }
        deal = new Deal(shoe::draw, boxes.stream().map(GameSeat::staked).toList());
        luck = countsLuck() ? new BlackjackLuck(deal, boxes) : null;
        List<GameSeat> mayInsure = boxes.stream()
                .filter(seat -> deal().upCard().rank() == Card.ACE && seat.chips() >= insuranceCost(seat))
                .toList();
        phase = mayInsure.isEmpty() ? Phase.PLAYING : Phase.INSURANCE;
        showState();
        if (mayInsure.isEmpty()) {
            peek();
        } else {
            ask(Phase.INSURANCE, mayInsure);
        }
    }

    private void peek() {
        if (luck != null) {
            luck.peek(insured);
        }
        playBoxes();
    }

    private void playBoxes() {
        for (int box = deal().turn(); box >= 0; box = deal().turn()) {
            GameSeat seat = boxes.get(box);
            HandMove move = seat.hasLeft() ? HandMove.STAND : held.remove(seat);
            if (move == null) {
                ask(Phase.PLAYING, List.of(seat));
                return;
            }
            stake(seat, Wire.name(move), move.costs() ? deal().hand(box).bet() : 0);
            for (Hand hand : deal().play(box, move)) {
                if (luck != null) {
                    luck.drew(box, hand, move);
                }
            }
            if (move != HandMove.STAND) {
                showState();
            }
        }
        phase = Phase.DEALER;
        pause(DEALER_MILLIS, () -> {
            deal().playDealer();
            if (luck != null) {
                luck.dealerPlayed();
            }
            settle();
        });
    }

    private void stake(GameSeat seat, String action, long amount) {
        seat.stake(amount);
        announce(seat, Wire.object().put("action", action).put("amount", Chips.amount(amount)));
    }

    private void settle() {
        ObjectNode result = Wire.object();
        if (deal != null) {
            result.set("dealer", deal.dealer().toJson());
        }
        ArrayNode listed = result.putArray("hands");
        List<Payout> payouts = dealtIn().stream().map(seat -> pay(seat, listed)).toList();
        held.clear();
        insured.clear();
        boxes = List.of();
        deal = null;
        luck = null;
        phase = Phase.WAITING;
        finish(payouts, result);
    }

    private Payout pay(GameSeat seat, ArrayNode listed) {
        long won = deal != null && deal.dealer().natural() ? 3 * insured.getOrDefault(seat, 0L) : 0;
        long pushed = 0;
        for (Hand hand : handsOf(seat)) {
            HandResult outcome = HandResult.of(hand, deal().dealer());
            if (outcome == HandResult.PUSH) {
                pushed += outcome.returns(hand.bet());
            } else {
                won += outcome.returns(hand.bet());
            }
            listed.add(hand.toJson()
                    .put("playerId", seat.player().id())
                    .put("bet", Chips.amount(hand.bet()))
                    .put("outcome", Wire.name(outcome)));
        }
        return new Payout(seat, won, 0, pushed);
    }

    private List<Hand> handsOf(GameSeat seat) {
        return boxes.contains(seat) ? deal().hands(boxes.indexOf(seat)) : List.of();
    }

    private long insuranceCost(GameSeat seat) {
        return handsOf(seat).get(0).bet() / 2;
    }

    /** Bets are whole chips, so that 3:2 and half a bet are exact. */
    private static long maxBet(GameSeat seat) {
        return Math.min(MAX_BET, seat.chips() - seat.chips() % Chips.ONE);
    }

    private Deal deal() {
        return Objects.requireNonNull(deal);
    }
}
