package a2g.sidecar.play.limits;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.play.limits.price.ActionSpelling;
import a2g.sidecar.play.limits.price.Price;
import a2g.sidecar.play.limits.price.Prices;
import a2g.sidecar.protocol.wire.Permissions;
import a2g.sidecar.support.config.Control;
import a2g.sidecar.support.config.LimitSettings;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The one check that every join and action passes. Each method that checks gives a refusal, or null. */
public final class SpendingLimits {

    public static final String NO_LOSS_LIMIT =
            "No loss limit is set, so joins are refused. Set A2G_LIMITS_DAILY_LOSS, or else A2G_PLAY_WITHOUT_LOSS_LIMIT=true.";

    private final LimitSettings settings;
    private final boolean needsLossLimit;
    private final Exposure exposure;
    private Caps owner;
    private @Nullable Caps server;
    private Caps caps;
    private volatile Prices prices;
    private boolean paused;
    private @Nullable String storageError;

    public SpendingLimits(LimitSettings settings, boolean needsLossLimit, Time time) {
        this.needsLossLimit = needsLossLimit;
        this.settings = settings;
        owner = Caps.of(settings, LimitSettings.NONE);
        caps = owner;
        prices = Prices.of(Control.NONE.prices(), owner.unpricedActions());
        exposure = new Exposure(settings.totalLossSinceMillis(), time);
    }

    /** Takes the server's limits. */
    public void permit(Permissions permissions) {
        server = Caps.of(permissions);
        caps = owner.and(server);
    }

    /** Takes the control file's limits and prices, in place of those that it had before. */
    public void take(Control file) {
        owner = Caps.of(settings, file.limits());
        prices = Prices.of(file.prices(), owner.unpricedActions());
        caps = server == null ? owner : owner.and(server);
    }

    public Exposure exposure() {
        return exposure;
    }

    /** Any thread may ask. */
    public Prices prices() {
        return prices;
    }

    /** {@code seats} are those held besides this one. {@code buyIn} may be null only while no limit on money is set. */
    public @Nullable Problem checkJoin(String tableId, String gameType, @Nullable BigDecimal buyIn, int seats) {
        Problem stop = checkStopped(gameType);
        if (stop != null) {
            return stop;
        }
        if (lacksLossLimit()) {
            return named(Caps.DAILY_LOSS, NO_LOSS_LIMIT);
        }
        Cap most = caps.buyIn();
        if (most != null && buyIn != null && most.isPassedBy(buyIn)) {
            return most.refusal(
                            null,
                            "A buyIn of %s is above the limit (%s). Buy in for less."
                                    .formatted(buyIn.toPlainString(), most))
                    .with("price", buyIn);
        }
        Cap tables = caps.tables();
        BigDecimal held = BigDecimal.valueOf(seats);
        if (tables != null && tables.isReachedBy(held)) {
            return tables.refusal(
                    held, "The seats held, %d, are at the limit (%s). Leave a table first.".formatted(seats, tables));
        }
        LossLimit tightest = lossLimits()
                .min(Comparator.comparing(limit -> limit.roomToJoin(tableId)))
                .orElse(null);
        BigDecimal room = tightest == null ? null : tightest.roomToJoin(tableId);
        return tightest != null && room != null && buyIn != null && buyIn.compareTo(room) > 0
                ? tightest.refuseJoin(buyIn, room)
                : null;
    }

    /** Under a limit on money, a join must say what it buys in for. */
    public @Nullable Problem checkUnstatedBuyIn(String why) {
        Cap cap = Stream.of(caps.buyIn(), caps.dailyLoss(), caps.totalLoss())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return cap == null
                ? null
                : cap.refusal(
                        null,
                        "%s, so it cannot be counted against the limit (%s). Send {\"buyIn\": 200}, with your amount."
                                .formatted(why, cap));
    }

