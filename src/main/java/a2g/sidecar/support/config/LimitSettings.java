package a2g.sidecar.support.config;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Timestamps;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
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

    private static final Pattern AMOUNT = Pattern.compile("[+-]?((0|[1-9]\\d*)(\\.\\d+)?|\\.\\d+)");
    private static final Pattern COUNT = Pattern.compile("[+-]?(0|[1-9]\\d*)");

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
        allowedGames = names("A2G_LIMITS_ALLOWED_GAMES", allowedGames, false);
        deniedActions = names("A2G_LIMITS_DENIED_ACTIONS", deniedActions, true);
        unpricedActions = names("A2G_LIMITS_UNPRICED_ACTIONS", unpricedActions, false);
    }

    /** Checks the numbers as they are written, before they are bound: Spring reads "12 50" as 1250, and 0x10 as 16. */
    public static void requirePlainNumbers(Binder binder, String prefix) {
        for (RecordComponent limit : LimitSettings.class.getRecordComponents()) {
            String name = DataObjectPropertyName.toDashedForm(limit.getName());
            boolean isCount = limit.getType() == Integer.class;
            if (Number.class.isAssignableFrom(limit.getType())
                    && binder.bind(prefix + "." + name, Object.class).orElse(null) instanceof String text
                    && !text.isBlank()
                    && !(isCount ? COUNT : AMOUNT).matcher(text.strip()).matches()) {
                throw new SettingException(
                        "A2G_LIMITS_%s must be %s, in plain digits with no leading zero, space, separator or exponent."
                                .formatted(
                                        name.replace('-', '_').toUpperCase(Locale.ROOT),
                                        isCount ? "a whole number such as 5" : "a number such as 1250.50"));
            }
        }
    }

    /** The stricter of each limit. It equals {@code next} if that loosens none. */
    LimitSettings tightenedBy(LimitSettings next) {
        // A first limit on the buy-in takes the place of the limit on stakes, which may have been lower.
        boolean raisesBuyIn = maxBuyIn == null
                && maxStakePerRound != null
                && next.maxBuyIn != null
                && next.maxBuyIn.compareTo(maxStakePerRound) > 0;
        List<String> games = next.allowedGames.stream()
                .filter(game -> allowedGames.isEmpty() || allowedGames.contains(game))
                .toList();
        return new LimitSettings(
                lower(maxStakePerRound, next.maxStakePerRound),
                raisesBuyIn ? null : lower(maxBuyIn, next.maxBuyIn),
                lower(maxTables, next.maxTables),
                lower(dailyLoss, next.dailyLoss),
                lower(totalLoss, next.totalLoss),
                totalLossSince,
                lower(maxTimeouts, next.maxTimeouts),
                games.isEmpty() ? allowedGames : games,
                union(deniedActions, next.deniedActions),
                union(unpricedActions, next.unpricedActions));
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

    private static <T extends Comparable<T>> @Nullable T lower(@Nullable T held, @Nullable T next) {
        return next == null || (held != null && held.compareTo(next) < 0) ? held : next;
    }

    private static List<String> union(List<String> held, List<String> next) {
        return next.containsAll(held)
                ? next
                : Stream.concat(held.stream(), next.stream()).toList();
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
    private static List<String> names(String variable, List<String> names, boolean mayHaveSpaces) {
        List<String> given = names.stream()
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        if (given.stream()
                .map(name -> mayHaveSpaces ? name.replace(" ", "") : name)
                .anyMatch(name -> name.matches("(?s).*[\\s;\"'\\[\\]].*"))) {
            throw new SettingException("%s must be names separated by commas, without quotes%s."
                    .formatted(variable, mayHaveSpaces ? " or brackets" : ", brackets or inner spaces"));
        }
        return given;
    }
}
