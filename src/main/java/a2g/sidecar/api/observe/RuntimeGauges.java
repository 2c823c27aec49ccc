package a2g.sidecar.api.observe;

import a2g.sidecar.play.runtime.Vitals;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Gauges of the runtime's state. Only its own thread may read that state, so they show the last copy that it gave. */
final class RuntimeGauges {
    private static final Map<String, String> LIMIT_LABELS = Map.of(
            "maxStakePerRound",
            "stake_per_round",
            "maxBuyIn",
            "buy_in",
            "maxTables",
            "tables",
            "dailyLoss",
            "daily_loss",
            "totalLoss",
            "total_loss",
            "maxTimeouts",
            "timeouts");

    private final MeterRegistry registry;
    private final MultiGauge controlVersion;
    private final Supplier<CompletableFuture<Vitals>> source;
    private CompletableFuture<?> reading = CompletableFuture.completedFuture(true);
    private volatile Vitals vitals = Vitals.UNKNOWN;

    RuntimeGauges(MeterRegistry registry, Supplier<CompletableFuture<Vitals>> source) {
        this.registry = registry;
        this.source = source;
        gauge("a2g.connection.ready", now -> now.ready() ? 1 : 0);
        gauge("a2g.storage.ok", now -> now.storageOk() ? 1 : 0);
        gauge("a2g.drained.by.owner", now -> now.drainedByOwner() ? 1 : 0);
        gauge("a2g.control.file.ok", now -> now.controlOk() ? 1 : 0);
        controlVersion = MultiGauge.builder("a2g.control.file.version").register(registry);
        gauge("a2g.tables", Vitals::tables);
        gauge("a2g.decisions.open", Vitals::openDecisions);
        gauge("a2g.event.streams", Vitals::streams);
        gauge("a2g.balance", Vitals::balance);
        gauge("a2g.at.stake", Vitals::atStake);
        gauge("a2g.at.tables", Vitals::atTables);
        gauge("a2g.session.time.left.seconds", Vitals::sessionSecondsLeft);
        LIMIT_LABELS.forEach((name, label) ->
                gauge("a2g.limit.use.ratio", now -> now.limitUse().getOrDefault(name, 0.0), "limit", label));
        for (String limit : List.of(
                "maxStakePerRound",
                "maxBuyIn",
                "maxTables",
                "dailyLoss",
                "totalLoss",
                "allowedGames",
                "deniedActions")) {
            gauge("a2g.limited", now -> limit.equals(now.limitedBy()) ? 1 : 0, "limit", limit);
        }
        for (String cause : List.of("pause", "dailyLoss", "totalLoss", "storage", "drain")) {
            gauge("a2g.stopped", now -> now.stops().contains(cause) ? 1 : 0, "by", cause);
        }
    }

    /** Blocks until the values are current, or keeps the last ones if the runtime does not answer in time. */
    void refresh(Duration timeout) {
        read().thenApply(done -> true)
                .completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        String version = vitals.controlVersion();
        controlVersion.register(
                version == null ? List.of() : List.of(MultiGauge.Row.of(Tags.of("version", version), 1)));
    }

    /** Callers share an open reading, so scrapes queue no more than one task for a runtime that hangs. */
    private synchronized CompletableFuture<?> read() {
        if (reading.isDone()) {
            reading = source.get().thenAccept(now -> vitals = now);
        }
        return reading;
    }

    private void gauge(String name, ToDoubleFunction<Vitals> value, String... tags) {
        Gauge.builder(name, () -> value.applyAsDouble(vitals)).tags(tags).register(registry);
    }
}
