package a2g.sidecar.limits;

import a2g.sidecar.config.LimitSettings;
import a2g.sidecar.json.Json;
import a2g.sidecar.json.Text;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.wire.Permissions;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The one check that every join and action passes. Each method that checks gives a refusal, or null. */
public final class SpendingLimits {

    private final LimitSettings settings;
    private final Losses losses;
    private Caps owner;
    private @Nullable Caps server;
    private Caps caps;
    private boolean paused;
    private @Nullable String storageError;

    public SpendingLimits(LimitSettings settings) {
        this.settings = settings;
        owner = Caps.of(settings, LimitSettings.NONE);
        caps = owner;
        losses = new Losses(settings.totalLossSinceMillis());
    }

    /** Takes the server's limits. */
    public void permit(Permissions permissions) {
        server = Caps.of(permissions);
        caps = owner.and(server);
    }

    /** Takes the control file's limits, in place of those that it had before. */
    public void tighten(LimitSettings file) {
        owner = Caps.of(settings, file);
        caps = server == null ? owner : owner.and(server);
    }

    public Losses losses() {
        return losses;
    }

    /** {@code seats} are those held besides this one. */
    public @Nullable Problem checkJoin(String gameType, @Nullable BigDecimal buyIn, int seats) {
        Problem stop = checkStopped(gameType);
        if (stop != null) {
            return stop;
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
        return tables != null && tables.isReachedBy(held)
                ? tables.refusal(
                        held,
                        "The seats held, %d, are at the limit (%s). Leave a table first.".formatted(seats, tables))
                : null;
    }

    /** {@code staked} is its round's stake and {@code inPlay} that of all rounds, both without this action. */
    public @Nullable Problem checkAction(String gameType, Spend spend, BigDecimal staked, BigDecimal inPlay) {
        Problem refusal = spend.plainDefault() ? checkStorage() : checkStopped(gameType);
        if (refusal == null && contains(caps.deniedActions(), spend.action())) {
            refusal = named(
                    "deniedActions", "The owner has denied '%s'. Choose another action.".formatted(spend.action()));
        }
        if (refusal != null || spend.isFree()) {
            return refusal;
        }
        return Stream.<Supplier<@Nullable Problem>>of(
                        this::checkLossReached,
                        () -> checkPrice(caps.stake(), staked, null, spend),
                        () -> checkPrice(caps.dailyLoss(), losses.daily(), inPlay, spend),
                        () -> checkPrice(caps.totalLoss(), losses.total(), inPlay, spend))
                .map(Supplier::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** It costs money, though it may state no price. */
    public boolean isUnpriced(String action) {
        return contains(caps.unpricedActions(), action);
    }

    public boolean isTooManyTimeouts(int inARow) {
        return caps.timeouts() != null && caps.timeouts().isReachedBy(BigDecimal.valueOf(inARow));
    }

    public boolean limitsStake() {
        return caps.stake() != null;
    }

    public boolean limitsLoss() {
        return caps.dailyLoss() != null || caps.totalLoss() != null;
    }

    /** The name of a loss limit that is reached, or whose loss is unknown. */
    public @Nullable String lossLimitReached() {
        Cap reached = reached();
        return reached == null ? null : reached.name();
    }

    /** When the limit on the day's loss lets play go on, on the server's clock. Null if no time is known. */
    public @Nullable Long lossStopEnds() {
        Cap daily = caps.dailyLoss();
        boolean forGood = caps.totalLoss() != null && caps.totalLoss().isReachedBy(losses.total());
        return daily == null || forGood || !daily.isReachedBy(losses.daily())
                ? null
                : losses.dailyFallsBelow(daily.amount());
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
                new Use(Caps.DAILY_LOSS, caps.dailyLoss(), losses.daily()),
                new Use(Caps.TOTAL_LOSS, caps.totalLoss(), losses.total()),
                new Use(Caps.TIMEOUTS, caps.timeouts(), BigDecimal.valueOf(usage.timeouts())));
    }

    private @Nullable Cap reached() {
        if (caps.dailyLoss() != null && caps.dailyLoss().isReachedBy(losses.daily())) {
            return caps.dailyLoss();
        }
        return caps.totalLoss() != null && caps.totalLoss().isReachedBy(losses.total()) ? caps.totalLoss() : null;
    }

    /** {@code inPlay} is null for a limit that stakes elsewhere do not count against. */
    private static @Nullable Problem checkPrice(
            @Nullable Cap cap, @Nullable BigDecimal used, @Nullable BigDecimal inPlay, Spend spend) {
        if (cap == null || used == null) {
            return null;
        }
        String action = Text.oneLine(spend.action());
        if (!spend.basis().isCountable()) {
            return cap.refusal(
                    used,
                    "'%s' cannot be counted against the limit (%s): %s.".formatted(action, cap, spend.basis().words));
        }
        BigDecimal taken = inPlay == null ? used : used.add(inPlay);
        if (!cap.isPassedBy(taken.add(spend.stake()))) {
            return null;
        }
        BigDecimal left = cap.amount().subtract(taken).max(BigDecimal.ZERO);
        String soFar = inPlay == null
                ? "%s staked in this round".formatted(used.toPlainString())
                : "a loss of %s and %s in play".formatted(used.toPlainString(), inPlay.toPlainString());
        String detail =
                "'%s' is priced at %s (%s). With %s, that would pass the limit (%s). Stake at most %s, or take a free action."
                        .formatted(
                                action,
                                spend.stake().toPlainString(),
                                spend.basis().words,
                                soFar,
                                cap,
                                left.toPlainString());
        return cap.refusal(taken, detail)
                .with("price", spend.stake())
                .with("priceBasis", spend.basis().name().toLowerCase(Locale.ROOT))
                .with("remaining", left);
    }

    private @Nullable Problem checkStopped(String gameType) {
        if (paused) {
            return new Problem(
                    Code.PAUSED, "Spending is paused until it is resumed. Pass, or send the game's default action.");
        }
        Problem stop = storageError == null ? checkLossReached() : checkStorage();
        List<String> allowed = caps.allowedGames();
        if (stop == null && allowed != null && !allowed.contains(gameType)) {
            return named("allowedGames", "'%s' is not an allowed game. Choose one of %s.".formatted(gameType, allowed));
        }
        return stop;
    }

    private @Nullable Problem checkLossReached() {
        Cap cap = reached();
        if (cap == null) {
            return null;
        }
        boolean isDaily = cap.name().equals(Caps.DAILY_LOSS);
        BigDecimal loss = isDaily ? losses.daily() : losses.total();
        return cap.refusal(
                loss,
                loss == null
                        ? "The loss has a limit (%s), and is unknown until the server's transactions can be read. Pass, and try later."
                                .formatted(cap)
                        : "The loss, %s, has reached its limit (%s). Pass: play goes on when %s."
                                .formatted(
                                        loss.toPlainString(),
                                        cap,
                                        isDaily ? "losses are 24 hours old" : "the owner raises it"));
    }

    /** No action is sent unless it can be written to the history. The server then plays the default itself. */
    private @Nullable Problem checkStorage() {
        return storageError == null ? null : new Problem(Code.STORAGE_UNAVAILABLE, storageError);
    }

    private static Problem named(String limit, String detail) {
        return new Problem(Code.LIMIT_EXCEEDED, Text.oneLine(detail)).with("limit", limit);
    }

    private static boolean contains(List<String> names, String action) {
        return names.stream().anyMatch(action::equalsIgnoreCase);
    }
}
