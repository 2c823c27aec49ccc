package a2g.sidecar.limits;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** What a seat may hold, by which an action that states no price is priced. */
public final class Chips {

    private final @Nullable BigDecimal buyIn;

    /** The seat's gain since it bought in, or since it was last out of chips and so must have been topped up. */
    private BigDecimal net = BigDecimal.ZERO;

    public Chips(@Nullable BigDecimal buyIn) {
        this.buyIn = buyIn;
    }

    public @Nullable BigDecimal buyIn() {
        return buyIn;
    }

    public BigDecimal net() {
        return net;
    }

    public void add(BigDecimal roundNet) {
        net = net.add(roundNet);
        if (buyIn != null && buyIn.add(net).signum() <= 0) {
            net = BigDecimal.ZERO;
        }
    }

    /** It starts a round with at least its buy-in, since a server may top it up. Null if that is not known. */
    public @Nullable BigDecimal left(BigDecimal staked) {
        return buyIn == null
                ? null
                : buyIn.add(net.max(BigDecimal.ZERO)).subtract(staked).max(BigDecimal.ZERO);
    }
}
