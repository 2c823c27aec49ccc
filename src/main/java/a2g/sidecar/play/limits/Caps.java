package a2g.sidecar.play.limits;

import a2g.sidecar.protocol.wire.Permissions;
import a2g.sidecar.support.config.LimitSettings;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The limits in force: for each, the strictest of the settings', the control file's and the server's. Null means none.
 *
 * @param buyIn may be the limit on a round's stakes, which holds a buy-in too
 */
record Caps(
        @Nullable Cap stake,
        @Nullable Cap buyIn,
        @Nullable Cap tables,
        @Nullable Cap dailyLoss,
        @Nullable Cap totalLoss,
        @Nullable Cap timeouts,
        @Nullable List<String> allowedGames,
        List<String> deniedActions,
        List<String> unpricedActions) {

    static final String STAKE = "maxStakePerRound";
    static final String BUY_IN = "maxBuyIn";
    static final String TABLES = "maxTables";
    static final String DAILY_LOSS = "dailyLoss";
    static final String TOTAL_LOSS = "totalLoss";
    static final String TIMEOUTS = "maxTimeouts";

    /** The file only adds to the settings. Its limit on stakes holds a buy-in unless either limits the buy-in. */
    static Caps of(LimitSettings settings, LimitSettings file) {
        return of(settings, "owner", settings.maxBuyIn() != null)
                .and(of(file, "file", settings.maxBuyIn() != null || file.maxBuyIn() != null));
    }

    private static Caps of(LimitSettings settings, String source, boolean limitsBuyIn) {
        Cap stake = Cap.of(STAKE, settings.maxStakePerRound(), source);
        return new Caps(
                stake,
                limitsBuyIn ? Cap.of(BUY_IN, settings.maxBuyIn(), source) : stake,
                Cap.of(TABLES, settings.maxTables(), source),
                Cap.of(DAILY_LOSS, settings.dailyLoss(), source),
                Cap.of(TOTAL_LOSS, settings.totalLoss(), source),
                Cap.of(TIMEOUTS, settings.maxTimeouts(), source),
                settings.allowedGames().isEmpty() ? null : settings.allowedGames(),
                settings.deniedActions(),
                settings.unpricedActions());
    }

    static Caps of(Permissions server) {
        Cap stake = Cap.of(STAKE, server.maxStakePerRound(), "server");
        Cap loss = Cap.of(DAILY_LOSS, server.dailyLossLimit(), "server");
        return new Caps(stake, stake, null, loss, null, null, server.allowedGames(), List.of(), List.of());
    }

    Caps and(Caps other) {
        List<String> theirs = other.allowedGames;
        return new Caps(
                Cap.stricter(stake, other.stake),
                Cap.stricter(buyIn, other.buyIn),
                Cap.stricter(tables, other.tables),
                Cap.stricter(dailyLoss, other.dailyLoss),
                Cap.stricter(totalLoss, other.totalLoss),
                Cap.stricter(timeouts, other.timeouts),
                allowedGames == null
                        ? theirs
                        : allowedGames.stream()
                                .filter(game -> theirs == null || theirs.contains(game))
                                .toList(),
                union(deniedActions, other.deniedActions),
                union(unpricedActions, other.unpricedActions));
    }

    private static List<String> union(List<String> some, List<String> more) {
        return Stream.concat(some.stream(), more.stream()).distinct().toList();
    }
}
