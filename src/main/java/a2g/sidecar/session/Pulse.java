package a2g.sidecar.session;

/** Tells a quiet socket from a dead one: it is pinged after each third of the idle timeout without a sign of life. */
final class Pulse {
    private final long idleTimeout;
    private long lastHeard;
    private long lastPinged;

    Pulse(long idleTimeout) {
        this.idleTimeout = idleTimeout;
    }

    void heard(long at) {
        lastHeard = at;
    }

    long lastHeard() {
        return lastHeard;
    }

    boolean isDead(long now) {
        return now >= lastHeard + idleTimeout;
    }

    /** Says whether to ping now, and counts that as done. */
    boolean tryPing(long now) {
        boolean due = now >= nextPing();
        lastPinged = due ? now : lastPinged;
        return due;
    }

    long nextWake() {
        return Math.min(nextPing(), lastHeard + idleTimeout);
    }

    private long nextPing() {
        return Math.max(lastHeard, lastPinged) + idleTimeout / 3;
    }
}
