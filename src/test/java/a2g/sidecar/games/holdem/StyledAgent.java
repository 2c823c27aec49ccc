package a2g.sidecar.games.holdem;

import a2g.sidecar.games.GameTable;
import a2g.sidecar.games.Trial;
import a2g.sidecar.games.cards.Cards;
import a2g.sidecar.games.cards.Draws;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Wire;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Plays an agent's seat in a bot's style, since only agents are given their luck. */
final class StyledAgent implements Trial.Strategy {
    private final BotStyle style;
    private final Draws dice = new Draws("agent");

    StyledAgent(BotStyle style) {
        this.style = style;
    }

    @Override
    public ObjectNode answer(GameTable table, JsonNode request) {
        Betting betting = ((HoldemTable) table).betting();
        long total = style.choose(
                betting, Cards.of(request.path("holeCards")), Cards.of(request.path("communityCards")), dice);
        if (total <= betting.currentBet()) {
            return Wire.object().put("action", total < 0 ? "fold" : betting.toCall() == 0 ? "check" : "call");
        }
        return total == betting.allInTo()
                ? Wire.object().put("action", "all_in")
                : Wire.object().put("action", "raise").put("amount", Chips.amount(total));
    }
}
