package a2g.sidecar.table;

import java.math.BigDecimal;

/** All that happens at a table up to and including a result. */
public final class Round {
    private final String id;

    /** The prices of our actions in it. */
    BigDecimal staked = BigDecimal.ZERO;

    /** It has had a request, usable or not. */
    boolean underWay;

    boolean hadDecision;

    /** How many of its standing actions were priced at all that the seat may hold. */
    int wholeSeatActions;

    /** Its net is counted, so its stake is no longer in play. */
    boolean settled;

    Round(String id) {
        this.id = id;
    }

    public String id() {
        return id;
    }

    public BigDecimal staked() {
        return staked;
    }

    public boolean hadDecision() {
        return hadDecision;
    }
}
