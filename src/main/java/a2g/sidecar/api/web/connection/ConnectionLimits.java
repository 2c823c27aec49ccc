package a2g.sidecar.api.web.connection;

import io.netty.channel.Channel;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import reactor.netty.NettyPipeline;
import reactor.netty.http.server.HttpServer;

/**
 * Bounds one port's connections, and the memory that they hold between them, by closing the one that has been still for
 * longest. Reactor Netty's {@code maxConnections} does not serve: it turns the newcomer away, so stalled callers could
 * lock an agent out, and a cap that admits every poll and stream admits more unfinished requests than a small heap
 * holds. All connections are on the one event loop, so there is no lock.
 */
public final class ConnectionLimits implements NettyServerCustomizer {
    private final long maxConnections;
    private final long maxBytes;

    /** In order of access, so the one that has been still for longest comes first. */
    private final Map<CallerConnection, Long> held = new LinkedHashMap<>(16, 0.75f, true);

    private long total;

    public ConnectionLimits(long maxConnections, long maxBytes) {
        this.maxConnections = maxConnections;
        this.maxBytes = maxBytes;
    }

    @Override
    public HttpServer apply(HttpServer server) {
        return server.doOnChannelInit((observer, channel, address) -> admit(channel));
    }

    void admit(Channel channel) {
        // HTTP/2, which is off by default, has another pipeline.
        if (channel.pipeline().get(NettyPipeline.HttpCodec) != null) {
            new CallerConnection(channel, this).watch();
        }
    }

    void hold(CallerConnection asking, long bytes) {
        total += bytes - Objects.requireNonNullElse(held.put(asking, bytes), 0L);
        while ((held.size() > maxConnections || total > maxBytes) && held.containsKey(asking)) {
            CallerConnection stillest = held.keySet().stream()
                    .filter(connection -> !connection.waitsForUs())
                    .findFirst()
                    .orElse(asking);
            forget(stillest);
            stillest.close();
        }
    }

    void forget(CallerConnection connection) {
        total -= Objects.requireNonNullElse(held.remove(connection), 0L);
    }
}
