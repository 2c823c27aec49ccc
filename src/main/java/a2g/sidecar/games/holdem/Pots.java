package a2g.sidecar.games.holdem;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Shares out a finished hand: the uncalled bet, the main pot, the side pots and the rake. */
final class Pots {
    private static final long RAKE_PERCENT = 3;

    /** One pot and the players who share it. */
    record Pot(long amount, List<Integer> winners) {}

    private final long[] refunds;
    private final long[] won;
    private final long[] rakes;
    private final List<Pot> pots = new ArrayList<>();

    /** A rake cap of 0 takes no rake. Odd cents go to, and are raked from, the earliest winners after the button. */
    Pots(Betting betting, IntUnaryOperator scoreOf, long rakeCap) {
        int players = betting.players();
        refunds = new long[players];
        won = new long[players];
        rakes = new long[players];
        long[] called =
                IntStream.range(0, players).mapToLong(betting::contributed).toArray();
        long secondMost = Arrays.stream(called).sorted().toArray()[players - 2];
        for (int player = 0; player < players; player++) {
            refunds[player] = Math.max(0, called[player] - secondMost);
            called[player] -= refunds[player];
        }
        List<Integer> live = IntStream.range(0, players)
                .filter(player -> !betting.folded(player))
                .boxed()
                .toList();
        long[] levels = live.stream()
                .mapToLong(player -> called[player])
                .distinct()
                .sorted()
                .toArray();
        long shared = 0;
        for (long level : levels) {
            // The last pot also takes whatever folded players put in above every live one.
            long ceiling = level == levels[levels.length - 1] ? Long.MAX_VALUE : level;
            long upToHere = betting.antes()
                    + Arrays.stream(called)
                            .map(amount -> Math.min(amount, ceiling))
                            .sum();
            award(
                    upToHere - shared,
                    live.stream().filter(player -> called[player] >= level).toList(),
                    scoreOf);
            shared = upToHere;
        }
        takeRake(Math.min(rakeCap, shared * RAKE_PERCENT / 100), shared);
    }

    List<Pot> pots() {
        return pots;
    }

    long refund(int player) {
        return refunds[player];
    }

    /** Before rake. */
    long won(int player) {
        return won[player];
    }

    long rake(int player) {
        return rakes[player];
    }

    /** What part of each pot its winners keep. */
    double shareAfterRake() {
        return 1 - (double) Arrays.stream(rakes).sum() / Arrays.stream(won).sum();
    }

    private void award(long amount, List<Integer> eligible, IntUnaryOperator scoreOf) {
        int best = eligible.stream().mapToInt(scoreOf::applyAsInt).max().orElseThrow();
        List<Integer> winners = eligible.stream()
                .filter(player -> scoreOf.applyAsInt(player) == best)
                .toList();
        for (int i = 0; i < winners.size(); i++) {
            won[winners.get(i)] += amount / winners.size() + (i < amount % winners.size() ? 1 : 0);
        }
        pots.add(new Pot(amount, winners));
    }

    private void takeRake(long rake, long total) {
        Arrays.setAll(rakes, player -> rake * won[player] / total);
        long odd = rake - Arrays.stream(rakes).sum();
        for (int player = 0; odd > 0; player++) {
            if (won[player] > 0) {
                rakes[player]++;
                odd--;
            }
        }
    }
}
