package a2g.sidecar.play.runtime;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.tools.Provider;
import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.play.decision.Tools;
import a2g.sidecar.play.limits.price.Prices;
import a2g.sidecar.play.runtime.control.Caller;
import a2g.sidecar.play.table.Decision;
import a2g.sidecar.play.table.Receipt;
import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.record.books.BooksRuntime;
import a2g.sidecar.record.events.EventSink;
import a2g.sidecar.record.events.Poll;
import a2g.sidecar.support.config.Control;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Futures;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/**
 * The service behind REST and MCP. Any thread may call it. A reply is given on the network's thread, after what the
 * call changed is on disk; a refusal is a {@link Problem}.
 */
public final class Sidecar {
    private final Engine engine;
    private final RuntimeLoop loop;
    private final Executor network;
    private final Executor workers;
    private final Upstream upstream;
    private final RuntimeMeters meters;
    private List<Runnable> replies = new ArrayList<>();

    /** Takes up the saved state. Nothing runs before {@link #start}. */
    public Sidecar(Setup setup, Wiring wiring, RuntimeLoop loop, Executor network, RuntimeMeters meters)
            throws IOException {
        this.engine = new Engine(setup, wiring);
        this.loop = loop;
        this.network = network;
        this.workers = wiring.workers();
        this.upstream = wiring.upstream();
        this.meters = meters;
        engine.start();
    }

    /** To be asked before {@link #start}. */
    public BooksRuntime forBooks() {
        return new BooksFeed(
                loop,
                this::wallet,
                engine.status,
                engine.events,
                engine.connection,
                engine.lossWatch,
                engine.limits.exposure(),
                engine.seats);
    }

    public void start() {
        loop.start(this::finishBatch);
    }

    /** Drains for good, then ends the streams and polls. Completes whether or not every table could be left. */
    public CompletableFuture<Boolean> wrapUp() {
        return onRuntimeAsync(() -> engine.departures.drain(true).handle((drained, failure) -> {
            engine.streams.endAll();
            engine.longPolls.endAll();
            return failure == null;
        }));
    }

    public void stop() throws InterruptedException {
        loop.stop();
        upstream.closeSocket();
    }

    public boolean isLive() {
        return !loop.isHung();
    }

    /** The name that the server gives itself, once it has. */
    public @Nullable String serverId() {
        return engine.status.serverId();
    }

    public boolean isReady() {
        return engine.status.isReady() && isLive();
    }

    public CompletableFuture<Vitals> vitals() {
        return onRuntime(() -> engine.status.vitals(engine.streams.count()));
    }

    public CompletableFuture<JsonNode> status() {
        return onRuntime(engine.status::view);
    }

    public CompletableFuture<JsonNode> games() {
        return onRuntimeAsync(engine.specs::list);
    }

    public CompletableFuture<GameSpec> game(String gameType) {
        return onRuntimeAsync(() -> engine.specs.get(gameType).copy());
    }

    /** The prices now in force. */
    public Prices prices() {
        return engine.limits.prices();
    }

    public CompletableFuture<JsonNode> lobby(@Nullable String gameType) {
        return onRuntimeAsync(() -> engine.lobby.list(gameType));
    }

    public CompletableFuture<JsonNode> createTable(JsonNode body) {
        return onRuntimeAsync(() -> engine.lobby.create(body).copy());
    }

    public CompletableFuture<JsonNode> join(String tableId, JsonNode body) {
        return onRuntimeAsync(() -> engine.joins.join(tableId, body));
    }

    public CompletableFuture<JsonNode> leave(String tableId, boolean afterRound) {
        return onRuntimeAsync(
                () -> (afterRound ? engine.departures.leaveAfterRound(tableId) : engine.departures.leave(tableId))
                        .thenApply(left -> Json.object().put("tableId", tableId).put("status", "left")));
    }

    public CompletableFuture<JsonNode> tables() {
        return onRuntime(() ->
                list("tables", engine.seats.seated().map(seat -> seat.table().view())));
    }

    public CompletableFuture<JsonNode> table(String tableId) {
        return onRuntime(() -> engine.seats.require(tableId).table().view());
    }

    public CompletableFuture<JsonNode> decisions(@Nullable String tableId) {
        return onRuntime(
                () -> list("decisions", engine.decisions.byDeadline(tableId).map(engine.decisions::view)));
    }

    public CompletableFuture<JsonNode> decision(String decisionId) {
        return onRuntime(() -> engine.decisions.view(engine.decisions.require(decisionId)));
    }

    /** JSON null if none comes in time. */
    public CompletableFuture<JsonNode> nextDecision(@Nullable String tableId, Duration wait) {
        return onRuntimeAsync(() -> engine.longPolls.await(wait.toNanos(), lastChance -> {
            Decision next = engine.decisions.next(tableId);
            if (next != null) {
                return engine.decisions.view(next);
            }
            return lastChance ? NullNode.getInstance() : null;
        }));
    }

