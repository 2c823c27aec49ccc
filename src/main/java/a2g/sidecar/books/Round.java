package a2g.sidecar.books;

import a2g.sidecar.json.Json;
import a2g.sidecar.time.Timestamps;
import a2g.sidecar.wire.Outcome;
import a2g.sidecar.wire.RestReplies.Transaction;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One row of the books: a round, or a transaction that fits none. It keeps what the history said apart from what the
 * server's transactions said, and its figures follow from the two.
 */
final class Round {
    enum State {
        OPEN,
        ENDED,
        ABANDONED,
        /** Not a round: a transaction that fits none. */
        UNMATCHED;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What an ended round without a transaction is waiting for. The ordinals are stored. */
    enum Wait {
        NOTHING,
        /** Its net is an estimate, until a transaction or their lack corrects it. */
        ESTIMATE,
        /** Its result gave its net, and the server has not booked that yet. */
        RESULT,
        /** We only watched. It is deleted unless a transaction shows that we paid. */
        WATCHED,
        /** The transactions show less of a loss than we saw. The limits still count ours, as more may come late. */
        LATE
    }

    /** What the totals hold of a row. {@code loss} is what the limits count. */
    record Figures(BigDecimal net, BigDecimal staked, BigDecimal rake, BigDecimal loss) {
        static final Figures NONE = new Figures(BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO);

        Figures plus(Figures other) {
            return new Figures(
                    net.add(other.net), staked.add(other.staked), rake.add(other.rake), loss.add(other.loss));
        }

        Figures negate() {
            return new Figures(net.negate(), staked.negate(), rake.negate(), loss.negate());
        }
    }

    String id;
    final String tableId;
    String gameType;

    @Nullable
    String agent;

    State state = State.OPEN;
    Wait wait = Wait.NOTHING;
    final long startedAt;
    long endedAt;

    /** When it ended by the server's clock, which its transactions go by. */
    long serverEnd;

    boolean hadDecision;
    BigDecimal staked = BigDecimal.ZERO;
    Outcome own = new Outcome(BigDecimal.ZERO, BigDecimal.ZERO, false);

    /** The server's wins less its losses, and its rake. Null until it has booked one. */
    @Nullable
    BigDecimal bookedGain;

    @Nullable
    BigDecimal bookedRake;

    /** The transactions have been read past its end, and there was none for it. */
    boolean bookedNothing;

    Steps steps = new Steps();

    /** Its key in the file, or 0 before it is saved. */
    long row;

    /** What the totals hold of it now, or null while it is not among the booked rounds. */
    @Nullable
    Figures counted;

    Round(String id, String tableId, String gameType, long startedAt) {
        this.id = id;
        this.tableId = tableId;
        this.gameType = gameType;
        this.startedAt = startedAt;
    }

    void end(State how, Outcome outcome, long at, long serverAt) {
        state = how;
        own = outcome;
        endedAt = at;
        serverEnd = serverAt;
        if (hasTransaction()) {
            // The server books stakes as they are made, and the last ones may not have been read yet.
            wait = net().compareTo(outcome.net()) > 0 ? Wait.LATE : Wait.NOTHING;
        } else if (outcome.exact() && outcome.net().signum() == 0 && hadDecision) {
            wait = Wait.NOTHING;
        } else {
            wait = !isBooked() ? Wait.WATCHED : outcome.exact() ? Wait.RESULT : Wait.ESTIMATE;
        }
    }

    void add(Transaction transaction) {
        if (transaction.isRake()) {
            bookedRake = orZero(bookedRake).add(transaction.loss());
        } else {
            bookedGain = orZero(bookedGain).subtract(transaction.loss());
        }
        wait = Wait.NOTHING;
    }

    /** It has none of this kind yet. */
    boolean lacks(Transaction transaction) {
        return (transaction.isRake() ? bookedRake : bookedGain) == null;
    }

    /** The transaction is just what our own figures led us to expect. */
    boolean expects(Transaction transaction) {
        BigDecimal expected =
                transaction.isRake() ? own.rake() : own.net().add(own.rake()).negate();
        return lacks(transaction) && expected.compareTo(transaction.loss()) == 0;
    }

    BigDecimal net() {
        return isTheServers() ? orZero(bookedGain).subtract(orZero(bookedRake)) : own.net();
    }

    BigDecimal rake() {
        return isTheServers() ? orZero(bookedRake) : own.rake();
    }

    String netSource() {
        if (own.exact() && net().compareTo(own.net()) == 0) {
            return "result";
        }
        return isTheServers() ? "transactions" : "estimate";
    }

    /** It has ended, and we did more than watch. */
    boolean isBooked() {
        return state != State.OPEN && (hadDecision || net().signum() != 0 || rake().signum() != 0 || wait == Wait.LATE);
    }

    @Nullable
    Figures figures() {
        BigDecimal loss = wait == Wait.LATE ? own.net().negate() : net().negate();
        return isBooked() ? new Figures(net(), staked, rake(), loss) : null;
    }

    ObjectNode view() {
        boolean open = state == State.OPEN;
        return Json.object()
                .put("roundId", id)
                .put("tableId", tableId)
                .put("gameType", gameType)
                .put("agent", agent)
                .put("state", state.label())
                .put("startedAt", Timestamps.format(startedAt))
                .put("endedAt", open ? null : Timestamps.format(endedAt))
                .put("staked", staked.stripTrailingZeros())
                .put("net", open ? null : net().stripTrailingZeros())
                .put("rake", open ? null : rake().stripTrailingZeros())
                .put("netSource", open ? null : netSource());
    }

    private boolean hasTransaction() {
        return bookedGain != null || bookedRake != null;
    }

    private boolean isTheServers() {
        return hasTransaction() || bookedNothing;
    }

    private static BigDecimal orZero(@Nullable BigDecimal amount) {
        return amount == null ? BigDecimal.ZERO : amount;
    }
}
