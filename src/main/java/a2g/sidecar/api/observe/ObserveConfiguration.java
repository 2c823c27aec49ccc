package a2g.sidecar.api.observe;

import a2g.sidecar.play.runtime.Sidecar;
import a2g.sidecar.record.books.Books;
import a2g.sidecar.support.config.SidecarProperties;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.ReactiveHealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.ConditionalOnEnabledMetricsExport;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusOutputFormat;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusScrapeEndpoint;
import org.springframework.boot.micrometer.metrics.system.DiskSpaceMetricsBinder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import reactor.core.publisher.Mono;

/** What Actuator shows of the sidecar. The two indicators replace Spring Boot's own, which have the same names. */
@Configuration(proxyBeanMethods = false)
public class ObserveConfiguration {
    private static final Duration GAUGE_TIMEOUT = Duration.ofSeconds(2);

    @Bean
    ReactiveHealthIndicator livenessStateHealthIndicator(Sidecar sidecar) {
        return upWhile(sidecar::isLive);
    }

    @Bean
    ReactiveHealthIndicator readinessStateHealthIndicator(Sidecar sidecar) {
        return upWhile(sidecar::isReady);
    }

    @Bean
    Meters meters(MeterRegistry registry) {
        return new Meters(registry);
    }

    @Bean
    RuntimeGauges runtimeGauges(MeterRegistry registry, Sidecar sidecar) {
        return new RuntimeGauges(registry, sidecar::vitals);
    }

    @Bean
    BooksGauges booksGauges(MeterRegistry registry, Books books) {
        return new BooksGauges(registry, books);
    }

    /** Actuator's disk meters, for the state directory in place of the working one. */
    @Bean
    DiskSpaceMetricsBinder diskSpaceMetrics(SidecarProperties properties) {
        return new DiskSpaceMetricsBinder(List.of(properties.state().path().toFile()), Tags.empty());
    }

    /** Refreshes the gauges before each scrape. Actuator calls it off the event loop, so it may block. */
    @Bean
    @ConditionalOnEnabledMetricsExport("prometheus")
    PrometheusScrapeEndpoint prometheusEndpoint(
            PrometheusRegistry registry, PrometheusConfig config, RuntimeGauges gauges, BooksGauges sums) {
        return new PrometheusScrapeEndpoint(registry, config.prometheusProperties()) {
            @Override
            @ReadOperation(producesFrom = PrometheusOutputFormat.class)
            public WebEndpointResponse<byte[]> scrape(
                    PrometheusOutputFormat format, @Nullable Set<String> includedNames) {
                gauges.refresh(GAUGE_TIMEOUT);
                sums.refresh();
                return super.scrape(format, includedNames);
            }
        };
    }

    private static ReactiveHealthIndicator upWhile(BooleanSupplier healthy) {
        return () -> Mono.fromSupplier(() ->
                Health.status(healthy.getAsBoolean() ? Status.UP : Status.DOWN).build());
    }
}
