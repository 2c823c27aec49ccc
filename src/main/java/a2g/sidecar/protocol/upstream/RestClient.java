package a2g.sidecar.protocol.upstream;

import a2g.sidecar.protocol.upstream.CallSlots.NoMemoryException;
import a2g.sidecar.protocol.upstream.CallSlots.Slot;
import a2g.sidecar.protocol.wire.ReplyReader;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.net.Bodies;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.EventLoop;
import io.netty.channel.unix.Errors.NativeIoException;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.proxy.ProxyConnectException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClientResponse;
import reactor.netty.http.client.PrematureCloseException;
import tools.jackson.databind.JsonNode;

/** Makes one attempt at a REST call. It follows no redirect, so the token goes to the configured server alone. */
final class RestClient {
    private static final int READ_TIMEOUT_SECONDS = 5;
    private static final int WRITE_TIMEOUT_SECONDS = 10;
    private static final int STEPS_A_SECOND = 4;
    static final Duration STEP = Duration.ofSeconds(1).dividedBy(STEPS_A_SECOND);

    /** A buffer that grows by doubling, and the array that is made of it. */
    private static final int COPIES_WHILE_READING = 3;

    private final HttpClient client;
    private final URI base;
    private final Time time;
    private final Executor workers;
    private final NettyUpstream.CallTimes times;
    private final CallSlots slots;
    private final Duration step;

    /** {@code reading} parses the reply. It runs on a worker, since it is too slow for the event loop. */
    private record Outcome(int status, Supplier<RestReply> reading) {}

    RestClient(
            HttpClient client,
            URI base,
            Time time,
            Executor workers,
            NettyUpstream.CallTimes times,
            long replyBytes,
            Duration step) {
        this.client = client.disableRetry(true).followRedirect(false);
        this.base = base;
        this.time = time;
        this.workers = workers;
        this.times = times;
        this.slots = new CallSlots(replyBytes);
        this.step = step;
    }

    /** The reply is parsed on a worker, and handed to {@code done} on {@code receiver}. */
    void call(RestCall call, @Nullable String token, Secrets secrets, Executor receiver, Consumer<RestReply> done) {
        long start = time.now();
        // A join, a leave or a sign-in must not wait behind an agent's reads.
        boolean urgent = !call.isRead() || token == null;
        slots.take(
                urgent,
                slot -> workers.execute(() -> Mono.defer(() -> exchange(call, token, secrets, slot))
                        .onErrorResume(failure -> Mono.just(unanswered(call, failure, secrets)))
                        .subscribe(outcome -> workers.execute(() -> {
                            RestReply reply = reply(call, outcome);
                            times.record(call.name(), outcome.status, time.now() - start);
                            receiver.execute(() -> deliver(reply, done, slot));
                        }))));
    }

    private static void deliver(RestReply reply, Consumer<RestReply> done, Slot slot) {
        try {
            done.accept(reply);
        } finally {
            slot.free();
        }
    }

    static String describe(Throwable failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        String text = cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
        for (Throwable each = failure; each != null; each = each.getCause()) {
            if (each instanceof ProxyConnectException) {
                return "The proxy did not let us through (%s). Check A2G_SERVER_PROXY, or HTTPS_PROXY and NO_PROXY."
                        .formatted(text);
            }
            if (each instanceof SSLException) {
                return "TLS was refused (%s). Check the host name; for a private CA set A2G_SERVER_SSL_BUNDLE."
                        .formatted(text);
            }
        }
        return Objects.requireNonNullElse(inPlainWords(failure), text);
    }

    /** The system's own words for these name its calls and error numbers, and differ from one system to the next. */
    private static @Nullable String inPlainWords(Throwable failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        for (Throwable each = failure; each != null; each = each.getCause()) {
            if (each instanceof UnknownHostException) {
                return "the host name was not found. Check A2G_SERVER_URL and the network.";
            }
            if (each instanceof ConnectTimeoutException || each instanceof NoRouteToHostException) {
                return "the host could not be reached. Check A2G_SERVER_URL and the network.";
            }
            if (each instanceof ConnectException) {
                return "the connection was refused or failed. Check the server, any proxy, and A2G_SERVER_URL.";
            }
        }
        boolean wasCut = cause instanceof PrematureCloseException
                || cause instanceof NativeIoException
                || cause instanceof SocketException
                || cause instanceof ClosedChannelException;
        return wasCut ? "the connection was cut." : null;
    }