    /** {@code added} is to be added to the stakes that are counted, to give those before this action. */
    public @Nullable Problem checkAction(GameSpec spec, ObjectNode action, Price price, Stake stake, BigDecimal added) {
        Problem refusal = price.isFree() ? checkStorage() : checkStopped(spec.gameType());
        if (refusal == null && !price.action().equals(spec.defaultAction())) {
            refusal = checkGame(spec.gameType());
        }
        if (refusal == null && contains(caps.deniedActions(), price.action())) {
            refusal = named(
                    "deniedActions", "The owner has denied '%s'. Choose another action.".formatted(price.action()));
        }
        if (refusal != null || price.isFree() || (caps.stake() == null && !limitsLoss())) {
            return refusal;
        }
        Room room = tightestRoom(stake, added);
        boolean unknown = price.basis() == Price.Basis.WHOLE_SEAT && exposure.leftToStake(stake) == null;
        return room == null || (!unknown && price.amount().compareTo(room.left) <= 0)
                ? null
                : room.refuse(price, unknown, Prices.linesToAdd(spec, action));
    }

    public boolean isTooManyTimeouts(int inARow) {
        return caps.timeouts() != null && caps.timeouts().isReachedBy(BigDecimal.valueOf(inARow));
    }

    public boolean limitsMoney() {
        return caps.buyIn() != null || limitsLoss();
    }

    public boolean limitsLoss() {
        return caps.dailyLoss() != null || caps.totalLoss() != null;
    }

    public boolean lacksLossLimit() {
        return needsLossLimit && !limitsLoss();
    }

    public List<String> deniedActions() {
        return caps.deniedActions();
    }

    public List<String> unpricedActions() {
        return caps.unpricedActions();
    }

    /** The name of a loss limit that is reached, or whose loss is unknown. */
    public @Nullable String lossLimitReached() {
        return nameOf(LossLimit::isReached);
    }

    /** The name of a loss limit that is reached, or that the chips at our seats could pass. */
    public @Nullable String lossLimitOverrun() {
        return nameOf(limit -> !limit.hasRoomForSeats());
    }

    /** When the limit on the day's loss lets play go on, on the server's clock. Null if no time is known. */
    public @Nullable Long lossStopEnds() {
        Cap daily = caps.dailyLoss();
        boolean forGood = caps.totalLoss() != null && caps.totalLoss().isReachedBy(exposure.totalLoss());
        return daily == null || forGood || !daily.isReachedBy(exposure.dailyLoss())
                ? null
                : exposure.dailyLossFallsBelow(daily.amount());
    }

    public boolean paused() {
        return paused;
    }

    public void paused(boolean value) {
        paused = value;
    }

    public @Nullable String storageError() {
        return storageError;
    }

    public void storageError(@Nullable String message) {
        storageError = message;
    }

    /** By name, the share of each limit with a number that is used: 0 where there is none. */
    public Map<String, Double> ratios(Usage usage) {
        Map<String, Double> ratios = new LinkedHashMap<>();
        uses(usage).forEach(use -> ratios.put(use.name, use.cap == null ? 0 : use.cap.ratio(use.used)));
        return ratios;
    }

    public ObjectNode view(Usage usage) {
        ObjectNode view = Json.object();
        uses(usage).forEach(use -> view.set(use.name, use.cap == null ? null : use.cap.view(use.used)));
        view.set("allowedGames", caps.allowedGames() == null ? null : Json.strings(caps.allowedGames()));
        return view.set("deniedActions", Json.strings(caps.deniedActions()));
    }

    private record Use(
            String name, @Nullable Cap cap, @Nullable BigDecimal used) {}

    private List<Use> uses(Usage usage) {
        return List.of(
                new Use(Caps.STAKE, caps.stake(), usage.stake()),
                new Use(Caps.BUY_IN, caps.buyIn(), usage.buyIn()),
                new Use(Caps.TABLES, caps.tables(), BigDecimal.valueOf(usage.tables())),
                new Use(Caps.DAILY_LOSS, caps.dailyLoss(), exposure.dailyLoss()),
                new Use(Caps.TOTAL_LOSS, caps.totalLoss(), exposure.totalLoss()),
                new Use(Caps.TIMEOUTS, caps.timeouts(), BigDecimal.valueOf(usage.timeouts())));
    }

