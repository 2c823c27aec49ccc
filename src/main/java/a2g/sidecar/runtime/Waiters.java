package a2g.sidecar.runtime;

import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.time.Time;
import a2g.sidecar.time.Timers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The long-polls. Each is asked after every batch, until it has its reply, its time is up, or its caller is gone. */
final class Waiters {
    static final int MAX_WAITING = 2048;

    private final Engine engine;
    private final Timers.Timer wake;
    private final List<Waiter> waiting = new ArrayList<>();
    private boolean ended;

    interface Probe {
        /** The reply, or null to go on waiting. On the last chance there must be one. */
        @Nullable
        JsonNode reply(boolean lastChance);
    }

    private record Waiter(Probe probe, long until, CompletableFuture<JsonNode> reply) {}

    Waiters(Engine engine) {
        this.engine = engine;
        this.wake = engine.timers.timer(() -> {});
    }

    CompletableFuture<JsonNode> await(long longest, Probe probe) {
        if (longest > 0 && waiting.size() >= MAX_WAITING) {
            throw new Problem(
                    Code.TOO_MANY,
                    "%d polls are waiting, which is the limit. Poll once for all tables, or read /v1/events."
                            .formatted(MAX_WAITING));
        }
        Waiter waiter = new Waiter(probe, engine.time.now() + longest, new CompletableFuture<>());
        waiting.add(waiter);
        return waiter.reply;
    }

    void endAll() {
        ended = true;
    }

    void serve() {
        if (waiting.isEmpty()) {
            return;
        }
        long now = engine.time.now();
        waiting.removeIf(waiter -> {
            JsonNode reply = waiter.reply.isDone() ? null : waiter.probe.reply(ended || now >= waiter.until);
            if (reply != null) {
                waiter.reply.complete(reply);
            }
            return waiter.reply.isDone();
        });
        wake.set(waiting.stream().mapToLong(Waiter::until).min().orElse(Time.NEVER));
    }
}