    /** {@code providerName} is the LLM provider whose rules the tools keep to, if any. */
    public CompletableFuture<JsonNode> tools(String decisionId, @Nullable String providerName) {
        Provider provider = Tools.provider(providerName);
        return onRuntime(() -> engine.decisions.require(decisionId).tools())
                .thenApplyAsync(write -> Tools.reply(provider, write.get()), workers);
    }

    /** The tools of a decision that no table has open, such as a recorded one. */
    public CompletableFuture<JsonNode> offerTools(String gameType, JsonNode offers, @Nullable String providerName) {
        return game(gameType).thenApplyAsync(spec -> Tools.reply(spec, offers, providerName), workers);
    }

    /** {@code answer} is asked on the caller's thread; a body that it refuses counts as a rejected action too. */
    public CompletableFuture<Receipt> act(String decisionId, Supplier<Answer> answer) {
        Answer given = counted(answer);
        return onRuntimeAsync(() -> Futures.attempt(() -> engine.answers.answer(decisionId, given))
                .whenComplete((receipt, failure) -> {
                    if (failure != null) {
                        meters.actionRejected(Problem.of(failure).code());
                    }
                }));
    }

    public CompletableFuture<JsonNode> pass(String decisionId, @Nullable JsonNode note) {
        return onRuntimeAsync(() -> engine.answers
                .pass(decisionId, note)
                .thenApply(closed -> Json.object().put("status", "passed")));
    }

    /** Fails if there is no room for another stream. */
    public CompletableFuture<Boolean> admitStream() {
        return onRuntime(() -> {
            engine.streams.requireRoom();
            return true;
        });
    }

    public void openStream(EventSink sink, @Nullable String tableId, @Nullable String lastEventId) {
        loop.execute(() -> engine.streams.open(sink, tableId, lastEventId));
    }

    /** A sink has become ready or closed. The next batch sees to it. */
    public void streamChanged() {
        loop.execute(() -> {});
    }

    public CompletableFuture<JsonNode> pollEvents(@Nullable String tableId, @Nullable String after, Duration wait) {
        return onRuntimeAsync(() -> {
            Poll poll = new Poll(engine.events, engine.status, tableId, after);
            return engine.longPolls.await(wait.toNanos(), lastChance -> poll.take(engine.time.now(), lastChance));
        });
    }

    /** The server's reply to one of its wallet calls, as it is. */
    public CompletableFuture<JsonNode> wallet(RestCall call) {
        return onRuntimeAsync(() -> engine.calls.fetch(call));
    }

    public CompletableFuture<JsonNode> pause(Caller caller) {
        return statusAfter(() -> engine.controls.pause(caller));
    }

    public CompletableFuture<JsonNode> resume(Caller caller) {
        return statusAfter(() -> engine.controls.resume(caller));
    }

    public CompletableFuture<JsonNode> drain(Caller caller) {
        return onRuntimeAsync(() -> engine.controls.drain(caller).thenApply(drained -> engine.status.view()));
    }

    public CompletableFuture<JsonNode> undrain(Caller caller) {
        return statusAfter(() -> engine.controls.undrain(caller));
    }

    public void controlFileChanged(Control control) {
        loop.execute(() -> engine.controls.fileChanged(control));
    }

    public void controlFileBroke(String error) {
        loop.execute(() -> engine.controls.fileBroke(error));
    }

    private CompletableFuture<JsonNode> statusAfter(Runnable change) {
        return onRuntime(() -> {
            change.run();
            return engine.status.view();
        });
    }

    private <T> T counted(Supplier<T> step) {
        try {
            return step.get();
        } catch (Problem refusal) {
            meters.actionRejected(refusal.code());
            throw refusal;
        }
    }

    private static JsonNode list(String name, Stream<? extends JsonNode> items) {
        return Json.object().set(name, Json.array().addAll(items.toList()));
    }

    private <T> CompletableFuture<T> onRuntime(Supplier<T> work) {
        return onRuntimeAsync(() -> CompletableFuture.completedFuture(work.get()));
    }

    private <T> CompletableFuture<T> onRuntimeAsync(Supplier<CompletableFuture<T>> work) {
        CompletableFuture<T> reply = new CompletableFuture<>();
        loop.execute(() -> {
            CompletableFuture<T> result = Futures.attempt(work);
            if (!result.isDone()) {
                // A poll whose caller has hung up stops waiting.
                Futures.whenDone(reply, (value, failure) -> {
                    if (reply.isCancelled()) {
                        loop.execute(() -> result.cancel(false));
                    }
                });
            }
            Futures.whenDone(
                    result,
                    (value, failure) -> replies.add(
                            failure == null
                                    ? () -> reply.complete(value)
                                    : () -> reply.completeExceptionally(failure)));
        });
        return reply;
    }

    private long finishBatch(long queuedAt) {
        engine.finishBatch();
        if (!replies.isEmpty()) {
            List<Runnable> due = replies;
            replies = new ArrayList<>();
            network.execute(() -> due.forEach(Runnable::run));
        }
        if (queuedAt != Time.NEVER) {
            meters.delay(engine.time.now() - queuedAt);
        }
        return engine.nextWake();
    }
}
