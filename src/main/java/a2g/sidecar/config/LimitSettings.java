package a2g.sidecar.config;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The owner's limits on spending. Null or empty means none.
 *
 * @param maxStakePerRound Most that one table may stake in a round, and the largest buy-in.
 * @param dailyLoss Loss over the last 24 hours at which play stops.
 * @param allowedGames The only game types that may be played.
 * @param deniedActions Action types that are refused.
 */
public record LimitSettings(
        @Nullable BigDecimal maxStakePerRound,
        @Nullable BigDecimal dailyLoss,
        List<String> allowedGames,
        List<String> deniedActions) {

    public LimitSettings(
            @Nullable BigDecimal maxStakePerRound,
            @Nullable BigDecimal dailyLoss,
            @Nullable List<String> allowedGames,
            @Nullable List<String> deniedActions) {
        this.maxStakePerRound = amount("A2G_LIMITS_MAX_STAKE_PER_ROUND", maxStakePerRound);
        this.dailyLoss = amount("A2G_LIMITS_DAILY_LOSS", dailyLoss);
        this.allowedGames = names("A2G_LIMITS_ALLOWED_GAMES", allowedGames);
        this.deniedActions = names("A2G_LIMITS_DENIED_ACTIONS", deniedActions);
    }

    private static @Nullable BigDecimal amount(String variable, @Nullable BigDecimal amount) {
        if (amount != null && (amount.signum() < 0 || Math.abs(amount.scale()) > 100)) {
            throw new SettingException(variable + " must be an amount of 0 or more, such as 250 or 12.50.");
        }
        return amount;
    }

    /** Refuses other list notations, since their names would match nothing and so deny nothing. */
    private static List<String> names(String variable, @Nullable List<String> names) {
        List<String> given = names == null
                ? List.of()
                : names.stream()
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
