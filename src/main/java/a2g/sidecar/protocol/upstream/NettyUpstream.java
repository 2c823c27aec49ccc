package a2g.sidecar.protocol.upstream;

import a2g.sidecar.protocol.identity.Identity;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.support.time.Time;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The real server, over Reactor Netty. */
public final class NettyUpstream implements Upstream {
    private final Clients clients;
    private final RestClient rest;
    private final Identity identity;
    private final Secrets secrets;
    private final WireLog log;
    private final Time time;
    private final Executor owner;
    private @Nullable GameSocket socket;

    public interface CallTimes {
        void record(String call, int status, long nanos);
    }

    /** Callbacks run on {@code owner}. */
    public NettyUpstream(
            Clients clients, Identity identity, Secrets secrets, Time time, Executor owner, CallTimes times) {
        this.clients = clients;
        long forReplies = Runtime.getRuntime().maxMemory() / 4;
        this.rest = new RestClient(
                clients.rest(), clients.base(), time, clients.workers(), times, forReplies, RestClient.STEP);
        this.identity = identity;
        this.secrets = secrets;
        this.log = new WireLog(secrets);
        this.time = time;
        this.owner = owner;
    }

    @Override
    public void openSocket(SocketListener listener) {
        closeSocket();
        socket = new GameSocket(listener, log, owner, time);
        socket.open(clients.socket(), URI.create(clients.base().toString().replaceFirst("http", "ws") + "/ws"));
    }

    @Override
    public void closeSocket() {
        if (socket != null) {
            socket.close();
            socket = null;
        }
    }

    @Override
    public void ping() {
        if (socket != null) {
            socket.ping();
        }
    }

    @Override
    public void send(List<byte[]> frames) {
        if (socket != null) {
            socket.send(frames);
            frames.forEach(log::sent);
        }
    }

    @Override
    public void catchUp(LongConsumer done) {
        if (socket == null) {
            long now = time.now();
            owner.execute(() -> done.accept(now));
        } else {
            socket.catchUp(done);
        }
    }

    @Override
    public void call(RestCall call, String token, Consumer<RestReply> done) {
        rest.call(call, token, secrets, owner, reply -> {
            log.called(call, reply);
            done.accept(reply);
        });
    }

    @Override
    public void signIn(SignInListener listener) {
        new SignIn(rest, identity, secrets, log, time, owner, listener).start();
    }
}
