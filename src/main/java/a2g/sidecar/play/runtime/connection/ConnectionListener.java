package a2g.sidecar.play.runtime.connection;

import a2g.sidecar.protocol.wire.Envelope;

/** What the tables need to hear from the connection, and what it needs to know of them. */
public interface ConnectionListener {
    /** {@code at} is when it came. Says whether that is all there is to do with it: false leaves it to the session. */
    boolean receive(Envelope envelope, long at, int bytes);

    /** Whether a message has come that is not applied yet, and so must not be reported as seen. */
    boolean holdsMessages();

    boolean holdsSeats();

    boolean isJoining();

    /** Nothing may be done at a table until it has reported. */
    void awaitReports();

    void ready();

    void sessionLost();
}
