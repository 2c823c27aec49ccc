package a2g.sidecar.house.server;

/** A client's WebSocket, as the house writes to it. */
public interface Socket {
    void send(String text);

    void ping();

    /** Closes it after what has been sent. */
    void close();
}
