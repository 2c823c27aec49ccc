package a2g.sidecar.api.observe;

import a2g.sidecar.record.books.Books;
import a2g.sidecar.record.books.ledger.Ledger;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The books' sums by game, which survive a restart. They are absent, not zero, until the books are open. */
final class BooksGauges {
    private final Books books;
    private final BoundedLabels<String> games = new BoundedLabels<>(Meters.GAME_FORM, List.of(), game -> game);
    private final Map<MultiGauge, Function<Ledger.GameTotals, BigDecimal>> gauges;

    BooksGauges(MeterRegistry registry, Books books) {
        this.books = books;
        gauges = Map.of(
                MultiGauge.builder("a2g.net").register(registry), Ledger.GameTotals::net,
                MultiGauge.builder("a2g.staked").register(registry), Ledger.GameTotals::staked,
                MultiGauge.builder("a2g.rake").register(registry), Ledger.GameTotals::rake);
        Gauge.builder("a2g.books.behind", () -> books.isBehind() ? 1 : 0).register(registry);
    }

    synchronized void refresh() {
        Map<String, Ledger.GameTotals> totals = new TreeMap<>(books.totals());
        gauges.forEach((gauge, figure) -> {
            Map<String, BigDecimal> byLabel = new TreeMap<>();
            totals.forEach((game, sums) -> byLabel.merge(games.get(game), figure.apply(sums), BigDecimal::add));
            gauge.register(
                    byLabel.entrySet().stream()
                            .map(sum -> MultiGauge.Row.of(Tags.of("game", sum.getKey()), sum.getValue()))
                            .toList(),
                    true);
        });
    }
}