    private Mono<Outcome> exchange(RestCall call, @Nullable String token, Secrets secrets, Slot slot) {
        JsonNode body = call.body();
        Sinks.One<EventLoop> sent = Sinks.one();
        return client.request(body == null ? HttpMethod.GET : HttpMethod.POST)
                .uri(URI.create(base + call.target()))
                .send((request, out) -> {
                    out.withConnection(
                            connection -> sent.tryEmitValue(connection.channel().eventLoop()));
                    if (token != null) {
                        request.header(HttpHeaderNames.AUTHORIZATION, "Bearer " + token);
                    }
                    if (body == null) {
                        return out;
                    }
                    request.header(HttpHeaderNames.CONTENT_TYPE, "application/json");
                    return out.sendByteArray(Mono.just(Json.bytes(body)));
                })
                .response((response, content) -> receive(call, response, content, secrets, slot))
                .single()
                .timeout(sent.asMono().flatMap(loop -> countDown(timeoutSeconds(call), loop)));
    }

    /**
     * Counts in short steps on the thread that reads the reply, so a pause of the process uses up only one step. A single
     * timer, such as {@code responseTimeout}, could fire after a pause with the reply waiting in the socket.
     */
    private Mono<Long> countDown(int seconds, EventLoop loop) {
        return Mono.delay(step, Schedulers.fromExecutorService(loop))
                .repeat((long) seconds * STEPS_A_SECOND - 1)
                .last();
    }

    private static int timeoutSeconds(RestCall call) {
        return call.isRead() ? READ_TIMEOUT_SECONDS : WRITE_TIMEOUT_SECONDS;
    }

    private Mono<Outcome> receive(
            RestCall call, HttpClientResponse response, Flux<ByteBuf> content, Secrets secrets, Slot slot) {
        int status = response.status().code();
        long retryAfter = RetryAfter.of(response.responseHeaders(), time);
        AtomicLong received = new AtomicLong();
        Flux<ByteBuf> counted =
                content.doOnNext(part -> slot.reserve(COPIES_WHILE_READING * received.addAndGet(part.readableBytes())));
        return Bodies.read(counted, call.maxReplyBytes())
                .map(body -> new Outcome(
                        status,
                        () -> body.length > call.maxReplyBytes()
                                ? RestReply.unusable(
                                        status,
                                        "its reply is too large: the limit is %d bytes."
                                                .formatted(call.maxReplyBytes()))
                                : new ReplyReader(body, secrets, slot::reserve).read(call, status, retryAfter)))
                .onErrorResume(
                        NoMemoryException.class,
                        refusal -> Mono.just(new Outcome(status, () -> withoutBody(call, status, refusal))));
    }

    private Outcome unanswered(RestCall call, Throwable failure, Secrets secrets) {
        return new Outcome(
                0,
                () -> RestReply.unusable(
                        0,
                        failure instanceof TimeoutException
                                ? "waited %d s for an answer from %s.".formatted(timeoutSeconds(call), base)
                                : secrets.hide(describe(failure))));
    }

    private static RestReply reply(RestCall call, Outcome outcome) {
        try {
            return outcome.reading.get();
        } catch (NoMemoryException refusal) {
            return withoutBody(call, outcome.status, refusal);
        } catch (RuntimeException e) {
            // Every call must end with a reply, or its slot is never freed.
            return RestReply.unusable(outcome.status, Problem.of(e).detail());
        }
    }

    /** A write keeps its status, which says whether the join or leave happened. A read can simply be made again. */
    private static RestReply withoutBody(RestCall call, int status, NoMemoryException refusal) {
        boolean again = call.isRead() && status / 100 == 2 && refusal.temporary;
        return RestReply.unusable(again ? 429 : status, String.valueOf(refusal.getMessage()));
    }
}
