package a2g.sidecar.record.books.ledger;

import a2g.sidecar.protocol.wire.money.Outcome;
import a2g.sidecar.protocol.wire.money.Transaction;
import a2g.sidecar.record.books.file.Steps;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Timestamps;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One row of the books: a round, or a transaction that fits none. It keeps what the history said apart from what the
 * server's transactions said, and its figures follow from the two. The reports and the loss limits count the same net.
 */
final class BookedRound {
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

    /** What a row is waiting for. The ordinals are stored. */
    enum Wait {
        NOTHING,
        /** Its net is an estimate, until a transaction or their lack corrects it. */
        ESTIMATE,
        /** Its result gave its net, and the server has not booked that yet. */
        RESULT,
        /** We did not play it. It is deleted unless a transaction shows that we paid. */
        WATCHED,
        /** Its transactions are from long before its end, so more may come. The larger loss counts. */
        PARTLY_BOOKED;

        @SuppressWarnings("EnumOrdinal")
        int stored() {
            return ordinal();
        }
    }

    /** A server books a round within this time of its end, unless it is slow. */
    static final long TIME_TO_BOOK = Duration.ofSeconds(5).toMillis();

    static final long SLOW_TIME_TO_BOOK = Duration.ofMinutes(1).toMillis();

    /** The ids of rows that are a transaction which fits no round begin with one of these. */
    static final String UNMATCHED = "t-";

    static final String CHARGE = "c-";

    /** What the totals hold of a row. */
    record Figures(BigDecimal net, BigDecimal staked, BigDecimal rake) {
        static final Figures NONE = new Figures(BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO);

        Figures plus(Figures other) {
            return new Figures(net.add(other.net), staked.add(other.staked), rake.add(other.rake));
        }

