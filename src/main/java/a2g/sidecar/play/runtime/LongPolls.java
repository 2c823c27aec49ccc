package a2g.sidecar.play.runtime;

import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The long-polls. Each is asked after every batch, until it has its reply, its time is up, or its caller is gone. */
final class LongPolls {
    static final int MAX_WAITING = 2048;

    private final Time time;
    private final Timers.Timer wake;
    private final List<LongPoll> waiting = new ArrayList<>();
    private boolean ended;

    interface Probe {
        /** The reply, or null to go on waiting. On the last chance there must be one. */
        @Nullable
        JsonNode reply(boolean lastChance);
    }

    private record LongPoll(Probe probe, long until, CompletableFuture<JsonNode> reply) {}

    LongPolls(Timers timers, Time time) {
        this.time = time;
        this.wake = timers.timer(() -> {});
    }

    CompletableFuture<JsonNode> await(long longest, Probe probe) {
        if (longest > 0 && waiting.size() >= MAX_WAITING) {
            throw new Problem(
                    Code.TOO_MANY,
                    "%d polls are waiting, which is the limit. Poll once for all tables, or read /v1/events."
                            .formatted(MAX_WAITING));
        }
        LongPoll poll = new LongPoll(probe, time.now() + longest, new CompletableFuture<>());
        waiting.add(poll);
        return poll.reply;
    }

    void endAll() {
        ended = true;
    }

    void serve() {
        if (waiting.isEmpty()) {
            return;
        }
        long now = time.now();
        waiting.removeIf(poll -> {
            JsonNode reply = poll.reply.isDone() ? null : poll.probe.reply(ended || now >= poll.until);
            if (reply != null) {
                poll.reply.complete(reply);
            }
            return poll.reply.isDone();
        });
        wake.set(waiting.stream().mapToLong(LongPoll::until).min().orElse(Time.NEVER));
    }
}
