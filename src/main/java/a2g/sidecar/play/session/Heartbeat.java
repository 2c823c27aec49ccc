package a2g.sidecar.play.session;

import a2g.sidecar.support.time.Time;

/**
 * Tells a quiet socket from a dead one. It is pinged after each third of the idle timeout without a sign of life, and
 * is dead two thirds after the first of those pings. So time in which we stood still and sent no ping does not count.
 */
final class Heartbeat {
    private final long third;
    private long lastHeard;
    private long lastPinged;
    private long deadAt = Time.NEVER;

    Heartbeat(long idleTimeout) {
        this.third = idleTimeout / 3;
    }

    void heard(long at) {
        lastHeard = at;
        deadAt = Time.NEVER;
    }

    long lastHeard() {
        return lastHeard;
    }

    boolean isDead(long now) {
        return now >= deadAt;
    }

    /** Says whether to ping now, and counts that as done. */
    boolean tryPing(long now) {
        boolean due = now >= nextPing();
        if (due) {
            lastPinged = now;
            deadAt = Math.min(deadAt, now + 2 * third);
        }
        return due;
    }

    long nextWake() {
        return Math.min(nextPing(), deadAt);
    }

    private long nextPing() {
        return Math.max(lastHeard, lastPinged) + third;
    }
}
