package a2g.sidecar.play.session;

import a2g.sidecar.protocol.wire.ClientMessage;

/** What the session needs done, and what it has to tell. */
public interface SessionEffects {
    /** Ends in {@link Session#signedIn} or {@link Session#signInFailed}. */
    void signIn();

    void openSocket();

    /** Nothing more is heard from that socket. */
    void closeSocket();

    void pingSocket();

    /** Gives the message's id. */
    String send(ClientMessage message);

    /** Runs the task once the messages given so far have left, which a slow disk can delay. */
    void afterSending(Runnable task);

    boolean holdsSeats();

    /** A join is under way, or its reply was lost, so it may have taken a seat. */
    boolean isJoining();

    /** Every seat must now report. */
    void resuming();

    void ready();

    void disconnected();

    /** The server has forgotten the session, and with it the seats. */
    void sessionLost();

    /** Something that is shown or saved has changed. */
    void changed();
}
