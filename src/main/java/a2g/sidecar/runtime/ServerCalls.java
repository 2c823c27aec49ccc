package a2g.sidecar.runtime;

import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.time.Backoff;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.RestCall;
import a2g.sidecar.wire.RestReply;
import a2g.sidecar.wire.ServerMessage.Failure;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;

/** REST calls with our token. A read is tried up to three times; any call is made again after a 401, once. */
final class ServerCalls {
    private static final int MAX_IN_FLIGHT = 2 * Seats.MAX_TABLES;
    private static final int READ_ATTEMPTS = 3;
    private static final long LONGEST_RETRY_AFTER = 5 * Time.SECOND;
    private static final long LONGEST_WAIT_FOR_TOKEN = 10 * Time.SECOND;

    private final Engine engine;
    private CompletableFuture<Boolean> nextToken = new CompletableFuture<>();
    private int inFlight;
    private long noRenewalBefore = Time.LONG_AGO;

    ServerCalls(Engine engine) {
        this.engine = engine;
    }

    /** The JSON that a successful call gives, or its problem. */
    CompletableFuture<JsonNode> fetch(RestCall call) {
        return call(call).thenApply(reply -> reply.body(call));
    }

    /** Fails only if the server cannot have carried the call out. */
    CompletableFuture<RestReply> call(RestCall call) {
        return call(call, () -> true);
    }

    /** {@code wanted} is asked just before each attempt leaves. */
    CompletableFuture<RestReply> call(RestCall call, BooleanSupplier wanted) {
        if (inFlight >= MAX_IN_FLIGHT) {
            return CompletableFuture.failedFuture(new Problem(
                    Code.TOO_MANY, "%d calls to the server are waiting. Wait for some to end.".formatted(inFlight)));
        }
        inFlight++;
        CompletableFuture<RestReply> result = new CompletableFuture<>();
        Futures.whenDone(result, (reply, failure) -> inFlight--);
        attempt(new Pending(call, wanted, result), 1, false);
        return result;
    }

    void tokenRenewed() {
        CompletableFuture<Boolean> renewed = nextToken;
        nextToken = new CompletableFuture<>();
        renewed.complete(true);
    }

    Problem notConnected() {
        Failure error = engine.link.session.lastError();
        return new Problem(
                Code.NOT_CONNECTED,
                "The sidecar is not connected to the server%s. Try again when /v1/status is READY."
                        .formatted(error == null ? "" : " (" + error.code() + ")"));
    }

    private record Pending(RestCall call, BooleanSupplier wanted, CompletableFuture<RestReply> result) {}

    private void attempt(Pending pending, int number, boolean renewed) {
        engine.outbox.later(() -> {
            String token = engine.account.token();
            if (token == null || !pending.wanted.getAsBoolean()) {
                engine.wiring.owner().execute(() -> pending.result.completeExceptionally(notConnected()));
            } else {
                engine.wiring
                        .upstream()
                        .call(pending.call, token, reply -> replied(pending, number, renewed, token, reply));
            }
        });
    }

    private void replied(Pending pending, int number, boolean renewed, String token, RestReply reply) {
        if (reply.status() == 401 && renewed) {
            // A new token did not help, and sign-ins are too scarce to spend on this again and again.
            noRenewalBefore = engine.time.now() + Time.MINUTE;
            pending.result.complete(reply);
        } else if (reply.status() == 401 && engine.time.now() >= noRenewalBefore) {
            withNewToken(token, pending.result, () -> attempt(pending, number, true));
        } else if (pending.call.isRead()
                && reply.isWorthRetrying()
                && number < READ_ATTEMPTS
                && reply.retryAfter() <= LONGEST_RETRY_AFTER) {
            long delay = Math.max(reply.retryAfter(), Backoff.USUAL.after(number));
            engine.timers.after(delay, () -> attempt(pending, number + 1, renewed));
        } else {
            pending.result.complete(reply);
        }
    }

    private void withNewToken(String refused, CompletableFuture<RestReply> result, Runnable again) {
        if (!refused.equals(engine.account.token())) {
            again.run();
            return;
        }
        engine.link.session.renewToken();
        Futures.whenDone(engine.atMost(LONGEST_WAIT_FOR_TOKEN, nextToken), (came, failure) -> {
            if (Boolean.TRUE.equals(came)) {
                again.run();
            } else {
                result.completeExceptionally(notConnected());
            }
        });
    }
}
