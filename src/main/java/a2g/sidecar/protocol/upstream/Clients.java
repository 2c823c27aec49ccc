package a2g.sidecar.protocol.upstream;

import a2g.sidecar.support.config.Loopback;
import a2g.sidecar.support.net.Threads;
import io.netty.channel.ChannelOption;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** The HTTP clients for one server: a pooled one for REST, and one for the socket. */
public record Clients(URI base, HttpClient rest, HttpClient socket, Executor workers) {
    /** Below any server's keep-alive: a join sent just as the server disconnects would have no known outcome. */
    private static final Duration MAX_IDLE = Duration.ofSeconds(2);

    /** Without a bundle, the JDK's trust store decides. */
    public static Clients of(URI base, @Nullable SslBundle bundle, UnaryOperator<HttpClient> proxy, Threads threads)
            throws SSLException {
        ConnectionProvider pool = ConnectionProvider.builder("a2g")
                .maxConnections(CallSlots.SLOTS)
                .maxIdleTime(MAX_IDLE)
                .build();
        SslContext tls = base.getScheme().equals("https") ? tls(bundle) : null;
        return new Clients(
                base,
                configure(proxy.apply(HttpClient.create(pool).compress(true)), base, tls, threads),
                configure(proxy.apply(HttpClient.newConnection()), base, tls, threads),
                threads.workers());
    }

    private static HttpClient configure(HttpClient plain, URI base, @Nullable SslContext tls, Threads threads) {
        HttpClient client = plain.runOn(threads.loops()).option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 5000);
        if (Loopback.isHost(base.getHost())) {
            // No name server is asked for these, so Netty's DNS client need not be loaded.
            client = client.resolver(DefaultAddressResolverGroup.INSTANCE);
        }
        return tls == null ? client : client.secure(spec -> spec.sslContext(tls));
    }

    private static SslContext tls(@Nullable SslBundle bundle) throws SSLException {
        SslContextBuilder builder =
                SslContextBuilder.forClient().protocols("TLSv1.3", "TLSv1.2").endpointIdentificationAlgorithm("HTTPS");
        if (bundle != null) {
            builder.trustManager(bundle.getManagers().getTrustManagerFactory())
                    .keyManager(bundle.getManagers().getKeyManagerFactory());
        }
        return builder.build();
    }
}
