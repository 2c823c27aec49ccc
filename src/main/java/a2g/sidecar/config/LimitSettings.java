package a2g.sidecar.config;

import a2g.sidecar.json.Json;
import a2g.sidecar.time.Timestamps;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import tools.jackson.databind.node.ObjectNode;

/**
 * The owner's limits on spending. Null or empty means none.
 *
 * @param maxStakePerRound Most that one table may stake in a round. Also the largest buy-in, unless that has its own limit.
 * @param maxBuyIn Largest buy-in.
 * @param maxTables Most seats held at once.
 * @param dailyLoss Net loss over the last 24 hours that no action may risk passing.
 * @param totalLoss Net loss in the books that no action may risk passing.
 * @param totalLossSince Date or time from which the total loss is counted.
 * @param maxTimeouts Decisions in a row that may time out at a table before it is left.
 * @param allowedGames The only game types that may be played.
 * @param deniedActions Action types that are refused.
 * @param unpricedActions Action types that are never free, even as a game's default.
 */
public record LimitSettings(
        @Nullable BigDecimal maxStakePerRound,
        @Nullable BigDecimal maxBuyIn,
        @Nullable Integer maxTables,
        @Nullable BigDecimal dailyLoss,
        @Nullable BigDecimal totalLoss,
        @Nullable String totalLossSince,
        @Nullable Integer maxTimeouts,
        @DefaultValue List<String> allowedGames,
        @DefaultValue List<String> deniedActions,
        @DefaultValue List<String> unpricedActions) {

    public static final LimitSettings NONE =
            new LimitSettings(null, null, null, null, null, null, null, List.of(), List.of(), List.of());

    public LimitSettings {
        requireAmount("A2G_LIMITS_MAX_STAKE_PER_ROUND", maxStakePerRound);
        requireAmount("A2G_LIMITS_MAX_BUY_IN", maxBuyIn);
        requireAmount("A2G_LIMITS_DAILY_LOSS", dailyLoss);
        requireAmount("A2G_LIMITS_TOTAL_LOSS", totalLoss);
        requireCount("A2G_LIMITS_MAX_TABLES", maxTables, 0);
        requireCount("A2G_LIMITS_MAX_TIMEOUTS", maxTimeouts, 1);
        totalLossSince = SidecarProperties.given(totalLossSince);
        if (totalLossSince != null && Timestamps.given(totalLossSince) == null) {
            throw new SettingException(
                    "A2G_LIMITS_TOTAL_LOSS_SINCE must be a date or a time, such as 2026-03-01 or 2026-03-01T09:00Z.");
        }
        allowedGames = names("A2G_LIMITS_ALLOWED_GAMES", allowedGames);
        deniedActions = names("A2G_LIMITS_DENIED_ACTIONS", deniedActions);
        unpricedActions = names("A2G_LIMITS_UNPRICED_ACTIONS", unpricedActions);
    }

    /** The limits that the control file may set, by name. */
    public ObjectNode changeable() {
        return Json.object()
                .put("maxStakePerRound", maxStakePerRound)
                .put("maxBuyIn", maxBuyIn)
                .put("maxTables", maxTables)
                .put("dailyLoss", dailyLoss)
                .put("totalLoss", totalLoss)
                .put("maxTimeouts", maxTimeouts)
                .set("allowedGames", Json.strings(allowedGames))
                .set("deniedActions", Json.strings(deniedActions))
                .set("unpricedActions", Json.strings(unpricedActions));
    }

    public boolean limitsLoss() {
        return dailyLoss != null || totalLoss != null;
    }

    /** {@link Long#MIN_VALUE} where the total loss is that of all the books. */
    public long totalLossSinceMillis() {
        return totalLossSince == null ? Long.MIN_VALUE : Objects.requireNonNull(Timestamps.given(totalLossSince));
    }

    private static void requireAmount(String variable, @Nullable BigDecimal amount) {
        if (amount != null && (amount.signum() < 0 || Math.abs(amount.scale()) > 100)) {
            throw new SettingException(variable + " must be an amount of 0 or more, such as 250 or 12.50.");
        }
    }

    private static void requireCount(String variable, @Nullable Integer count, int least) {
        if (count != null && count < least) {
            throw new SettingException("%s must be a whole number of %d or more.".formatted(variable, least));
        }
    }

    /** Refuses other list notations, since their names would match nothing and so deny nothing. */
    private static List<String> names(String variable, List<String> names) {
        List<String> given = names.stream()
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
        if (given.stream().anyMatch(name -> name.matches("(?s).*[\\s;\"'\\[\\]].*"))) {
            throw new SettingException(
                    variable + " must be names separated by commas, without quotes, brackets or inner spaces.");
        }
        return given;
    }
}
