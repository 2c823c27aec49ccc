package a2g.sidecar.protocol.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.net.Threads;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.testing.StillTime;
import io.netty.channel.ConnectTimeoutException;
import java.net.SocketException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerResponse;

/** The server shares the client's event loop, so a slow machine slows its replies and the client's timeout alike. */
@Timeout(60)
class RestClientTest {
    private static final Duration STEP = Duration.ofMillis(25);
    private static final Duration PAST_THE_TIMEOUT = STEP.multipliedBy(30);
    private static final RestCall READ = RestCall.balance();
    private static final RestCall JOIN = RestCall.join("t", Json.object());

    /** One such reply fits in the client's megabyte, and two do not. */
    private static final String LARGE = "[" + "{},".repeat(7000) + "{}]";

    private final Threads threads = new Threads();
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Runnable> unhandled = new LinkedBlockingQueue<>();
    private volatile Function<HttpServerResponse, Publisher<Void>> answer = body("{}");
    private DisposableServer server;
    private RestClient client;

    @BeforeEach
    void start() throws SSLException {
        server = HttpServer.create()
                .host("127.0.0.1")
                .runOn(threads.loops())
                .handle((request, response) -> {
                    asked.add(request.uri());
                    return answer.apply(response);
                })
                .bindNow();
        URI base = URI.create("http://127.0.0.1:" + server.port());
        client = new RestClient(
                Clients.of(base, null, client -> client, threads).rest(),
                base,
                new StillTime(),
                threads.workers(),
                (call, status, nanos) -> {},
                1 << 20,
                STEP);
    }

    @AfterEach
    void stop() {
        server.disposeNow();
        threads.close();
    }

    @Test
    void silenceEnds() {
        answer = response -> Mono.never();

        assertThat(call(READ).join().fault()).startsWith("waited 5 s");
    }

    @Test
    void aServerThatIsDownIsToldInPlainWords() {
        server.disposeNow();

        assertThat(call(READ).join().fault()).startsWith("the connection was refused");
    }

    @Test
    void aCutConnectionIsToldInPlainWords() {
        answer = response -> response.withConnection(Connection::dispose).neverComplete();

        assertThat(call(JOIN).join().fault()).isEqualTo("the connection was cut.");
    }

    @Test
    void otherNetworkFailuresAreToldInPlainWords() {
        assertThat(RestClient.describe(new IllegalStateException(new UnknownHostException("Failed to resolve [A(1)]"))))
                .startsWith("the host name was not found");
        assertThat(RestClient.describe(new ConnectTimeoutException("after 5000 ms")))
                .startsWith("the host could not be reached");
        assertThat(RestClient.describe(new SocketException("Connection reset"))).isEqualTo("the connection was cut.");
    }

    @Test
    void onlyARefusalCarriesTheServersOwnWords() {
        Mono<String> said = Mono.just("{\"error\":{\"message\":\"Too\\nlow\"}}");
        answer = response -> response.status(400).sendString(said);
        assertThat(call(JOIN)
                        .join()
                        .problem(JOIN)
                        .toJson()
                        .path("serverMessage")
                        .asString(""))
                .isEqualTo("Too low");

        answer = response -> response.status(500).sendString(said);
        assertThat(call(JOIN).join().problem(JOIN).toJson().has("serverMessage"))
                .isFalse();
    }

    @Test
    void aReplyThatTricklesForEverEnds() {
        answer = response ->
                response.sendString(Flux.interval(STEP).onBackpressureDrop().map(tick -> " "));

        assertThat(call(READ).join().fault()).startsWith("waited 5 s");
    }

    @Test
    void aStandstillWithTheReplyInTheSocketIsNoTimeout() {
        answer = response -> response.sendString(Mono.just("{}")).then().doOnSuccess(written -> standStill());

        assertThat(call(READ).join().status()).isEqualTo(200);
    }

    @Test
    void waitingForASlotIsNoTimeoutAndAJoinGoesFirst() throws InterruptedException {
        List<Runnable> held = new ArrayList<>();
        for (int i = 0; i < CallSlots.SLOTS; i++) {
            call(READ, unhandled::add);
            held.add(unhandled.take());
        }
        CompletableFuture<RestReply> read = call(READ);
        CompletableFuture<RestReply> join = call(JOIN);
        standStill();
        assertThat(asked).hasSize(CallSlots.SLOTS);

        held.get(0).run();

        assertThat(List.of(read.join(), join.join())).allMatch(RestReply::isOk);
        assertThat(asked).endsWith(JOIN.target(), READ.target());
    }

    @Test
    void aLargeReadIsRefusedUntilTheOneBeforeItIsHandled() throws InterruptedException {
        Runnable first = holdALargeReply();

        assertThat(call(READ).join().problem(READ).code()).isEqualTo(Code.RATE_LIMITED);
        first.run();
        assertThat(call(READ).join().body(READ)).hasSize(7001);
    }

    @Test
    void aJoinKeepsItsOutcomeWhenTheMemoryIsTaken() throws InterruptedException {
        holdALargeReply();
        assertThat(call(JOIN).join().status()).isEqualTo(200);

        answer = body("x".repeat(900_000));
        assertThat(call(JOIN).join().status()).isEqualTo(200);

        answer = response -> response.status(409).sendString(Mono.just("{\"code\":\"TABLE_FULL\"}"));
        assertThat(call(JOIN).join().problem(JOIN).code()).isEqualTo(Code.TABLE_FULL);
    }

    @Test
    void aReplyThatCouldNeverFitSaysSo() {
        answer = body("[" + "{},".repeat(20_000) + "{}]");

        RestReply reply = call(READ).join();

        assertThat(reply.isWorthRetrying()).isFalse();
        assertThat(reply.problem(READ).code()).isEqualTo(Code.UPSTREAM_ERROR);
        assertThat(reply.fault()).contains("more memory");
    }

    private Runnable holdALargeReply() throws InterruptedException {
        answer = body(LARGE);
        call(READ, unhandled::add);
        return unhandled.take();
    }

    private static void standStill() {
        new CompletableFuture<Boolean>()
                .completeOnTimeout(true, PAST_THE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private static Function<HttpServerResponse, Publisher<Void>> body(String text) {
        return response -> response.sendString(Mono.just(text));
    }

    private CompletableFuture<RestReply> call(RestCall call) {
        return call(call, Runnable::run);
    }

    private CompletableFuture<RestReply> call(RestCall call, Executor receiver) {
        CompletableFuture<RestReply> reply = new CompletableFuture<>();
        client.call(call, "token", new Secrets(), receiver, reply::complete);
        return reply;
    }
}
