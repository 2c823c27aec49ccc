import a2g.sidecar.games.Floor;
import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameProvider;
import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.Offers;
import a2g.sidecar.games.Payout;
import a2g.sidecar.games.TableOptions;
import a2g.sidecar.games.TurnTable;
import a2g.sidecar.games.cards.Draws;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Wire;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Kuhn poker: three cards, two players, one bet. kuhn-poker.md has the rules. */
public final class KuhnPoker implements GameProvider {
    private static final long ANTE = Chips.ONE;
    private static final List<String> DECK = List.of("J", "Q", "K");
    private static final Game GAME = new Game(
            "kuhn-poker",
            "kuhn",
            Game.Against.PLAYERS,
            new Game.Seats(2, 2, 2),
            new Game.Stakes(2 * ANTE, 10 * ANTE, 20 * ANTE, 1000 * ANTE),
            new Game.Unit("ante", ANTE),
            List.of("equilibrium", "caller"),
            Table::new);

    @Override
    public Game game() {
        return GAME;
    }

    private static final class Table extends TurnTable {
        private final List<String> cards = new ArrayList<>();
        private final List<String> history = new ArrayList<>();

        Table(String id, TableOptions options, Floor floor) {
            super(GAME, id, options, floor);
        }

        @Override
        protected void play(String seed) {
            List<String> deck = new ArrayList<>(DECK);
            Draws draws = new Draws(seed);
            cards.clear();
            history.clear();
            for (GameSeat seat : dealtIn()) {
                seat.stake(ANTE);
                cards.add(deck.remove(draws.below(deck.size())));
            }
            askNext();
        }

        @Override
        protected ObjectNode view(GameSeat seat) {
            ObjectNode view = Wire.object().put("handId", handId()).put("chips", Chips.amount(seat.chips()));
            if (dealtIn().contains(seat)) {
                view.put("card", cardOf(seat));
                history.forEach(view.putArray("history")::add);
            }
            return view;
        }

        @Override
        protected JsonNode botAction(GameSeat seat, String style, List<ObjectNode> offers, Draws draws) {
            boolean facesBet = history.contains("bet");
            boolean oneInThree = draws.below(3) == 0;
            boolean equilibrium =
                    switch (cardOf(seat)) {
                        case "K" -> !history.isEmpty();
                        case "Q" -> facesBet && oneInThree;
                        default -> history.equals(List.of("pass")) && oneInThree;
                    };
            boolean bets = style.equals("caller") ? facesBet : equilibrium;
            return Wire.object().put("action", bets ? "bet" : "pass");
        }

        private void askNext() {
            GameSeat seat = dealtIn().get(history.size() % 2);
            List<ObjectNode> offers = List.of(Offers.of("pass"), Offers.of("bet").put("cost", Chips.amount(ANTE)));
            ask(seat, offers, "pass", action -> move(seat, action));
        }

        private void move(GameSeat seat, JsonNode action) {
            Offers.allowOnly(action);
            String name = Wire.text(action, "action");
            if (name.equals("bet")) {
                seat.stake(ANTE);
            }
            history.add(name);
            announce(seat, Wire.object().put("action", name));
            if (history.size() == 1 || history.equals(List.of("pass", "bet"))) {
                askNext();
            } else {
                settle();
            }
        }

        private void settle() {
            GameSeat first = dealtIn().get(0);
            GameSeat second = dealtIn().get(1);
            ObjectNode result = Wire.object();
            history.forEach(result.putArray("history")::add);
            boolean firstWins = first.staked() > second.staked();
            if (first.staked() == second.staked()) {
                firstWins = DECK.indexOf(cardOf(first)) > DECK.indexOf(cardOf(second));
                cards.forEach(result.putArray("cards")::add);
            }
            long pot = first.staked() + second.staked();
            finish(
                    List.of(new Payout(first, firstWins ? pot : 0, 0, 0), new Payout(second, firstWins ? 0 : pot, 0, 0)),
                    result);
        }

        private String cardOf(GameSeat seat) {
            return cards.get(dealtIn().indexOf(seat));
        }
    }
}
