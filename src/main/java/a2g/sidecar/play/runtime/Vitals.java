package a2g.sidecar.play.runtime;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The gauges' values at one moment. An unknown one is NaN. */
public record Vitals(
        boolean ready,
        boolean storageOk,
        int tables,
        int openDecisions,
        int streams,
        double balance,
        double atStake,
        double atTables,
        double sessionSecondsLeft,
        Map<String, Double> limitUse,
        List<String> stops,
        @Nullable String limitedBy,
        boolean drainedByOwner,
        @Nullable String controlVersion,
        boolean controlOk) {

    public static final Vitals UNKNOWN = new Vitals(
            false, true, 0, 0, 0, Double.NaN, 0, 0, Double.NaN, Map.of(), List.of(), null, false, null, true);
}
