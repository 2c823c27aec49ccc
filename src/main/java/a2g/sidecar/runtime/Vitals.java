package a2g.sidecar.runtime;

/** The gauges' values at one moment. An unknown one is NaN. */
public record Vitals(
        boolean ready,
        boolean paused,
        boolean storageOk,
        int tables,
        int openDecisions,
        int streams,
        double balance,
        double atStake,
        double sessionSecondsLeft,
        double stakeUse,
        double lossUse) {

    public static final Vitals UNKNOWN = new Vitals(false, false, true, 0, 0, 0, Double.NaN, 0, Double.NaN, 0, 0);
}
