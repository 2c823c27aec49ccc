package a2g.sidecar.api.notify;

import a2g.sidecar.support.time.Time;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.proxy.ProxyConnectException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.publisher.BufferOverflowStrategy;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.util.retry.Retry;

/**
 * Posts messages in order, and tries each again until it arrives. Any part of the URL may be the secret, so no redirect
 * is followed, and no text of an exception or a reply is logged.
 */
public final class Webhook implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Webhook.class);

    static final int MAX_QUEUED = 100;
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration LONGEST_DELAY = Duration.ofMinutes(5);

    /** About a day, since what cuts off the server often cuts off the webhook too. */
    private static final int MAX_RETRIES = 300;

    /** A message that is refused must not hold up those behind it for long. */
    private static final int RETRIES_OF_A_REFUSAL = 2;

    private static final long CLOSE_WAITS_SECONDS = 2;

    private final HttpClient client;
    private final URI url;
    private final String wallet;
    private final Time time;
    private final Scheduler workers;
    private final Duration firstDelay;
    private final Sinks.Many<Post> queue = Sinks.many().unicast().onBackpressureBuffer();
    private final CompletableFuture<Boolean> emptied = new CompletableFuture<>();
    private final Disposable sending;

    private record Post(String event, byte[] body, CompletableFuture<Boolean> arrived) {}

    private static final class BadStatus extends RuntimeException {
        final int code;

        BadStatus(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    /** {@code firstDelay} comes before a message's second try, and doubles from there. */
    public Webhook(HttpClient client, URI url, String wallet, Time time, Executor workers, Duration firstDelay) {
        this.client = client.followRedirect(false).disableRetry(true).headers(headers -> {
            headers.set(HttpHeaderNames.CONTENT_TYPE, "application/json");
            if (url.getUserInfo() != null) {
                headers.set(HttpHeaderNames.AUTHORIZATION, basic(url.getUserInfo()));
            }
        });
        this.url = url;
        this.wallet = wallet;
        this.time = time;
        this.workers = Schedulers.fromExecutor(workers);
        this.firstDelay = firstDelay;
        sending = queue.asFlux()
                .onBackpressureBuffer(
                        MAX_QUEUED,
                        post -> drop(post, MAX_QUEUED + " newer ones are waiting"),
                        BufferOverflowStrategy.DROP_OLDEST)
                .concatMap(this::deliver)
                .doOnComplete(() -> emptied.complete(true))
                .subscribe();
    }

    /** Returns at once. The result says whether the message arrived. */
    public synchronized CompletableFuture<Boolean> send(Message message) {
        Post post = new Post(message.event(), message.body(wallet, time.wallMillis()), new CompletableFuture<>());
        if (queue.tryEmitNext(post).isFailure()) {
            drop(post, "the sidecar is stopping");
        }
        return post.arrived;
    }

    /** Gives what is queued a moment to go out. */
    @Override
    public void close() {
        synchronized (this) {
            queue.emitComplete(Sinks.EmitFailureHandler.FAIL_FAST);
        }
        if (!emptied.completeOnTimeout(false, CLOSE_WAITS_SECONDS, TimeUnit.SECONDS)
                .join()) {
            LOG.warn("Stopping with messages that A2G_NOTIFY_URL has not taken");
        }
        sending.dispose();
    }

    private Mono<Boolean> deliver(Post post) {
        return Mono.defer(() -> attempt(post))
                .subscribeOn(workers)
                .retryWhen(backoff(RETRIES_OF_A_REFUSAL, post, true))
                .retryWhen(backoff(MAX_RETRIES, post, false))
                .doOnNext(post.arrived::complete)
                .doOnError(failure -> drop(post, "A2G_NOTIFY_URL " + describe(failure)))
                .onErrorComplete();
    }

    private Mono<Boolean> attempt(Post post) {
        return client.post()
                .uri(url)
                .send((request, out) -> out.sendByteArray(Mono.just(post.body)))
                .response((response, unread) -> Mono.just(response.status().code()))
                .single()
                .timeout(TIMEOUT)
                .flatMap(code -> code / 100 == 2 ? Mono.just(true) : Mono.error(new BadStatus(code)));
    }

    private Retry backoff(int retries, Post post, boolean ofRefusals) {
        return Retry.backoff(retries, firstDelay)
                .maxBackoff(LONGEST_DELAY)
                .filter(failure -> isRefusal(failure) == ofRefusals)
                .doBeforeRetry(retry -> {
                    if (retry.totalRetries() == 0) {
                        LOG.warn(
                                "The message '{}' will be tried again: A2G_NOTIFY_URL {}",
                                post.event,
                                describe(retry.failure()));
                    }
                })
                .onRetryExhaustedThrow((spec, last) -> last.failure());
    }

    private static void drop(Post post, String why) {
        LOG.warn("The message '{}' is dropped: {}", post.event, why);
        post.arrived.complete(false);
    }

    private static boolean isRefusal(Throwable failure) {
        return failure instanceof BadStatus status && status.code < 500 && status.code != 408 && status.code != 429;
    }

    private static String describe(Throwable failure) {
        if (failure instanceof BadStatus status) {
            return "answered HTTP " + status.code
                    + (status.code / 100 == 3 ? ", a redirect, which is not followed. Set the final URL." : ".");
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ProxyConnectException) {
                return "was not reached through the proxy. Check A2G_SERVER_PROXY, or HTTPS_PROXY and NO_PROXY.";
            }
            if (cause instanceof SSLException) {
                return "failed in TLS. Check that it speaks https and that this JVM trusts its certificate.";
            }
            if (cause instanceof UnknownHostException) {
                return "names a host that cannot be found.";
            }
            if (cause instanceof TimeoutException) {
                return "did not answer within " + TIMEOUT.toSeconds() + " s.";
            }
        }
        return "cannot be reached, or broke off.";
    }

    private static String basic(String user) {
        byte[] credentials = (user.contains(":") ? user : user + ":").getBytes(StandardCharsets.UTF_8);
        return "Basic " + Base64.getEncoder().encodeToString(credentials);
    }
}
