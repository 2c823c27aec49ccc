package a2g.sidecar.protocol.upstream;

import a2g.sidecar.protocol.identity.Identity;
import a2g.sidecar.protocol.identity.SigningException;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReplies;
import a2g.sidecar.protocol.wire.RestReplies.Challenge;
import a2g.sidecar.protocol.wire.RestReplies.Grant;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.protocol.wire.SignInFailure;
import a2g.sidecar.protocol.wire.SignInFailure.Reached;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** One sign-in: challenge, signature, verification. */
record SignIn(
        RestClient rest,
        Identity identity,
        Secrets secrets,
        WireLog log,
        Time time,
        Executor owner,
        Upstream.SignInListener listener) {

    /** A person's challenge that expires sooner than this counts as a failure, so that the retry backs off. */
    private static final long RENEW_AT_ONCE_AFTER = 10 * Time.SECOND;

    void start() {
        call(RestCall.challenge(identity.address()), Reached.CHALLENGE, body -> sign(RestReplies.challenge(body)));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes reach the listener.
    private void sign(Challenge challenge) {
        long asked = time.now();
        CompletableFuture<String> signature = identity.sign(challenge.message(), challenge.nonce());
        if (identity.needsPerson() && !signature.isDone()) {
            owner.execute(listener::awaitingPerson);
        }
        signature.whenComplete((signed, failure) -> {
            Throwable cause = failure == null || failure instanceof SigningException ? failure : failure.getCause();
            if (failure == null) {
                verify(signed, challenge.nonce());
            } else if (!(cause instanceof SigningException refused)) {
                fail(Problem.of(failure), Reached.CHALLENGE);
            } else if (refused.code() == SigningException.Code.CHALLENGE_EXPIRED
                    && time.now() - asked > RENEW_AT_ONCE_AFTER) {
                start();
            } else {
                fail(refused.code().name(), String.valueOf(refused.getMessage()), Reached.CHALLENGE, 0);
            }
        });
    }

    private void verify(String signature, String nonce) {
        call(RestCall.verify(identity.address(), signature, nonce), Reached.VERIFICATION, body -> {
            Grant grant = RestReplies.grant(body);
            secrets.add(grant.token());
            secrets.add(grant.sessionId());
            owner.execute(() -> listener.granted(grant));
        });
    }

    /** The reply is read with no secret hidden, since a server may grant a token that we have had before. */
    private void call(RestCall call, Reached reached, Consumer<JsonNode> next) {
        rest.call(call, null, new Secrets(), Runnable::run, reply -> {
            try {
                log.called(call, reply);
                if (reply.isOk()) {
                    next.accept(reply.body(call));
                } else {
                    refused(call, reply, reached);
                }
            } catch (RuntimeException e) {
                fail(Problem.of(e), reached);
            }
        });
    }

    private void refused(RestCall call, RestReply reply, Reached reached) {
        Failure failure = reply.failure(call);
        boolean unreached = reply.status() == 0 && reached == Reached.CHALLENGE;
        fail(failure.code(), failure.message(), unreached ? Reached.NOTHING : reached, reply.retryAfter());
    }

    private void fail(Problem problem, Reached reached) {
        fail(problem.code().name(), problem.detail(), reached, 0);
    }

    private void fail(String code, String message, Reached reached, long retryAfter) {
        Failure failure = new Failure(secrets.hide(code), secrets.hide(message), null);
        owner.execute(() -> listener.failed(new SignInFailure(failure, reached, retryAfter)));
    }
}
