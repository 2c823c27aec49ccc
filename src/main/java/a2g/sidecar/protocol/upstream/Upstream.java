package a2g.sidecar.protocol.upstream;

import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReplies.Grant;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.protocol.wire.SignInFailure;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** The server, as the runtime's thread sees it. No method waits, and every callback comes later, on that thread. */
public interface Upstream {
    void openSocket(SocketListener listener);

    void closeSocket();

    void ping();

    void send(List<byte[]> frames);

    /** Reads the socket to its end. {@code done} runs after all that had reached it by the moment that it is given. */
    void catchUp(LongConsumer done);

    /** One attempt. */
    void call(RestCall call, String token, Consumer<RestReply> done);

    void signIn(SignInListener listener);

    /** {@code at} is when it came off the network. */
    interface SocketListener {
        void frame(byte[] bytes, long at);

        /** Anything at all has come, be it only a ping. */
        void heard(long at);

        /** The server has refused the upgrade with a Retry-After. The close follows. */
        void askedToWait(long nanos);

        void closed(String why, boolean oversized);
    }

    interface SignInListener {
        void awaitingPerson();

        void granted(Grant grant);

        void failed(SignInFailure failure);
    }
}
