package a2g.sidecar.games.holdem;

import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * The no-limit betting of one hand. Player 0 sits after the button, and the last player has it. Heads-up the button
 * posts the small blind, which makes it first to act before the flop and last after it.
 */
final class Betting {
    private static final long NOT_ACTED = -1;

    private final int players;
    private final long bigBlind;
    private final long[] stacks;
    private final long[] bets;
    private final long[] contributed;
    private final boolean[] folded;

    /** The bet that stood when each player last acted on this street. */
    private final long[] actedAt;

    private final int[] raisesBy;

    private long pot;
    private int raises;
    private int live;
    private long antes;
    private long currentBet;
    private long fullRaise;
    private int turn;

    Betting(long[] startingStacks, long smallBlind, long bigBlind) {
        this(startingStacks, new long[startingStacks.length], smallBlind, bigBlind);
    }

    Betting(long[] startingStacks, long[] anteOf, long smallBlind, long bigBlind) {
        this.bigBlind = bigBlind;
        players = startingStacks.length;
        stacks = startingStacks.clone();
        bets = new long[players];
        contributed = new long[players];
        folded = new boolean[players];
        actedAt = new long[players];
        raisesBy = new int[players];
        live = players;
        Arrays.fill(actedAt, NOT_ACTED);
        for (int player = 0; player < players; player++) {
            long ante = Math.min(anteOf[player], stacks[player]);
            stacks[player] -= ante;
            antes += ante;
            pot += ante;
        }
        int big = players == 2 ? 0 : 1;
        put(1 - big, smallBlind);
        put(big, bigBlind);
        currentBet = bigBlind;
        fullRaise = bigBlind;
        passTurnFrom(big);
    }

    int players() {
        return players;
    }

    /** The player to act, or -1 when this street's betting is over. */
    int turn() {
        return turn;
    }

    long stack(int player) {
        return stacks[player];
    }

    /** What the player has put in on this street. */
    long bet(int player) {
        return bets[player];
    }

    /** What the player has put in over the hand, less any ante. */
    long contributed(int player) {
        return contributed[player];
    }

    boolean folded(int player) {
        return folded[player];
    }

    long antes() {
        return antes;
    }

    long pot() {
        return pot;
    }

    boolean hasRaised(int player) {
        return raisesBy[player] > 0;
    }

    /** How many bets and raises in this hand were not by the player to act. */
    int rivalRaises() {
        return raises - raisesBy[turn];
    }

    long currentBet() {
        return currentBet;
    }

    boolean contested() {
        return live > 1;
    }

    long toCall() {
        return Math.min(currentBet - bets[turn], stacks[turn]);
    }

    /** A player who has acted may raise again only after a full raise, which several short all-ins can add up to. */
    boolean mayRaise() {
        boolean open = actedAt[turn] == NOT_ACTED || currentBet - actedAt[turn] >= fullRaise;
        return open && allInTo() > currentBet && anyRival(turn, rival -> bets[rival] + stacks[rival] > currentBet);
    }

    long minRaiseTo() {
        return currentBet + fullRaise;
    }

    long allInTo() {
        return bets[turn] + stacks[turn];
    }

    void fold() {
        folded[turn] = true;
        live--;
        passTurnFrom(turn);
    }

    void checkOrCall() {
        put(turn, toCall());
        actedAt[turn] = currentBet;
        passTurnFrom(turn);
    }

    void raiseTo(long total) {
        if (!mayRaise() || total > allInTo() || total < Math.min(minRaiseTo(), allInTo())) {
            throw new IllegalArgumentException("Player " + turn + " may not raise to " + total);
        }
        fullRaise = Math.max(fullRaise, total - currentBet);
        currentBet = total;
        raises++;
        raisesBy[turn]++;
        checkOrCall();
    }

    void nextStreet() {
        Arrays.fill(bets, 0);
        Arrays.fill(actedAt, NOT_ACTED);
        currentBet = 0;
        fullRaise = bigBlind;
        passTurnFrom(players - 1);
    }

    private void put(int player, long wanted) {
        long amount = Math.min(wanted, stacks[player]);
        stacks[player] -= amount;
        bets[player] += amount;
        contributed[player] += amount;
        pot += amount;
    }

    private void passTurnFrom(int last) {
        turn = -1;
        for (int step = 1; step <= players && turn < 0; step++) {
            if (mustAct((last + step) % players)) {
                turn = (last + step) % players;
            }
        }
    }

    private boolean mustAct(int player) {
        return !folded[player]
                && stacks[player] > 0
                && actedAt[player] < currentBet
                && anyRival(player, rival -> stacks[rival] > 0 || bets[rival] > bets[player]);
    }

    private boolean anyRival(int player, IntPredicate test) {
        for (int other = 0; other < players; other++) {
            if (other != player && !folded[other] && test.test(other)) {
                return true;
            }
        }
        return false;
    }
}