        Figures negate() {
            return new Figures(net.negate(), staked.negate(), rake.negate());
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

    /** An action of ours left, be it only the default. */
    boolean acted;

    BigDecimal staked = BigDecimal.ZERO;
    Outcome own = new Outcome(BigDecimal.ZERO, BigDecimal.ZERO, false);

    /** The server's wins less its losses, and its rake. Null until it has booked one. */
    @Nullable
    BigDecimal bookedGain;

    @Nullable
    BigDecimal bookedRake;

    /** Its own figures have given way: its net is what the server has booked, if anything. */
    boolean settled;

    Steps steps = new Steps();

    /** Its key in the file, or 0 before it is saved. */
    long row;

    /** What the totals hold of it now, or null while it is not among the booked rounds. */
    @Nullable
    Figures counted;

    BookedRound(String id, String tableId, String gameType, long startedAt) {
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
        rewait(bookedGain != null);
    }

    /** {@code at} is the transaction's time, and {@code loss} what it cost. */
    void add(boolean isRake, BigDecimal loss, long at) {
        boolean partly = isRake
                ? wait == Wait.PARTLY_BOOKED
                : at < serverEnd - TIME_TO_BOOK && (bookedGain == null || wait == Wait.PARTLY_BOOKED);
        correct(isRake, loss);
        rewait(partly);
    }

    /** One of its transactions has cost this much more than was thought. */
    void correct(boolean isRake, BigDecimal loss) {
        if (isRake) {
            bookedRake = orZero(bookedRake).add(loss);
        } else {
            bookedGain = orZero(bookedGain).subtract(loss);
        }
    }

    /** One of its transactions has turned out to be another round's. */
    void remove(boolean isRake, BigDecimal loss) {
        correct(isRake, loss.negate());
        bookedRake = isRake && orZero(bookedRake).signum() == 0 ? null : bookedRake;
        bookedGain = !isRake && orZero(bookedGain).signum() == 0 ? null : bookedGain;
        rewait(wait == Wait.PARTLY_BOOKED && bookedGain != null);
    }

    void settle() {
        settled = true;
        awaitNothing();
    }

    /** It has none of this kind yet, or only a part. */
    boolean lacks(Transaction transaction) {
        return transaction.type() == Transaction.Type.RAKE
                ? bookedRake == null
                : bookedGain == null || wait == Wait.PARTLY_BOOKED;
    }

    /**
     * Its result stated just what this win or rake says by its type. The balance then says nothing, since buy-ins at a server
     * that keeps chips out of it can make any change look exact.
     */
    boolean confirms(Transaction transaction) {
        return own.exact()
                && switch (transaction.type()) {
                    case WIN -> isOwnGain(transaction.amount());
                    case RAKE ->
                        own.rake().compareTo(transaction.amount()) == 0
                                && own.net().add(own.rake()).compareTo(orZero(bookedGain)) == 0
                                && bookedGain != null;
                    default -> false;
                };
    }

    /** The server has booked just the net that the result stated. */
    boolean isFullyBooked() {
        return own.exact() && bookedGain != null && isOwnGain(bookedGain);
    }

    /**
     * The transaction is just what our own figures led us to expect. An estimate may match by chance, so it is believed only
     * where a server could have booked it.
     */
    boolean expects(Transaction transaction, long at) {
        BigDecimal gain = transaction.loss().negate();
        boolean fits = transaction.type() == Transaction.Type.RAKE
                ? own.rake().compareTo(transaction.amount()) == 0
                : isOwnGain(gain) || (wait == Wait.PARTLY_BOOKED && isOwnGain(gain.add(orZero(bookedGain))));
        long late = at - serverEnd;
        boolean isOpenTo =
                lacks(transaction) || (own.exact() && transaction.type() != Transaction.Type.RAKE && !isFullyBooked());
        return fits
                && isOpenTo
                && (own.exact()
                        || (late >= -TIME_TO_BOOK
                                && (late <= SLOW_TIME_TO_BOOK + TIME_TO_BOOK || state == State.ABANDONED)));
    }

    BigDecimal net() {
        BigDecimal booked = orZero(bookedGain).subtract(orZero(bookedRake));
        if (settled) {
            return booked;
        }
        if (bookedGain == null) {
            // A rake line alone displaces nothing, and our own net has the rake that the result showed.
            return own.net().subtract(orZero(bookedRake).subtract(own.rake()).max(BigDecimal.ZERO));
        }
        if (wait == Wait.PARTLY_BOOKED) {
            return booked.min(own.net());
        }
        boolean beforeRake = own.exact()
                && bookedRake == null
                && bookedGain.compareTo(own.net().add(own.rake())) == 0;
        return beforeRake ? own.net() : booked;
    }

    /** A rake line that moved no money was taken out of the win already. */
    BigDecimal rake() {
        if (bookedRake != null && bookedRake.signum() != 0) {
            return bookedRake;
        }
        return bookedRake == null && isTheServers() && net().compareTo(orZero(bookedGain)) == 0
                ? BigDecimal.ZERO
                : own.rake();
    }

    String netSource() {
        if (own.exact() && net().compareTo(own.net()) == 0) {
            return "result";
        }
        return isTheServers() && net().compareTo(orZero(bookedGain).subtract(orZero(bookedRake))) == 0
                ? "transactions"
                : "estimate";
    }

    /** It has ended, and we played it: an action of ours left, or something was won or lost. */
    boolean isBooked() {
        return state != State.OPEN && (acted || staked.signum() != 0 || net().signum() != 0 || rake().signum() != 0);
    }

    /** We were dealt in, so it may have cost us a forced bet even if we never acted. */
    boolean wasDealtIn() {
        return hadDecision || isBooked();
    }

    /** A position may hold another round's entry once the history has been deleted and begun again. */
    boolean hasStep(JsonNode entry) {
        return tableId.equals(Json.string(entry.get("tableId")))
                && id.equals(Objects.requireNonNullElse(Json.string(entry.get("roundId")), id));
    }

    @Nullable
    Figures figures() {
        return isBooked() ? new Figures(net(), staked, rake()) : null;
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

    private void rewait(boolean partly) {
        boolean awaitsRake = bookedRake == null && own.rake().signum() != 0;
        if (state == State.UNMATCHED) {
            settled = true;
            wait = isBooked() ? Wait.NOTHING : Wait.WATCHED;
        } else if (partly && !settled && !isFullyBooked()) {
            wait = Wait.PARTLY_BOOKED;
        } else if (!wasDealtIn() && bookedGain == null) {
            wait = Wait.WATCHED;
        } else if (settled
                || (!awaitsRake
                        && (bookedGain != null || (own.exact() && own.net().signum() == 0)))) {
            awaitNothing();
        } else {
            wait = own.exact() ? Wait.RESULT : Wait.ESTIMATE;
        }
    }

    private void awaitNothing() {
        wait = isBooked() || bookedGain != null ? Wait.NOTHING : Wait.WATCHED;
    }

    /** Whether this win would be its gain after the rake, or before. Null if that makes no difference, or it is neither. */
    @Nullable
    Boolean isAfterRake(Transaction transaction) {
        BigDecimal gain = transaction.loss().negate();
        boolean tells =
                transaction.type() != Transaction.Type.RAKE && own.rake().signum() != 0 && isOwnGain(gain);
        return tells ? own.net().compareTo(gain) == 0 : null;
    }

    /** A win may be listed before or after its rake. */
    private boolean isOwnGain(BigDecimal gain) {
        return own.net().add(own.rake()).compareTo(gain) == 0 || own.net().compareTo(gain) == 0;
    }

    private boolean isTheServers() {
        return bookedGain != null || settled;
    }

    private static BigDecimal orZero(@Nullable BigDecimal amount) {
        return amount == null ? BigDecimal.ZERO : amount;
    }
}
