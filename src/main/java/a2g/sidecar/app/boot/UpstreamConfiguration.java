package a2g.sidecar.app.boot;

import a2g.sidecar.arena.Plugins;
import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.house.PracticeHouse;
import a2g.sidecar.protocol.identity.ChallengePolicy;
import a2g.sidecar.protocol.identity.Identity;
import a2g.sidecar.protocol.upstream.Clients;
import a2g.sidecar.protocol.upstream.ServerProxy;
import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.config.SidecarProperties;
import a2g.sidecar.support.net.Threads;
import java.net.URI;
import java.time.Clock;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.NoSuchSslBundleException;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.NestedExceptionUtils;
import reactor.netty.http.client.HttpClient;

/** The server to play on, the wallet that signs in to it, and the clients that reach it. */
@Configuration(proxyBeanMethods = false)
class UpstreamConfiguration {
    private static final Logger LOG = LoggerFactory.getLogger(UpstreamConfiguration.class);

    /** {@code house} is null unless the server is the practice house in this process. */
    record GameServer(URI url, @Nullable PracticeHouse house) implements AutoCloseable {
        boolean isPractice() {
            return house != null;
        }

        @Override
        public void close() {
            if (house != null) {
                house.close();
            }
        }
    }

    @Bean
    GameCatalog practiceGames(SidecarProperties properties) {
        return Plugins.load(properties.practice().games());
    }

    @Bean
    GameServer gameServer(SidecarProperties properties, GameCatalog games) {
        URI configured = properties.server().base();
        if (configured != null) {
            return new GameServer(configured, null);
        }
        PracticeHouse house = PracticeHouse.start(properties.practice().inProcess(), games);
        LOG.info("A2G_SERVER_URL is not set, so this is the practice house: play money, in this process,"
                + " with a throwaway key in place of any wallet that is set");
        return new GameServer(URI.create(house.url()), house);
    }

    @Bean
    Identity identity(SidecarProperties properties, GameServer server) {
        ChallengePolicy policy = new ChallengePolicy(
                server.url(),
                properties.auth().expectedDomain(),
                Boolean.TRUE.equals(properties.auth().allowBareChallenge()));
        return server.isPractice()
                ? Identity.ofKey(Identity.randomKey(), policy, Clock.systemUTC())
                : Identity.of(properties.wallet(), policy, Clock.systemUTC());
    }

    @Bean
    Clients clients(SidecarProperties properties, GameServer server, SslBundles bundles, Threads threads) {
        String name = properties.server().sslBundle();
        UnaryOperator<HttpClient> proxy = server.isPractice()
                ? UnaryOperator.identity()
                : ServerProxy.choose(server.url(), properties.server().proxy(), System::getenv);
        try {
            return Clients.of(server.url(), name == null ? null : bundles.getBundle(name), proxy, threads);
        } catch (NoSuchSslBundleException e) {
            throw new SettingException(
                    "A2G_SERVER_SSL_BUNDLE names no bundle. Define it under spring.ssl.bundle, with a lower-case name.");
        } catch (SSLException | IllegalStateException e) {
            throw new SettingException("The bundle that A2G_SERVER_SSL_BUNDLE names cannot be loaded: "
                    + NestedExceptionUtils.getMostSpecificCause(e).getMessage());
        }
    }
}
