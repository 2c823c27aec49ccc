package a2g.sidecar.upstream;

import a2g.sidecar.json.Json;
import a2g.sidecar.net.Bodies;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.RestCall;
import a2g.sidecar.wire.RestReply;
import a2g.sidecar.wire.Secrets;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import java.net.URI;
import java.time.Duration;
import java.util.Date;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import tools.jackson.databind.JsonNode;

/** Makes one attempt at a REST call. It follows no redirect, so the token goes to the configured server alone. */
final class RestClient {
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration WRITE_TIMEOUT = Duration.ofSeconds(10);

    private final HttpClient client;
    private final URI base;
    private final Time time;
    private final Executor workers;
    private final NettyUpstream.CallTimes times;

    private record Raw(int status, byte[] body, long retryAfter) {}

    RestClient(HttpClient client, URI base, Time time, Executor workers, NettyUpstream.CallTimes times) {
        this.client = client.disableRetry(true).followRedirect(false);
        this.base = base;
        this.time = time;
        this.workers = workers;
        this.times = times;
    }

    /** {@code done} runs on a worker, where a large reply can be parsed without holding up the sockets. */
    void call(RestCall call, @Nullable String token, Secrets secrets, Consumer<RestReply> done) {
        long start = time.now();
        Duration timeout = call.isRead() ? READ_TIMEOUT : WRITE_TIMEOUT;
        Consumer<RestReply> timed = reply -> {
            times.record(call.name(), reply.status(), time.now() - start);
            done.accept(reply);
        };
        workers.execute(() -> Mono.defer(() -> exchange(call, token))
                .timeout(timeout)
                .subscribe(
                        raw -> workers.execute(() -> timed.accept(reply(call, raw, secrets))),
                        failure -> workers.execute(() -> timed.accept(RestReply.unusable(
                                0,
                                failure instanceof TimeoutException
                                        ? "waited %d s for an answer from %s.".formatted(timeout.toSeconds(), base)
                                        : secrets.hide(describe(failure)))))));
    }

    static String describe(Throwable failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        String text = cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof SSLException) {
                return "TLS was refused (%s). Check the host name; for a private CA set A2G_SERVER_SSL_BUNDLE."
                        .formatted(text);
            }
        }
        return text;
    }

    private Mono<Raw> exchange(RestCall call, @Nullable String token) {
        JsonNode body = call.body();
        return client.request(body == null ? HttpMethod.GET : HttpMethod.POST)
                .uri(URI.create(base + call.target()))
                .send((request, out) -> {
                    if (token != null) {
                        request.header(HttpHeaderNames.AUTHORIZATION, "Bearer " + token);
                    }
                    if (body == null) {
                        return out;
                    }
                    request.header(HttpHeaderNames.CONTENT_TYPE, "application/json");
                    return out.sendByteArray(Mono.just(Json.bytes(body)));
                })
                .response((response, content) -> Bodies.read(content, call.maxReplyBytes())
                        .map(bytes -> new Raw(
                                response.status().code(),
                                bytes,
                                retryAfter(response.responseHeaders().get(HttpHeaderNames.RETRY_AFTER)))))
                .single();
    }

    private static RestReply reply(RestCall call, Raw raw, Secrets secrets) {
        return raw.body.length > call.maxReplyBytes()
                ? RestReply.unusable(
                        raw.status, "its reply is too large: the limit is %d bytes.".formatted(call.maxReplyBytes()))
                : RestReply.of(raw.status, raw.body, raw.retryAfter, secrets);
    }

    /** Seconds, or an HTTP date. */
    @SuppressWarnings("JavaUtilDate") // Netty's parser gives one.
    private long retryAfter(@Nullable String header) {
        if (header == null) {
            return 0;
        }
        if (header.strip().matches("\\d{1,12}(\\.\\d{1,9})?")) {
            return Time.span(0, Math.round(Double.parseDouble(header) * 1000));
        }
        Date date = DateFormatter.parseHttpDate(header);
        return date == null ? 0 : Time.span(time.wallMillis(), date.getTime());
    }
}
