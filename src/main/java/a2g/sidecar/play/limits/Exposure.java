package a2g.sidecar.play.limits;

import a2g.sidecar.play.limits.price.Price;
import a2g.sidecar.protocol.wire.money.Outcome;
import a2g.sidecar.record.books.report.BookedLosses;
import a2g.sidecar.support.time.Time;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that we have lost or could lose: the loss so far, the chips at each seat, and each stake in play.
 *
 * <ol>
 *   <li>A game can take only the chips at our seat, which are its buy-in plus its net since. The chips and the loss
 *       move by the same figures, so their sum stays right even while an estimate is wrong.
 *   <li>A join may add what {@link #roomToJoin} gives, and an action what {@link #roomToStake} gives. Seats must be left
 *       while {@link #hasRoomForSeats} is false.
 *   <li>A stake is in play until its round ends. The round's net then counts at once, and a round that we leave counts
 *       as lost, until the books correct it.
 *   <li>A seat that ran out and plays on has bought in again, unless a correction shows that it had not run out.
 *   <li>The chips of a seat that is gone count against joins until its rounds are booked. Where we cannot tell that,
 *       they count until a reading shows what the server had {@link #TIME_TO_BOOK} to book.
 *   <li>An estimate made from a whole seat may be far too high, so nothing is decided on it {@link #awaitsReading
 *       before a reading}.
 *   <li>The loss is unknown until the transactions are read, and when they have not been for 5 minutes; or for 20 s, if
 *       a table's results do not state our net.
 * </ol>
 */
public final class Exposure {
    /** A server is taken to list a transaction within a minute of its round. */
    private static final long TIME_TO_BOOK = 65 * Time.SECOND;

    private static final long TRUSTED_FOR = 5 * Time.MINUTE;
    private static final long TRUSTED_WITHOUT_NETS = 20 * Time.SECOND;

    /** What a reading gets after the first result that states no net, as the last one may be from an idle time. */
    private static final long TIME_TO_READ = 5 * Time.SECOND;

    /** A server may book a round a moment after its result. */
    private static final long MOMENT = Time.SECOND;

    /** Beyond this many, holds whose time is over go without a reading. A loss limit allows no join without one. */
    private static final int MAX_POSITIONS = 10_000;

    private final Time time;
    private final Losses losses;
    private final Positions positions = new Positions();
    private BigDecimal inPlay = BigDecimal.ZERO;
    private long confirmedAt = Time.LONG_AGO;
    private long withoutNetsSince = Time.NEVER;
    private long lastGuessAt = Time.LONG_AGO;
    private long lastLeftAt = Time.LONG_AGO;

    /** {@code totalSince} is the moment from which the total loss is counted. */
    public Exposure(long totalSince, Time time) {
        this.losses = new Losses(totalSince);
        this.time = time;
    }

    /** A join is about to leave. {@code amount} is null if it names none. */
    public void buyIn(String tableId, @Nullable BigDecimal amount) {
        boolean isNew = !positions.has(tableId);
        positions.change(tableId, position -> {
            position.counted = isNew ? losses.at(tableId) : position.counted;
            position.buyIn(amount, time.now());
        });
    }

    public void joinRefused(String tableId) {
        positions.change(tableId, Position::vacate);
        forgetIfSettled(tableId);
    }

    /** The seat has had a request. */
    public void playsOn(String tableId) {
        if (positions.at(tableId).hasRunOut()) {
            positions.change(tableId, Position::topUp);
        }
    }

    public void stake(Stake stake, Price price) {
        stake.wholeSeatActions += price.basis() == Price.Basis.WHOLE_SEAT ? 1 : 0;
        add(stake, price.amount());
    }

    /** The action surely cost nothing. While another stands that may take the whole seat, that one takes this too. */
    public void giveBack(Stake stake, Price price) {
        stake.wholeSeatActions -= price.basis() == Price.Basis.WHOLE_SEAT ? 1 : 0;
        if (stake.wholeSeatActions == 0) {
            add(stake, price.amount().negate());
        }
    }

    /** Counts a round's net, and gives it as it was counted. Rounds must come in the order of the history. */
    public Outcome settle(Stake stake, Outcome seen, boolean wasAsked) {
        boolean watched = !wasAsked && stake.amount.signum() == 0 && seen.net().signum() == 0;
        // A server that states our net leaves it out only for a round that we were not in.
        Outcome outcome = watched && Boolean.TRUE.equals(positions.at(stake.tableId).statesNet) ? Outcome.NONE : seen;
        count(stake, outcome);
        positions.change(stake.tableId, position -> {
            position.statesNet = outcome.exact();
            position.carried = BigDecimal.ZERO;
        });
        withoutNetsSince = outcome.exact() ? withoutNetsSince : Math.min(withoutNetsSince, time.now());
        return outcome;
    }

    public void leaving(String tableId, boolean value) {
        if (positions.at(tableId).seated) {
            positions.change(tableId, position -> position.leaving = value);
        }
    }

    /**
     * How a seat went.
     *
     * @param inRound its table has shown a sign of a round since the last result
     * @param sawEveryRound every message of its table had been applied
     * @param playsOnFor how long the server may go on with the seat or its round
     */
    public record Departure(boolean inRound, boolean sawEveryRound, long playsOnFor, long serverMillis) {}

    /** We will see no result of this round, so its stake counts as lost. Gives it as it was counted. */
    public Outcome abandon(Stake stake, boolean hasBegun) {
        Outcome outcome = hasBegun ? Outcome.lost(stake.amount) : Outcome.NONE;
        count(stake, outcome);
        positions.change(stake.tableId, position -> position.carried = position.carried.add(stake.amount));
        return outcome;
    }

    public void left(String tableId, Departure how) {
        long now = time.now();
        long span = how.playsOnFor + TIME_TO_BOOK;
        lastLeftAt = now;
        positions.change(tableId, position -> {
            position.carriedUntil = now + how.playsOnFor;
            boolean allStated = !how.inRound && !Boolean.FALSE.equals(position.statesNet);
            Position.Hold hold = position.hold();
            hold.allStated &= allStated;
            hold.since = now;
            hold.until = Math.max(hold.until, now + span);
            hold.untilServerMillis = how.serverMillis + (hold.until - now) / Time.MILLISECOND;
            hold.sawEveryRound &= how.sawEveryRound;
            hold.inRound = how.inRound;
        });
        if (positions.size() > MAX_POSITIONS) {
            positions.tables().forEach(table -> release(table, hold -> hold.until <= now));
        }
    }

    /** A table that we have left has sent a message, so it may have dealt us into one more round. */
    public void heardAfterLeaving(String tableId, boolean isResult) {
        if (positions.has(tableId)) {
            positions.change(tableId, position -> {
                position.carried = isResult ? BigDecimal.ZERO : position.carried;
                if (position.hold != null) {
                    position.hold.sawEveryRound &= position.hold.inRound;
                    position.hold.inRound &= !isResult;
                }
            });
        }
    }

    /** The last messages of the tables that we have left may have been lost. */
    public void socketDropped() {
        positions
                .all()
                .map(position -> position.hold)
                .filter(Objects::nonNull)
                .forEach(hold -> hold.sawEveryRound = false);
    }

    /** Takes the books' figures. {@code heardAt} is when the socket last showed a sign of life. */
    public void booked(BookedLosses books, long heardAt) {
        List<String> tables = positions.tables();
        Set<String> forgotten = tables.stream()
                .filter(table -> losses.isForgotten(table, books))
                .collect(Collectors.toSet());
        boolean rebuilt = losses.booked(books);
        for (String table : tables) {
            BigDecimal loss = Objects.requireNonNull(losses.at(table));
            BigDecimal counted = rebuilt || forgotten.contains(table) ? null : positions.at(table).counted;
            if (counted == null || counted.compareTo(loss) != 0) {
                positions.change(table, position -> {
                    position.correct(counted == null ? BigDecimal.ZERO : counted.subtract(loss));
                    position.counted = loss;
                });
            }
        }
        BookedLosses.Reading reading = books.reading();
        if (reading != null) {
            tables.forEach(table -> confirm(table, reading, heardAt));
            confirmedAt = time.now();
            boolean withoutNets = positions.all().anyMatch(position -> Boolean.FALSE.equals(position.statesNet));
            withoutNetsSince = withoutNets ? confirmedAt : Time.NEVER;
            long waited = positions.all().anyMatch(Position::hasGuesses) ? MOMENT : 0;
            lastGuessAt = reading.beganAt() >= lastGuessAt + waited ? Time.LONG_AGO : lastGuessAt;
        }
    }

    /** When the loss becomes unknown, unless the transactions are read again. */
    public long trustedUntil() {
        return withoutNetsSince == Time.NEVER
                ? confirmedAt + TRUSTED_FOR
                : Math.min(
                        confirmedAt + TRUSTED_FOR,
                        Math.max(confirmedAt + TRUSTED_WITHOUT_NETS, withoutNetsSince + TIME_TO_READ));
    }

    public boolean isKnown() {
        return time.now() < trustedUntil();
    }

    /** The loss holds a figure that may be far too high, and that the next reading should correct. */
    public boolean awaitsReading() {
        return lastGuessAt != Time.LONG_AGO && isKnown();
    }

    /** A seat has just been left, and the next reading may free its chips. */
    public boolean awaitsRelease() {
        return atLeftTables().signum() > 0 && time.now() < lastLeftAt + 2 * MOMENT;
    }

    /** The tables whose estimates a reading is to report. Any thread may read this. */
    public Set<String> awaitedTables() {
        return positions.awaited();
    }

    public boolean isEmpty() {
        return positions.size() == 0;
    }

    public BigDecimal inPlay() {
        return inPlay;
    }

    /** The chips at every seat. Null if a seat was taken with no buy-in that we know. */
    public @Nullable BigDecimal atTables() {
        return positions.sums().unknown() > 0 ? null : positions.sums().chips();
    }

    public BigDecimal atLeftTables() {
        return positions.sums().held();
    }

    public @Nullable BigDecimal buyIn(String tableId) {
        return positions.at(tableId).buyIn;
    }

    /** Its round's stake, with what an earlier seat of ours put into the same round. */
    public BigDecimal inRound(Stake stake) {
        return positions.at(stake.tableId).carried.add(stake.amount);
    }

    /** The most that the seat can still stake in this round. Null if its buy-in is not known. */
    public @Nullable BigDecimal leftToStake(Stake stake) {
        BigDecimal most = positions.at(stake.tableId).mostChips();
        return most == null ? null : most.subtract(stake.amount);
    }

    public ObjectNode lossOutsideBooks() {
        return losses.outsideBooks();
    }

    /** By table, the record of each position that has changed since the last call, or of all. Null if it is gone. */
    public void savePositions(boolean all, BiConsumer<String, @Nullable JsonNode> records) {
        List<String> changed = positions.takeUnsaved();
        (all ? positions.tables() : changed)
                .forEach(table -> records.accept(
                        table, positions.has(table) ? positions.at(table).save(time) : null));
    }

    /** Figures that are not saved at each change must not be trusted after a restart. */
    public ObjectNode saveLosses(boolean keptCurrent) {
        return losses.save().put("confirmedAt", keptCurrent && isKnown() ? time.toWallMillis(confirmedAt) : 0);
    }

    /** Changes nothing if a position's record is damaged. */
    public void restore(JsonNode savedLosses, Map<String, JsonNode> savedPositions) {
        Map<String, Position> read = new HashMap<>();
        savedPositions.forEach((table, saved) -> read.put(table, Position.restore(saved, time)));
        if (losses.restore(savedLosses)) {
            confirmedAt =
                    time.now() - Time.span(savedLosses.required("confirmedAt").longValue(), time.wallMillis());
        } else {
            // Nothing says that the books are the ones whose sums were counted.
            read.values().forEach(position -> position.counted = null);
        }
        read.forEach(positions::restore);
        withoutNetsSince = positions.all().anyMatch(position -> Boolean.FALSE.equals(position.statesNet))
                ? Time.LONG_AGO
                : Time.NEVER;
        lastGuessAt = positions.all().anyMatch(Position::hasGuesses) ? time.now() : Time.LONG_AGO;
    }

    /** Puts a restored stake back in play. */
    public void resume(Stake stake) {
        inPlay = inPlay.add(stake.amount);
    }

    @Nullable
    BigDecimal dailyLoss() {
        return isKnown() ? losses.daily() : null;
    }

    @Nullable
    BigDecimal totalLoss() {
        return isKnown() ? losses.total() : null;
    }

    @Nullable
    Long dailyLossFallsBelow(BigDecimal limit) {
        return isKnown() ? losses.dailyFallsBelow(limit) : null;
    }

    /** {@code unused} is a limit less the loss so far. A join that is tried again replaces the table's own chips. */
    @Nullable
    BigDecimal roomToJoin(BigDecimal unused, String tableId) {
        BigDecimal seats = atTables();
        return seats == null
                ? null
                : unused.subtract(seats)
                        .subtract(atLeftTables())
                        .add(positions.at(tableId).chips());
    }

    BigDecimal roomToStake(BigDecimal unused) {
        return unused.subtract(inPlay);
    }

    boolean hasRoomForSeats(BigDecimal unused) {
        return positions.sums().unknownStaying() == 0
                && positions.sums().staying().compareTo(unused) <= 0;
    }

    /** How long until every hold's time is over. Null if one lasts as long as a seat. */
    @Nullable
    Long holdsEndIn() {
        List<Position.Hold> holds = positions
                .all()
                .map(position -> position.hold)
                .filter(Objects::nonNull)
                .toList();
        return holds.stream().anyMatch(hold -> hold.merged)
                ? null
                : holds.stream().mapToLong(hold -> hold.until - time.now()).reduce(0, Math::max);
    }

    private void add(Stake stake, BigDecimal amount) {
        stake.amount = stake.amount.add(amount);
        inPlay = stake.settled ? inPlay : inPlay.add(amount);
    }

    private void count(Stake stake, Outcome outcome) {
        BigDecimal guess = stake.wholeSeatActions > 0 && !outcome.exact() ? stake.amount : BigDecimal.ZERO;
        // A round that the server booked before its result counts twice until the books have both.
        lastGuessAt = guess.signum() > 0 || losses.isBookedEarly(stake.tableId) ? time.now() : lastGuessAt;
        stake.settled = true;
        inPlay = inPlay.subtract(stake.amount);
        losses.ended(stake, new Losses.Unbooked(outcome.net().negate(), guess));
        positions.change(stake.tableId, position -> position.roundEnded(outcome, guess));
    }

    private void confirm(String table, BookedLosses.Reading reading, long heardAt) {
        BookedLosses.Estimates estimates = reading.estimates().get(table);
        if (estimates != null) {
            BigDecimal stillEstimated =
                    estimates.staked().add(losses.unbookedAt(table).guessed());
            positions.change(table, position -> position.confirm(stillEstimated));
        }
        boolean hasLaterSeat = positions.at(table).seated;
        boolean allBooked = estimates != null && estimates.rounds() == 0 && losses.isAllBookedAt(table);
        release(
                table,
                hold -> reading.beganAt() >= hold.until
                        || reading.serverMillis() >= hold.untilServerMillis
                        || (allBooked
                                && hold.sawEveryRound
                                && (hold.allStated || !hasLaterSeat)
                                && Math.min(reading.beganAt(), heardAt) > hold.since));
    }

    private void release(String table, Predicate<Position.Hold> isOver) {
        Position.Hold hold = positions.at(table).hold;
        if (hold != null && !hold.merged && isOver.test(hold)) {
            positions.change(table, position -> position.hold = null);
        }
        forgetIfSettled(table);
    }

    private void forgetIfSettled(String table) {
        Position position = positions.at(table);
        if (!position.seated
                && position.hold == null
                && (position.carried.signum() == 0 || position.carriedUntil <= time.now())) {
            positions.remove(table);
        }
    }
}
