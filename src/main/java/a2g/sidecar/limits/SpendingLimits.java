package a2g.sidecar.limits;

import a2g.sidecar.config.LimitSettings;
import a2g.sidecar.json.Json;
import a2g.sidecar.json.Text;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.wire.Permissions;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The one place that says whether a join or an action may cost money. Each check gives a refusal, or null. */
public final class SpendingLimits {
    private final LimitSettings owner;
    private @Nullable Cap stakeCap;
    private @Nullable Cap lossCap;
    private @Nullable List<String> allowedGames;
    private @Nullable BigDecimal loss;
    private boolean paused;
    private @Nullable String storageError;

    private record Cap(BigDecimal amount, String source) {
        static @Nullable Cap stricter(@Nullable BigDecimal owner, @Nullable BigDecimal server) {
            if (owner != null && (server == null || owner.compareTo(server) <= 0)) {
                return new Cap(owner, "owner");
            }
            return server == null ? null : new Cap(server, "server");
        }

        ObjectNode view(@Nullable BigDecimal used) {
            return Json.object().put("limit", amount).put("used", used).put("source", source);
        }

        double ratio(BigDecimal used) {
            return amount.signum() <= 0 ? 1 : Math.max(0, used.doubleValue() / amount.doubleValue());
        }

        @Override
        public String toString() {
            return "%s, set by the %s".formatted(amount.toPlainString(), source);
        }
    }

    public SpendingLimits(LimitSettings owner) {
        this.owner = owner;
        permit(new Permissions(null, null, null));
    }

    /** Takes the server's limits; where the owner has set one too, the stricter holds. */
    public void permit(Permissions server) {
        stakeCap = Cap.stricter(owner.maxStakePerRound(), server.maxStakePerRound());
        lossCap = Cap.stricter(owner.dailyLoss(), server.dailyLossLimit());
        List<String> theirs = server.allowedGames();
        allowedGames = owner.allowedGames().isEmpty()
                ? theirs
                : owner.allowedGames().stream()
                        .filter(game -> theirs == null || theirs.contains(game))
                        .toList();
    }

    public @Nullable Problem checkJoin(String gameType, @Nullable BigDecimal buyIn) {
        Problem stop = checkStopped(gameType);
        if (stop == null && stakeCap != null && buyIn != null && buyIn.compareTo(stakeCap.amount) > 0) {
            return exceeded(
                    "maxStakePerRound",
                    "A buyIn of %s is above the limit for a round (%s). Buy in for less."
                            .formatted(buyIn.toPlainString(), stakeCap));
        }
        return stop;
    }

    /** {@code staked} is what the round has cost without this action. */
    public @Nullable Problem checkAction(String gameType, Spend spend, BigDecimal staked) {
        Problem stop = spend.plainDefault() ? checkStorage() : checkStopped(gameType);
        if (stop != null) {
            return stop;
        }
        for (String denied : owner.deniedActions()) {
            if (denied.equalsIgnoreCase(spend.action())) {
                return exceeded("deniedActions", "The owner has denied '%s'. Choose another action.".formatted(denied));
            }
        }
        return checkStake(spend, staked);
    }

    private @Nullable Problem checkStake(Spend spend, BigDecimal staked) {
        if (stakeCap != null && !spend.countable()) {
            return exceeded(
                    "maxStakePerRound",
                    "This action's amount or callAmount is not a number, so it cannot be counted. Choose another.");
        }
        if (stakeCap == null
                || spend.stake().signum() == 0
                || staked.add(spend.stake()).compareTo(stakeCap.amount) <= 0) {
            return null;
        }
        BigDecimal left = stakeCap.amount.subtract(staked).max(BigDecimal.ZERO);
        return exceeded(
                "maxStakePerRound",
                "A stake of %s would pass the limit for a round (%s). Stake at most %s more in this round."
                        .formatted(spend.stake().toPlainString(), stakeCap, left.toPlainString()));
    }

    private @Nullable Problem checkStopped(String gameType) {
        if (paused) {
            return new Problem(
                    Code.PAUSED, "Spending is paused until POST /v1/resume. Pass, or send the game's default action.");
        }
        if (storageError != null) {
            return checkStorage();
        }
        if (lossLimitStopsPlay()) {
            return exceeded(
                    "dailyLoss",
                    loss == null
                            ? "The day's loss has a limit (%s), and the server's transactions cannot be read yet. Try later."
                                    .formatted(lossCap)
                            : "The loss of the last 24 hours, %s, has reached its limit (%s). Play resumes as losses age."
                                    .formatted(loss.toPlainString(), lossCap));
        }
        if (allowedGames != null && !allowedGames.contains(gameType)) {
            return exceeded(
                    "allowedGames",
                    Text.oneLine("'%s' is not an allowed game. Choose one of %s.".formatted(gameType, allowedGames)));
        }
        return null;
    }

    /** No action is sent unless it can be written to the history. The server then plays the default itself. */
    private @Nullable Problem checkStorage() {
        return storageError == null ? null : new Problem(Code.STORAGE_UNAVAILABLE, storageError);
    }

    private static Problem exceeded(String limit, String detail) {
        return new Problem(Code.LIMIT_EXCEEDED, detail).with("limit", limit);
    }

    public boolean limitsStake() {
        return stakeCap != null;
    }

    public boolean limitsLoss() {
        return lossCap != null;
    }

    /** An unknown loss counts as one at the limit. */
    public boolean lossLimitStopsPlay() {
        return lossCap != null && (loss == null || loss.compareTo(lossCap.amount) >= 0);
    }

    public @Nullable BigDecimal loss() {
        return loss;
    }

    public void loss(@Nullable BigDecimal lastDay) {
        loss = lastDay;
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

    public double stakeUse(BigDecimal largestStake) {
        return stakeCap == null ? 0 : stakeCap.ratio(largestStake);
    }

    public double lossUse() {
        return lossCap == null ? 0 : lossCap.ratio(loss == null ? lossCap.amount : loss);
    }

    public ObjectNode view(BigDecimal largestStake) {
        ObjectNode view = Json.object();
        view.set("maxStakePerRound", stakeCap == null ? null : stakeCap.view(largestStake));
        view.set("dailyLoss", lossCap == null ? null : lossCap.view(loss));
        view.set("allowedGames", allowedGames == null ? null : Json.strings(allowedGames));
        return view.set("deniedActions", Json.strings(owner.deniedActions()));
    }
}
