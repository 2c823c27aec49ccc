package a2g.sidecar.api.observe;

import a2g.sidecar.play.runtime.RuntimeMeters;
import a2g.sidecar.play.table.CloseReason;
import a2g.sidecar.protocol.wire.Violation;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.memory.Recent;
import a2g.sidecar.support.problem.Code;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** The counters and timers. Events are counted on the runtime's thread; the other methods may be called from any. */
public final class Meters implements Consumer<Event>, RuntimeMeters {
    private static final Duration[] AGENT_BUCKETS =
            millis(10, 50, 100, 250, 500, 1000, 2500, 5000, 10000, 20000, 30000, 60000);
    private static final Duration[] CALL_BUCKETS = millis(5, 25, 100, 250, 500, 1000, 2500, 5000, 10000);
    private static final Duration[] DELAY_BUCKETS = millis(0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 100, 250, 1000);
    static final String GAME_FORM = "[\\w.-]{1,64}";
    private static final String CODE_FORM = "[A-Z][A-Z0-9_]{0,63}";
    private static final List<String> PUBLISHED_CODES = List.of("""
            RATE_LIMITED INTERNAL_ERROR AUTH_EXPIRED AUTH_INVALID AUTH_REQUIRED ACCOUNT_NOT_LINKED VERSION_UNSUPPORTED
            TABLE_NOT_FOUND TABLE_FULL GAME_NOT_FOUND INSUFFICIENT_BALANCE DUPLICATE_MESSAGE INVALID_ACTION
            INVALID_AMOUNT NOT_YOUR_TURN ROUND_COMPLETE BETTING_WINDOW_CLOSED TIMEOUT NOT_SENT""".split("\\s"));

    private final MeterRegistry registry;
    private final BoundedLabels<Game> games = new BoundedLabels<>(GAME_FORM, List.of(), Game::new);
    private final BoundedLabels<Counter> serverErrors;
    private final BoundedLabels<Counter> failedActions;
    private final Counter reconnects;
    private final Timer delay;

    /** Rounds that ended unplayed, and their game's counter. A transaction may yet show that one cost us something. */
    private final Recent<Counter> unplayed = new Recent<>(5000);

    Meters(MeterRegistry registry) {
        this.registry = registry;
        serverErrors = new BoundedLabels<>(
                CODE_FORM, PUBLISHED_CODES, code -> registry.counter("a2g.server.errors", "code", code));
        failedActions = new BoundedLabels<>(
                CODE_FORM, PUBLISHED_CODES, code -> registry.counter("a2g.actions.failed", "code", code));
        reconnects = registry.counter("a2g.reconnects");
        delay = histogram("a2g.sidecar.delay", DELAY_BUCKETS);
        // An alert on an increase needs the series to exist at zero first.
        Arrays.stream(Violation.values()).map(Violation::name).forEach(this::violations);
        List.of("true", "false").forEach(this::fairness);
    }

    private final class Game {
        final Map<String, Counter> decisions = new HashMap<>();
        final Counter rounds;
        final Timer duration;
        final Timer timeLeft;

        Game(String game) {
            for (CloseReason reason : CloseReason.values()) {
                decisions.put(
                        reason.label(), registry.counter("a2g.decisions", "game", game, "reason", reason.label()));
            }
            rounds = registry.counter("a2g.rounds", "game", game);
            duration = histogram("a2g.decision.duration", AGENT_BUCKETS, "game", game);
            timeLeft = histogram("a2g.answer.time.left", AGENT_BUCKETS, "game", game);
        }

        void closed(Event event) {
            Counter counter = decisions.get(event.field("reason"));
            if (counter != null) {
                counter.increment();
            }
            duration.record(event.nanos(), TimeUnit.NANOSECONDS);
        }
    }

    @Override
    public void accept(Event event) {
        switch (event.kind()) {
            case TABLE_JOINED, DECISION -> game(event);
            case DECISION_CLOSED -> game(event).closed(event);
            case ACTION -> {
                if (event.nanos() >= 0) {
                    game(event).timeLeft.record(event.nanos(), TimeUnit.NANOSECONDS);
                }
            }
            case ROUND_RESULT, RESULT_UNREADABLE -> roundEnded(event);
            case ROUND_BOOKED -> roundBooked(event);
            case ACTION_FAILED, ACTION_HELD_BACK ->
                failedActions.get(event.field("code")).increment();
            case SERVER_ERROR -> serverErrors.get(event.field("code")).increment();
            case VIOLATION -> violations(event.field("code")).increment();
            case FAIRNESS -> fairness(event.field("verified")).increment();
            case TABLE_LEFT -> {
                registry.counter("a2g.tables.left", "reason", event.field("reason"))
                        .increment();
                roundEnded(event);
            }
            case RECONNECTED -> reconnects.increment();
            default -> {}
        }
    }

    @Override
    public void actionRejected(Code code) {
        registry.counter("a2g.actions.rejected", "code", code.name()).increment();
    }

    @Override
    public void delay(long nanos) {
        delay.record(nanos, TimeUnit.NANOSECONDS);
    }

    /** {@code status} is 0 where no answer came. */
    public void upstreamCall(String call, int status, long nanos) {
        String outcome = status / 100 == 2 ? "ok" : status / 100 == 4 ? "refused" : "error";
        histogram("a2g.upstream.call.duration", CALL_BUCKETS, "call", call, "outcome", outcome)
                .record(nanos, TimeUnit.NANOSECONDS);
    }

    private void roundEnded(Event event) {
        ObjectNode figures = Json.object().setAll(event.data());
        figures.setAll(Objects.requireNonNullElseGet(event.forHistory(), Json::object));
        Counter rounds = games.get(figures.path("gameType").asString("")).rounds;
        if (figures.path("acted").asBoolean(false)
                || figures.path("net").asDecimal(BigDecimal.ZERO).signum() != 0) {
            rounds.increment();
        } else {
            unplayed.put(event.field("roundId"), rounds);
        }
    }

    private void roundBooked(Event event) {
        Counter rounds = unplayed.get(event.field("roundId"));
        if (rounds != null) {
            unplayed.remove(event.field("roundId"));
            rounds.increment();
        }
    }

    private Game game(Event event) {
        return games.get(String.valueOf(event.gameType()));
    }

    private Counter violations(String code) {
        return registry.counter("a2g.violations", "code", code);
    }

    private Counter fairness(String verified) {
        return registry.counter("a2g.fairness.checks", "verified", verified);
    }

    private Timer histogram(String name, Duration[] buckets, String... tags) {
        return Timer.builder(name).tags(tags).serviceLevelObjectives(buckets).register(registry);
    }

    private static Duration[] millis(double... bounds) {
        return Arrays.stream(bounds)
                .mapToObj(bound -> Duration.ofNanos(Math.round(bound * 1e6)))
                .toArray(Duration[]::new);
    }
}
