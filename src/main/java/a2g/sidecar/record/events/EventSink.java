package a2g.sidecar.record.events;

/** The connection that a stream is written to. No method waits. */
public interface EventSink {
    /** Whether the reader has taken enough of what was written for more to follow. */
    boolean isReady();

    boolean isClosed();

    void write(byte[] chunk);

    /** Ends the stream after what was written. */
    void end();

    /** Drops the connection, and what waits on it. */
    void cutOff();
}
