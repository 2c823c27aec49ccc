package a2g.sidecar.app.boot;

import a2g.sidecar.api.notify.BooksMessages;
import a2g.sidecar.api.notify.Notifier;
import a2g.sidecar.api.notify.NotifySettings;
import a2g.sidecar.api.notify.Watch;
import a2g.sidecar.api.notify.Webhook;
import a2g.sidecar.protocol.identity.Identity;
import a2g.sidecar.protocol.upstream.Clients;
import a2g.sidecar.protocol.upstream.ServerProxy;
import a2g.sidecar.record.books.Books;
import a2g.sidecar.record.store.StateDirectory;
import a2g.sidecar.support.config.Loopback;
import a2g.sidecar.support.config.SidecarProperties;
import a2g.sidecar.support.net.Threads;
import a2g.sidecar.support.time.Time;
import java.net.URI;
import java.time.Duration;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import reactor.netty.http.client.HttpClient;

/** Messages to the owner. Without A2G_NOTIFY_URL there is no webhook and no thread. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(NotifySettings.class)
class NotifyConfiguration {
    private final Time time = Time.system();

    /** The notifier closes it. */
    @Bean(destroyMethod = "")
    @Nullable
    Webhook webhook(NotifySettings settings, SidecarProperties properties, Identity identity, Threads threads)
            throws SSLException {
        URI url = settings.webhook();
        if (url == null) {
            return null;
        }
        UnaryOperator<HttpClient> proxy = Loopback.isHost(url.getHost())
                ? UnaryOperator.identity()
                : ServerProxy.choose(url, properties.server().proxy(), System::getenv);
        // The server's private CA and client certificate are not for another host. Messages are too rare for a pool.
        HttpClient client = Clients.of(url, null, proxy, threads).socket();
        return new Webhook(client, url, identity.address(), time, threads.workers(), Duration.ofSeconds(2));
    }

    @Bean
    @SuppressWarnings("FutureReturnValueIgnored") // The webhook logs a message that does not arrive.
    Watch watch(@Nullable Webhook webhook) {
        return new Watch(time, webhook == null ? message -> {} : webhook::send);
    }

    @Bean
    @Nullable
    Notifier notifier(@Nullable Webhook webhook, Watch watch, Books books, StateDirectory state) {
        if (webhook == null) {
            return null;
        }
        BooksMessages messages =
                new BooksMessages(state.path(), filter -> books.report(filter, null, false), webhook::send, time);
        return new Notifier(watch, messages, webhook);
    }
}
