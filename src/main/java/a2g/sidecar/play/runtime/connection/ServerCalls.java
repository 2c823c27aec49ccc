package a2g.sidecar.play.runtime.connection;

import a2g.sidecar.play.session.Account;
import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.support.memory.Recent;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Futures;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Backoff;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;

/** REST calls with our token. A read is tried up to three times; any call is made again after a 401, once. */
public final class ServerCalls {
    private static final int MAX_IN_FLIGHT = 10_000;
    private static final int READ_ATTEMPTS = 3;
    private static final long LONGEST_RETRY_AFTER = 5 * Time.SECOND;
    private static final long LONGEST_HOLD = Time.DAY;
    private static final long LONGEST_WAIT_FOR_TOKEN = 10 * Time.SECOND;

    private final ServerConnection connection;
    private final Account account;
    private final Outbox outbox;
    private final Upstream upstream;
    private final Executor owner;
    private final Timers timers;
    /** By path, the calls that the server has told us not to make for a long while. */
    private final Recent<Hold> holds = new Recent<>(1000);

    private int inFlight;
    private long noRenewalBefore = Time.LONG_AGO;

    public ServerCalls(
            ServerConnection connection,
            Account account,
            Outbox outbox,
            Upstream upstream,
            Executor owner,
            Timers timers) {
        this.connection = connection;
        this.account = account;
        this.outbox = outbox;
        this.upstream = upstream;
        this.owner = owner;
        this.timers = timers;
    }

    /** The JSON that a successful call gives, or its problem. */
    public CompletableFuture<JsonNode> fetch(RestCall call) {
        return call(call).thenApply(reply -> reply.body(call));
    }

    /** Fails only if the server cannot have carried the call out. */
    public CompletableFuture<RestReply> call(RestCall call) {
        return call(call, () -> true);
    }

    /** {@code wanted} is asked just before each attempt leaves. */
    public CompletableFuture<RestReply> call(RestCall call, BooleanSupplier wanted) {
        if (inFlight >= MAX_IN_FLIGHT) {
            return CompletableFuture.failedFuture(new Problem(
                    Code.TOO_MANY, "%d calls to the server are waiting. Wait for some to end.".formatted(inFlight)));
        }
        Hold hold = holds.get(call.path());
        if (hold != null && timers.now() < hold.until) {
            return CompletableFuture.completedFuture(RestReply.notCalled(hold.until - timers.now()));
        }
        inFlight++;
        CompletableFuture<RestReply> result = new CompletableFuture<>();
        Futures.whenDone(result, (reply, failure) -> inFlight--);
        attempt(new Pending(call, wanted, result), 1, false);
        return result;
    }

    /** Completes when {@code awaited} has ended in any way, or {@code longest} after this batch's calls have left. */
    public CompletableFuture<Boolean> atMost(long longest, CompletableFuture<?> awaited) {
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        Timers.Timer timeout = timers.timer(() -> ended.complete(false));
        outbox.later(() -> timeout.set(ended.isDone() ? Time.NEVER : timers.now() + longest));
        Futures.whenDone(awaited, (value, failure) -> {
            timeout.cancel();
            ended.complete(true);
        });
        return ended;
    }

    public Problem notConnected() {
        Failure error = connection.lastError();
        return new Problem(
                Code.NOT_CONNECTED,
                "The sidecar is not connected to the server%s. Try again when /v1/status is READY."
                        .formatted(error == null ? "" : " (" + error.code() + ")"));
    }

    private record Hold(long until) {}

    private record Pending(RestCall call, BooleanSupplier wanted, CompletableFuture<RestReply> result) {}

    private void attempt(Pending pending, int number, boolean renewed) {
        outbox.later(() -> {
            String token = account.token();
            if (token == null || !pending.wanted.getAsBoolean()) {
                owner.execute(() -> pending.result.completeExceptionally(notConnected()));
            } else {
                upstream.call(pending.call, token, reply -> replied(pending, number, renewed, token, reply));
            }
        });
    }

    private void replied(Pending pending, int number, boolean renewed, String token, RestReply reply) {
        if (reply.status() == 401 && renewed) {
            // A new token did not help, and sign-ins are too scarce to spend on this again and again.
            noRenewalBefore = timers.now() + Time.MINUTE;
            pending.result.complete(reply);
        } else if (reply.status() == 401 && timers.now() >= noRenewalBefore) {
            withNewToken(token, pending.result, () -> attempt(pending, number, true));
        } else if (pending.call.isRead()
                && reply.isWorthRetrying()
                && number < READ_ATTEMPTS
                && reply.retryAfter() <= LONGEST_RETRY_AFTER) {
            long delay = Math.max(reply.retryAfter(), Backoff.USUAL.after(number));
            timers.after(delay, () -> attempt(pending, number + 1, renewed));
        } else {
            if (reply.isWorthRetrying() && reply.retryAfter() > LONGEST_RETRY_AFTER) {
                holds.put(pending.call.path(), new Hold(timers.now() + Math.min(reply.retryAfter(), LONGEST_HOLD)));
            }
            pending.result.complete(reply);
        }
    }

    private void withNewToken(String refused, CompletableFuture<RestReply> result, Runnable again) {
        if (!refused.equals(account.token())) {
            again.run();
            return;
        }
        Futures.whenDone(atMost(LONGEST_WAIT_FOR_TOKEN, connection.renewToken()), (came, failure) -> {
            if (Boolean.TRUE.equals(came)) {
                again.run();
            } else {
                result.completeExceptionally(notConnected());
            }
        });
    }
}
