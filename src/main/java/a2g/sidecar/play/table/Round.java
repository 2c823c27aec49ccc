package a2g.sidecar.play.table;

import a2g.sidecar.play.limits.Stake;
import java.math.BigDecimal;

/** All that happens at a table up to and including a result. */
public final class Round {
    final Stake stake;

    /** It has had a request, usable or not. */
    boolean underWay;

    /** An action of ours has left. */
    boolean acted;

    /** The table has shown play since the last result, so a forced bet may have been taken. */
    boolean hasBegun;

    Round(Stake stake) {
        this.stake = stake;
    }

    public String id() {
        return stake.roundId();
    }

    public BigDecimal staked() {
        return stake.amount();
    }

    public boolean acted() {
        return acted;
    }

    public boolean hasBegun() {
        return hasBegun;
    }
}
