package a2g.sidecar.play.runtime.connection;

import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.support.time.Time;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Knows up to which moment the server's messages have been applied. After the process or its disk has stood still, that
 * moment lies far back, and neither an action nor a timer may go ahead of it.
 */
public final class CatchUp {
    /** While we hold a seat, the socket is checked this often, so that a standstill shows as a missed check. */
    private static final long CHECK_EVERY = 50 * Time.MILLISECOND;

    /** A message that has waited less than this is like one that is still on the network. */
    public static final long TOLERANCE = 25 * Time.MILLISECOND;

    private final Upstream upstream;
    private final Time time;
    private long appliedUpTo;
    private boolean asking;

    /** No request can have come before this: the socket was opened then, or the first join left. */
    private long watchedSince;

    private boolean watching;

    /** The server's clock less ours, as far as this socket's timestamps show it. */
    private long aheadAtLeastMillis = Long.MIN_VALUE;

    private long aheadAtMostMillis = Long.MAX_VALUE;

    public CatchUp(Upstream upstream, Time time) {
        this.upstream = upstream;
        this.time = time;
        this.appliedUpTo = time.now();
    }

    /** Timers that are due up to this moment may run: nothing that would cancel them lies unread. */
    public long horizon() {
        return Math.min(time.now(), appliedUpTo + CHECK_EVERY + TOLERANCE);
    }

    /** Says whether a seat is held, just before a batch's calls leave. */
    public void watch(boolean seated) {
        watchedSince = seated && !watching ? time.now() : watchedSince;
        watching = seated;
    }

    public long nextCheck() {
        return watching ? appliedUpTo + CHECK_EVERY : Time.NEVER;
    }

    public boolean isAsking() {
        return asking;
    }

    /** Has the socket read to its end. What was in it is applied before {@code onCaughtUp} runs. */
    public void ask(LongConsumer onCaughtUp) {
        if (!asking) {
            asking = true;
            upstream.catchUp(readAt -> {
                asking = false;
                appliedUpTo = readAt;
                onCaughtUp.accept(readAt);
            });
        }
    }

    void socketOpened() {
        watchedSince = time.now();
        aheadAtLeastMillis = Long.MIN_VALUE;
        aheadAtMostMillis = Long.MAX_VALUE;
    }

    /**
     * When a message that was read at {@code at} arrived. After a standstill its timestamp says how long it waited, up
     * to the standstill's length. Without a timestamp, it is taken to have waited all that time.
     */
    long arrival(@Nullable Long serverMillis, long at) {
        long checked = Math.max(appliedUpTo, watchedSince);
        long earliest = at - checked <= CHECK_EVERY + TOLERANCE ? at : checked;
        // Outside this range it is no time in milliseconds.
        if (serverMillis == null || serverMillis < 1e11 || serverMillis > 1e15) {
            return earliest;
        }
        aheadAtLeastMillis = Math.max(aheadAtLeastMillis, serverMillis - at / Time.MILLISECOND);
        aheadAtMostMillis = Math.min(aheadAtMostMillis, serverMillis - earliest / Time.MILLISECOND);
        long sentMillis = serverMillis - Math.max(aheadAtLeastMillis, aheadAtMostMillis);
        return Math.max(earliest, at - Time.span(sentMillis, at / Time.MILLISECOND));
    }
}
