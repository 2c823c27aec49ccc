package a2g.sidecar.play.session;

import a2g.sidecar.protocol.wire.SignInFailure;
import a2g.sidecar.support.time.Backoff;
import a2g.sidecar.support.time.RateWindow;
import a2g.sidecar.support.time.Time;
import java.util.random.RandomGenerator;

/** When to sign in: one at a time, and within the 10 challenges and 5 verifications a minute that servers allow. */
final class SignIns {
    private static final Backoff AFTER_REFUSAL = new Backoff(Time.SECOND, 15 * Time.SECOND);
    private static final long LONGEST_RETRY_AFTER = 5 * Time.MINUTE;

    private final RateWindow challenges = new RateWindow(10);
    private final RateWindow verifications = new RateWindow(5);
    private final RandomGenerator random;
    private boolean wanted;
    private boolean running;
    private int failures;
    private long notBefore = Time.LONG_AGO;

    SignIns(RandomGenerator random) {
        this.random = random;
    }

    void want(boolean value) {
        wanted = value;
    }

    long nextStart() {
        return wanted && !running
                ? Math.max(notBefore, Math.max(challenges.nextFree(), verifications.nextFree()))
                : Time.NEVER;
    }

    boolean tryStart(long now) {
        if (now < nextStart()) {
            return false;
        }
        running = true;
        return true;
    }

    void succeeded(long now) {
        ended(SignInFailure.Reached.VERIFICATION, now);
        wanted = false;
        failures = 0;
    }

    void failed(SignInFailure failure, long now) {
        ended(failure.reached(), now);
        Backoff backoff = failure.reached() == SignInFailure.Reached.NOTHING ? Backoff.USUAL : AFTER_REFUSAL;
        long asked = Math.min(failure.retryAfter(), LONGEST_RETRY_AFTER);
        notBefore = now + Math.max(backoff.jittered(++failures, random), asked);
    }

    private void ended(SignInFailure.Reached reached, long now) {
        running = false;
        if (reached != SignInFailure.Reached.NOTHING) {
            challenges.use(now);
        }
        if (reached == SignInFailure.Reached.VERIFICATION) {
            verifications.use(now);
        }
    }
}