    private Stream<LossLimit> lossLimits() {
        Cap daily = caps.dailyLoss();
        Cap total = caps.totalLoss();
        return Stream.concat(
                Stream.ofNullable(daily == null ? null : new LossLimit(daily, exposure.dailyLoss(), exposure)),
                Stream.ofNullable(total == null ? null : new LossLimit(total, exposure.totalLoss(), exposure)));
    }

    private @Nullable String nameOf(Predicate<LossLimit> which) {
        return limitsLoss()
                ? lossLimits()
                        .filter(which)
                        .map(limit -> limit.cap().name())
                        .findFirst()
                        .orElse(null)
                : null;
    }

    /** Of the limits on an action's price, the one that leaves least. */
    private @Nullable Room tightestRoom(Stake stake, BigDecimal added) {
        Cap perRound = caps.stake();
        Stream<Room> rooms = lossLimits()
                .map(limit -> new Room(limit.cap(), limit.roomToStake().subtract(added), "lost or in play"));
        return Stream.concat(
                        Stream.ofNullable(
                                perRound == null
                                        ? null
                                        : new Room(
                                                perRound,
                                                perRound.amount()
                                                        .subtract(exposure.inRound(stake))
                                                        .subtract(added),
                                                "staked in this round")),
                        rooms)
                .min(Comparator.comparing(Room::left))
                .orElse(null);
    }

    /** What a limit leaves for an action. {@code usedAs} says how the rest of it is used. */
    private record Room(Cap cap, BigDecimal left, String usedAs) {
        Problem refuse(Price price, boolean seatIsUnknown, String linesToAdd) {
            BigDecimal used = cap.amount().subtract(left);
            BigDecimal remaining = left.max(BigDecimal.ZERO);
            String action = Text.oneLine(price.action());
            String detail = seatIsUnknown
                    ? "'%s' states no price, and the seat was taken with no buyIn, so it cannot be counted against the limit (%s)."
                            .formatted(action, cap)
                    : "'%s' is priced at %s (%s). With %s %s, that would pass the limit (%s). Stake at most %s, or take a free action."
                            .formatted(
                                    action,
                                    price.amount().toPlainString(),
                                    price.basis().words(),
                                    used.toPlainString(),
                                    usedAs,
                                    cap,
                                    remaining.toPlainString());
            if (price.basis() == Price.Basis.WHOLE_SEAT) {
                detail += " The owner can declare its price in the control file:\n" + linesToAdd;
            }
            return cap.refusal(used, detail)
                    .with("price", price.amount())
                    .with("priceBasis", price.basis().label())
                    .with("remaining", remaining);
        }
    }

    private @Nullable Problem checkStopped(String gameType) {
        if (paused) {
            return new Problem(Code.PAUSED, "Spending is paused until it is resumed. Pass, or take a free action.");
        }
        Problem stop = storageError == null
                ? lossLimits()
                        .map(LossLimit::checkReached)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null)
                : checkStorage();
        return stop == null ? checkGame(gameType) : stop;
    }

    private @Nullable Problem checkGame(String gameType) {
        List<String> allowed = caps.allowedGames();
        return allowed == null || allowed.contains(gameType)
                ? null
                : named("allowedGames", "'%s' is not an allowed game. Choose one of %s.".formatted(gameType, allowed));
    }

    /** No action is sent unless it can be written to the history. The server then plays the default itself. */
    private @Nullable Problem checkStorage() {
        return storageError == null ? null : new Problem(Code.STORAGE_UNAVAILABLE, storageError);
    }

    private static Problem named(String limit, String detail) {
        return new Problem(Code.LIMIT_EXCEEDED, Text.oneLine(detail)).with("limit", limit);
    }

    private static boolean contains(List<String> names, String action) {
        return names.stream().anyMatch(name -> ActionSpelling.of(name).equals(ActionSpelling.of(action)));
    }
}
