package a2g.sidecar.protocol.identity;

import a2g.sidecar.protocol.identity.SigningException.Code;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Holds one challenge until a person signs it. It is pending for as long as its future is not done. */
final class PersonSigner implements Signer {
    /** A nonce lasts 5 minutes, and the signature still has to reach the server. */
    static final Duration MAX_WAIT = Duration.ofSeconds(290);

    /** About an hour's worth. */
    private static final int EARLIER_KEPT = 12;

    private record Request(PendingChallenge challenge, CompletableFuture<String> signature) {
        void expire(String why) {
            signature.completeExceptionally(new SigningException(Code.CHALLENGE_EXPIRED, why));
        }

        void timeOut() {
            expire("Nobody signed the challenge by " + challenge.expiresAt() + ".");
        }
    }

    private final String address;
    private final Clock clock;
    private final AtomicReference<@Nullable Request> latest = new AtomicReference<>();

    /** The messages before the latest, newest first, so that a late signature can be told from a wrong one. */
    private final Deque<String> earlier = new ConcurrentLinkedDeque<>();

    PersonSigner(String address, Clock clock) {
        this.address = address;
        this.clock = clock;
    }

    @Override
    public String address() {
        return address;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Neither callback can fail.
    public CompletableFuture<String> sign(ChallengeCheck.Passed challenge) {
        Instant now = clock.instant();
        Instant expiresAt = now.plus(MAX_WAIT);
        Instant stated = challenge.expirationTime();
        // An expiry in the past is ignored: it passed the check, so it is due to clock skew.
        if (stated != null && stated.isAfter(now) && stated.isBefore(expiresAt)) {
            expiresAt = stated;
        }
        Request request =
                new Request(new PendingChallenge(challenge.message(), address, expiresAt), new CompletableFuture<>());
        replaceWith(request);
        CompletableFuture<Boolean> timer = new CompletableFuture<Boolean>()
                .completeOnTimeout(true, Duration.between(now, expiresAt).toNanos(), TimeUnit.NANOSECONDS);
        timer.thenRun(request::timeOut);
        request.signature().whenComplete((signature, failure) -> timer.cancel(false));
        return request.signature();
    }

    void withdraw() {
        replaceWith(null);
    }

    @Nullable
    PendingChallenge pending() {
        Request request = open();
        return request == null ? null : request.challenge();
    }

    void submit(String signature) throws SigningException {
        Request request = open();
        if (request == null) {
            throw noChallenge();
        }
        String verified;
        try {
            verified = verify(request.challenge().message(), signature);
        } catch (SigningException wrong) {
            if (earlier.stream().noneMatch(message -> isSignatureOf(message, signature))) {
                throw wrong;
            }
            throw new SigningException(
                    Code.CHALLENGE_EXPIRED, "The signature is of a challenge that has expired. Sign the current one.");
        }
        if (!request.signature().complete(verified)) {
            throw noChallenge();
        }
    }

    private String verify(String message, String signature) throws SigningException {
        return Eip191.verify(message.getBytes(StandardCharsets.UTF_8), signature, address);
    }

    private boolean isSignatureOf(String message, String signature) {
        try {
            verify(message, signature);
            return true;
        } catch (SigningException e) {
            return false;
        }
    }

    static SigningException noChallenge() {
        return new SigningException(Code.NO_CHALLENGE, "No challenge is waiting for a signature.");
    }

    private void replaceWith(@Nullable Request next) {
        Request previous = latest.getAndSet(next);
        if (previous != null) {
            earlier.addFirst(previous.challenge().message());
            if (earlier.size() > EARLIER_KEPT) {
                earlier.pollLast();
            }
            previous.expire("A newer challenge replaced this one.");
        }
    }

    private @Nullable Request open() {
        Request request = latest.get();
        if (request == null) {
            return null;
        }
        // The timer pauses while the machine is suspended, so the clock is checked too.
        if (!clock.instant().isBefore(request.challenge().expiresAt())) {
            request.timeOut();
        }
        return request.signature().isDone() ? null : request;
    }
}
