package a2g.sidecar.games;

import tools.jackson.databind.node.ObjectNode;

/** A house player. It plays with the house's chips. */
public final class Bot implements Player {
    private final String id;
    private final Purse bank;
    private final long usualStack;
    private final long minStake;
    private long stack;
    private String style = "";

    Bot(int number, Purse bank, Game.Stakes stakes) {
        id = "house-bot-" + number;
        this.bank = bank;
        usualStack = stakes.usualBuyIn();
        minStake = stakes.minStake();
    }

    /** One of its game's styles. */
    public String style() {
        return style;
    }

    /** Takes a seat for one round, with what it had after the last, unless that is very little or very much. */
    GameSeat sit(int position, String nextStyle, boolean reset) {
        if (reset || stack < Math.max(minStake, usualStack / 5) || stack > usualStack * 3) {
            stack = usualStack;
        }
        style = nextStyle;
        return new GameSeat(this, position, stack);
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
