package a2g.sidecar.games.holdem;

import a2g.sidecar.games.Player;
import a2g.sidecar.games.Purse;
import a2g.sidecar.games.wire.Chips;
import tools.jackson.databind.node.ObjectNode;

/** A house player. It plays with the house's chips. */
final class Bot implements Player {
    private static final long USUAL_STACK = 200 * Chips.ONE;

    private final String id;
    private final Purse bank;
    private long stack = USUAL_STACK;
    private BotStyle style = BotStyle.STANDARD;

    Bot(int number, Purse bank) {
        id = "house-bot-" + number;
        this.bank = bank;
    }

    /** What it brings to the next hand: what it had after the last, unless that is very little or very much. */
    long nextStack(boolean reset) {
        if (reset || stack < USUAL_STACK / 5 || stack > USUAL_STACK * 3) {
            stack = USUAL_STACK;
        }
        return stack;
    }

    BotStyle style() {
        return style;
    }

    void playAs(BotStyle next) {
        style = next;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Purse purse() {
        return bank;
    }

    @Override
    public boolean present() {
        return true;
    }

    @Override
    public boolean watches() {
        return false;
    }

    @Override
    public String tell(String type, ObjectNode fields) {
        return "";
    }

    @Override
    public void settled(long gain, long rake) {
        stack += gain - rake;
    }
}
