package a2g.sidecar.api.web.connection;

import io.netty.channel.Channel;
import java.util.LinkedHashSet;
import java.util.Set;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import reactor.netty.NettyPipeline;
import reactor.netty.http.server.HttpServer;

/**
 * Bounds how many connections there are, and the memory that they hold between them. Reactor Netty's own limit turns
 * the newcomer away, so stalled callers could lock an agent out. Here the connection that has been still for longest
 * makes room. All connections are on the one event loop, so there is no lock.
 */
public final class ConnectionLimits implements NettyServerCustomizer {
    private static final int HEAP_PER_CONNECTION = 32 << 10;

    /** Leaves file descriptors for the state directory and the server. */
    private static final int MOST_CONNECTIONS = 10_000;

    private final long maxConnections;
    private final long maxBytes;

    /** The one that has been still for longest comes first. */
    private final Set<CallerConnection> connections = new LinkedHashSet<>();

    private long bytes;

    ConnectionLimits(long maxConnections, long maxBytes) {
        this.maxConnections = maxConnections;
        this.maxBytes = maxBytes;
    }

    /** The JVM's limit on direct memory is by default the heap's size, so one share fits both. */
    public static ConnectionLimits forHeap(long heapBytes) {
        return new ConnectionLimits(Math.min(heapBytes / HEAP_PER_CONNECTION, MOST_CONNECTIONS), heapBytes / 8);
    }

    @Override
    public HttpServer apply(HttpServer server) {
        return server.doOnChannelInit((observer, channel, address) -> admit(channel));
    }

    void admit(Channel channel) {
        // HTTP/2, which is off by default, has another pipeline.
        if (channel.pipeline().get(NettyPipeline.HttpCodec) != null) {
            CallerConnection connection = new CallerConnection(channel, this::update);
            connections.add(connection);
            connection.watch();
            makeRoom(connection);
        }
    }

    private void update(CallerConnection connection, long moreBytes, boolean progressed) {
        if (!connections.contains(connection)) {
            return;
        }
        bytes += moreBytes;
        if (!connection.isOpen()) {
            forget(connection);
        } else if (progressed) {
            connections.remove(connection);
            connections.add(connection);
        }
        if (moreBytes > 0) {
            makeRoom(connection);
        }
    }

    private void makeRoom(CallerConnection asking) {
        while ((connections.size() > maxConnections || bytes > maxBytes) && connections.contains(asking)) {
            CallerConnection stillest = connections.stream()
                    .filter(connection -> !connection.waitsForUs())
                    .findFirst()
                    .orElse(asking);
            forget(stillest);
            stillest.close();
        }
    }

    private void forget(CallerConnection connection) {
        connections.remove(connection);
        bytes -= connection.heldBytes();
    }
}
