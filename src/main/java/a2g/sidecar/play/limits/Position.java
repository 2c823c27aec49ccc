package a2g.sidecar.play.limits;

import a2g.sidecar.protocol.wire.money.Outcome;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Our money at one table, from a join until the seat is left and its rounds are booked. {@link Exposure} has the rules. */
final class Position {
    boolean seated;
    boolean leaving;

    /** Null if the join gave none. The chips are then unknown. */
    @Nullable
    BigDecimal buyIn;

    /** Below 0 where an estimate was too high. */
    private BigDecimal chips = BigDecimal.ZERO;

    /** What we take the server to have added when the seat ran out, while a correction may show that it had not. */
    private BigDecimal assumedTopUps = BigDecimal.ZERO;

    /** The stakes of rounds that were estimated from a whole seat. The seat may still hold them. */
    private BigDecimal guessed = BigDecimal.ZERO;

    /** The table's running loss that the chips already reflect. Null until the books give one. */
    @Nullable
    BigDecimal counted;

    /** Whether its last result of any consequence stated our net. Null before there is one. */
    @Nullable
    Boolean statesNet;

    /** The chips of seats that we have left here. */
    @Nullable
    Hold hold;

    /** What we had staked in this round when we left it, and until when a new seat is taken to be in the same round. */
    BigDecimal carried = BigDecimal.ZERO;

    long carriedUntil = Time.LONG_AGO;

    /** Chips that go on counting after their seat is gone. */
    static final class Hold {
        BigDecimal chips = BigDecimal.ZERO;
        long since;
        long until = Time.LONG_AGO;
        long untilServerMillis;

        /** We saw every round of the seat begin, so the books can tell when all are booked. */
        boolean sawEveryRound = true;

        /** A round was under way when we left, and its result has not come. */
        boolean inRound;

        /** A result stated the net of each of its rounds, so a later seat's transaction cannot pass for one of theirs. */
        boolean allStated = true;

        /** A later seat's transactions cannot be told from these, so it lasts as long as that seat. */
        boolean merged;
    }

    BigDecimal chips() {
        return seated && buyIn != null ? chips.max(BigDecimal.ZERO) : BigDecimal.ZERO;
    }

    BigDecimal heldChips() {
        return hold == null ? BigDecimal.ZERO : hold.chips.max(BigDecimal.ZERO);
    }

    /** The most that the seat may hold, if each guess turns out to have cost nothing. */
    @Nullable
    BigDecimal mostChips() {
        return buyIn == null ? null : chips.max(chips.subtract(assumedTopUps).add(guessed));
    }

    boolean hasGuesses() {
        return guessed.signum() > 0;
    }

    boolean awaitsBooks() {
        return hold != null || hasGuesses() || assumedTopUps.signum() > 0;
    }

    boolean hasRunOut() {
        return seated && buyIn != null && chips.signum() <= 0;
    }

    void buyIn(@Nullable BigDecimal amount, long now) {
        // The join whose reply was lost may be the one that counts.
        BigDecimal earlier = seated ? buyIn : amount;
        buyIn = earlier == null || amount == null ? null : earlier.max(amount);
        chips = Objects.requireNonNullElse(buyIn, BigDecimal.ZERO);
        carried = seated || now < carriedUntil ? carried : BigDecimal.ZERO;
        seated = true;
    }

    void topUp() {
        if (hasRunOut() && buyIn != null) {
            assumedTopUps = assumedTopUps.add(buyIn.subtract(chips));
            chips = buyIn;
        }
    }

    void roundEnded(Outcome outcome, BigDecimal guess) {
        if (outcome.net().signum() != 0) {
            topUp();
        }
        chips = chips.add(outcome.net());
        guessed = guessed.add(guess);
        counted = counted == null ? null : counted.subtract(outcome.net());
        if (hold != null && !outcome.exact()) {
            hold.merged = true;
        }
    }

    /** The books give the table another loss than its results did. Where two seats may be meant, this one keeps the most. */
    void correct(BigDecimal gain) {
        BigDecimal ours = gain;
        if (hold != null) {
            BigDecimal theirs = seated && hold.merged
                    ? gain.min(BigDecimal.ZERO).max(heldChips().negate())
                    : gain;
            hold.chips = hold.chips.add(theirs);
            ours = gain.subtract(theirs);
        }
        chips = chips.add(ours);
        while (ours.signum() > 0 && buyIn != null && assumedTopUps.min(buyIn).signum() > 0) {
            BigDecimal last = assumedTopUps.min(buyIn);
            if (chips.compareTo(last) <= 0) {
                break;
            }
            chips = chips.subtract(last);
            assumedTopUps = assumedTopUps.subtract(last);
        }
    }

    /** {@code stillEstimated} are the stakes of rounds that are not confirmed yet. */
    void confirm(BigDecimal stillEstimated) {
        guessed = guessed.min(stillEstimated);
        assumedTopUps = stillEstimated.signum() == 0 ? BigDecimal.ZERO : assumedTopUps;
    }

    /** Moves the chips to a hold. */
    Hold hold() {
        Hold held = hold == null ? new Hold() : hold;
        held.chips = held.chips.add(buyIn == null ? BigDecimal.ZERO : chips);
        held.merged = false;
        hold = held;
        vacate();
        return held;
    }

    void vacate() {
        seated = false;
        leaving = false;
        statesNet = null;
        chips = BigDecimal.ZERO;
        assumedTopUps = BigDecimal.ZERO;
        guessed = BigDecimal.ZERO;
    }

    /** A field at its usual value is left out. */
    ObjectNode save(Time time) {
        ObjectNode saved = Json.object().put("counted", counted);
        if (seated) {
            saved.put("buyIn", buyIn).put("chips", chips).put("statesNet", statesNet);
        }
        if (assumedTopUps.signum() != 0 || hasGuesses()) {
            saved.put("topUps", assumedTopUps).put("guessed", guessed);
        }
        if (carried.signum() != 0) {
            saved.put("carried", carried).put("carriedUntil", time.toWallMillis(Math.max(carriedUntil, time.now())));
        }
        if (hold != null) {
            saved.putObject("hold")
                    .put("chips", hold.chips)
                    .put("nanosLeft", Math.max(0, hold.until - time.now()))
                    .put("until", hold.untilServerMillis)
                    .put("merged", hold.merged);
        }
        return saved.removeNulls();
    }

    static Position restore(JsonNode saved, Time time) {
        Position position = new Position();
        position.seated = saved.has("chips");
        position.buyIn = Json.decimal(saved.get("buyIn"));
        position.chips = saved.path("chips").asDecimal(BigDecimal.ZERO);
        position.assumedTopUps = saved.path("topUps").asDecimal(BigDecimal.ZERO);
        position.guessed = saved.path("guessed").asDecimal(BigDecimal.ZERO);
        position.counted = Json.decimal(saved.get("counted"));
        position.statesNet = saved.has("statesNet") ? saved.path("statesNet").booleanValue() : null;
        position.carried = saved.path("carried").asDecimal(BigDecimal.ZERO);
        position.carriedUntil = time.now()
                + Time.span(time.wallMillis(), saved.path("carriedUntil").asLong(0));
        if (saved.has("hold")) {
            JsonNode held = saved.path("hold");
            Hold hold = new Hold();
            hold.chips = held.required("chips").decimalValue();
            hold.until = time.now() + held.required("nanosLeft").longValue();
            hold.untilServerMillis = held.required("until").longValue();
            hold.merged = held.required("merged").booleanValue();
            hold.sawEveryRound = false;
            position.hold = hold;
        }
        return position;
    }
}
