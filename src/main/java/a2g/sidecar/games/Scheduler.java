package a2g.sidecar.games;

/** The house's clock. Tasks run on the thread that owns the house, and never within the call that sets them. */
public interface Scheduler {
    /** Unix milliseconds. */
    long now();

    Timer after(long millis, Runnable task);

    /** A task that has been set. */
    interface Timer {
        void cancel();
    }
}
