package a2g.sidecar.play.session;

import a2g.sidecar.protocol.wire.ClientMessage;
import a2g.sidecar.protocol.wire.Envelope;
import a2g.sidecar.protocol.wire.RestReplies.Grant;
import a2g.sidecar.protocol.wire.ServerMessage;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.protocol.wire.SignInFailure;
import a2g.sidecar.support.time.Backoff;
import a2g.sidecar.support.time.Time;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connection to the server.
 *
 * <pre>
 * SIGNING_IN     -> WAITING         a token is granted, or was saved
 * WAITING        -> OPENING         the backoff is over
 * OPENING        -> AUTHENTICATING  hello, with no seat held and no join under way
 * OPENING        -> RESUMING        hello, with either
 * AUTHENTICATING -> READY           authenticated
 * RESUMING       -> READY           every table has reported and, if a join was under way, the balance has come
 * RESUMING       -> READY           some of that has come, and 5 s are over
 * any socket     -> WAITING         a close, silence, or a passing error in the handshake
 * any socket     -> SIGNING_IN      AUTH_*, a refused handshake, an unanswered or impossible resume, three cut short
 * any            -> FAILED          ACCOUNT_NOT_LINKED, VERSION_UNSUPPORTED
 * </pre>
 */
public final class Session {
    public enum Phase {
        SIGNING_IN,
        WAITING,
        OPENING,
        AUTHENTICATING,
        RESUMING,
        READY,
        FAILED
    }

    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final long HANDSHAKE_TIMEOUT = 10 * Time.SECOND;
    private static final long RESUME_TIMEOUT = 5 * Time.SECOND;
    private static final long LONGEST_RETRY_AFTER = Time.MINUTE;

    /** A close may be a refusal or only another drop. Seats are given up when it keeps happening. */
    private static final int HANDSHAKES_CUT_SHORT = 3;

    /** A connection that ends sooner than this earns no retry at once. */
    private static final long STEADY = 250 * Time.MILLISECOND;

    private final SessionEffects effects;
    private final Account account;
    private final Time time;
    private final RandomGenerator random;
    private final Heartbeat heartbeat;
    private final SignIns signIns;
    private final Housekeeping housekeeping;

    private Phase phase = Phase.SIGNING_IN;
    private long since;
    private long until = Time.NEVER;
    private long droppedAt;
    private long askedToWait;
    private int failures;
    private int flaps;
    private int cutShort;
    private boolean tableReported;
    private boolean awaitingReports;
    private boolean awaitingBalance;
    private @Nullable String lastSeenMessageId;
    private @Nullable Failure lastError;

    public Session(SessionEffects effects, Account account, long idleTimeout, Time time, RandomGenerator random) {
        this.effects = effects;
        this.account = account;
        this.heartbeat = new Heartbeat(idleTimeout);
        this.time = time;
        this.random = random;
        this.signIns = new SignIns(random);
        this.housekeeping = new Housekeeping(effects);
    }

    public Phase phase() {
        return phase;
    }

    public @Nullable Failure lastError() {
        return lastError;
    }

    public long expiresAt() {
        return housekeeping.expiresAt();
    }

    public @Nullable String lastSeenMessageId() {
        return lastSeenMessageId;
    }

    /** Everything up to this message has been applied. */
    public void seen(@Nullable String messageId) {
        lastSeenMessageId = messageId;
    }

    public void start() {
        if (account.token == null) {
            signIns.want(true);
        } else {
            enter(Phase.WAITING, 0);
        }
    }

    /** The REST side has refused the token. The socket and the seats stay. */
    public void renewToken() {
        signIns.want(phase != Phase.FAILED);
    }

    public void signedIn(Grant grant) {
        signIns.succeeded(time.now());
        account.token = grant.token();
        if (phase == Phase.SIGNING_IN) {
            account.sessionId = grant.sessionId();
            account.expiresAtMillis = grant.expiresAtMillis();
            enter(Phase.WAITING, 0);
        } else if (phase == Phase.READY) {
            lastError = null;
        }
        effects.changed();
    }

    public void signInFailed(SignInFailure failed) {
        signIns.failed(failed, time.now());
        if (failed.failure().isFatal()) {
            fail(failed.failure());
        } else {
            report(failed.failure());
        }
    }

    public void heard(long at) {
        heartbeat.heard(at);
    }

    /** When the socket last showed a sign of life. */
    public long lastHeard() {
        return heartbeat.lastHeard();
    }

    /** Asks for a sign of life. All that the server has sent so far comes before it. */
    public void probe() {
        if (phase == Phase.READY) {
            effects.pingSocket();
        }
    }

    public void balanceMayHaveChanged() {
        housekeeping.balanceMayHaveChanged(time.now());
    }

    /** When messages may have begun to go missing. */
    public long droppedAt() {
        return droppedAt;
    }

    public void droppedAt(long moment) {
        droppedAt = moment;
    }

    /** {@code overMessage} says that we closed it over a message, which a resume may well bring again. */
    public void socketClosed(String why, boolean overMessage) {
        boolean unanswered =
                phase == Phase.AUTHENTICATING || (phase == Phase.RESUMING && (overMessage || !tableReported));
        Failure failure = new Failure("CONNECTION_LOST", why, null);
        if (unanswered && ++cutShort >= HANDSHAKES_CUT_SHORT) {
            loseSession(failure);
        } else {
            retry(failure);
        }
    }

    /** Holds for the next attempt. */
    public void askedToWait(long nanos) {
        askedToWait = Math.min(nanos, LONGEST_RETRY_AFTER);
    }

    public void tableReported(boolean wasLast) {
        tableReported = true;
        awaitingReports &= !wasLast;
        if (wasLast && !awaitingBalance && phase == Phase.RESUMING) {
            becomeReady();
        }
    }

    public void receive(Envelope envelope) {
        ServerMessage message = envelope.message();
        if (message instanceof ServerMessage.Hello hello && phase == Phase.OPENING) {
            greeted(hello, envelope.timestamp());
        } else if (message instanceof ServerMessage.Authenticated accepted && phase != Phase.OPENING) {
            authenticated(accepted);
        } else if (message instanceof ServerMessage.SessionExpiring) {
            housekeeping.warned(time.now());
        } else if (message instanceof ServerMessage.SessionExtended extended) {
            account.expiresAtMillis = extended.expiresAtMillis();
            housekeeping.warningOver();
            planExtension();
        } else if (message instanceof ServerMessage.Ping && phase != Phase.OPENING) {
            housekeeping.pinged(time.now());
        } else if (message instanceof ServerMessage.Balance answer) {
            account.balance = answer.balance();
            effects.changed();
            if (phase == Phase.RESUMING && awaitingBalance) {
                awaitingBalance = false;
                tableReported(!awaitingReports);
            }
        }
    }

    /** Applies an error. {@code aboutTable} says that a table has taken it as its own. */
    public void refused(Failure failure, boolean aboutTable) {
        boolean inHandshake =
                phase == Phase.OPENING || phase == Phase.AUTHENTICATING || (phase == Phase.RESUMING && !tableReported);
        if (failure.isFatal()) {
            fail(failure);
        } else if (failure.endsSession()) {
            loseSession(failure);
        } else if (!aboutTable && !housekeeping.refused(failure, time.now()) && inHandshake) {
            if (failure.isTransient() || phase == Phase.OPENING) {
                retry(failure);
            } else {
                loseSession(failure);
            }
        }
    }

    /** Does what is due. A wait for the server ends only by {@code heardUpTo}, up to which its messages are applied. */
    public void advance(long heardUpTo) {
        long now = time.now();
        if (heardUpTo >= until) {
            timedOut();
        }
        if (phase == Phase.READY && heartbeat.isDead(heardUpTo)) {
            long silence = (now - heartbeat.lastHeard()) / Time.MILLISECOND;
            socketClosed("The server sent nothing for %d ms, and answered no ping.".formatted(silence), false);
            droppedAt = heartbeat.lastHeard();
        }
        if (phase == Phase.READY) {
            if (heartbeat.tryPing(now)) {
                effects.pingSocket();
            }
            housekeeping.advance(now);
        }
        if (signIns.tryStart(now)) {
            effects.signIn();
        }
    }

    public long nextWake() {
        long wake = Math.min(until, signIns.nextStart());
        return phase == Phase.READY ? Math.min(wake, Math.min(housekeeping.nextWake(), heartbeat.nextWake())) : wake;
    }

    private void timedOut() {
        switch (phase) {
            case WAITING -> {
                enter(Phase.OPENING, HANDSHAKE_TIMEOUT);
                effects.openSocket();
            }
            case OPENING -> socketClosed("Waited 10 s for the server's hello.", false);
            case AUTHENTICATING -> socketClosed("Waited 10 s for the server to answer authenticate.", false);
            default -> {
                if (tableReported) {
                    becomeReady();
                } else {
                    loseSession(new Failure("RESUME_FAILED", "Waited 5 s for the server to answer reconnect.", null));
                }
            }
        }
    }

    private void greeted(ServerMessage.Hello hello, @Nullable Long serverMillis) {
        if (!hello.speaksOurVersion()) {
            String message = "The server speaks A2G %s, and this sidecar 1.x.".formatted(hello.protocolVersion());
            fail(new Failure("VERSION_UNSUPPORTED", message, null));
            return;
        }
        account.greeted(hello, serverMillis, time);
        if ((effects.holdsSeats() || effects.isJoining()) && account.sessionId != null) {
            tableReported = false;
            awaitingReports = effects.holdsSeats();
            awaitingBalance = effects.isJoining();
            enter(Phase.RESUMING, Time.NEVER);
            effects.resuming();
            ask(ClientMessage.reconnect(account.sessionId, lastSeenMessageId), RESUME_TIMEOUT);
            if (awaitingBalance) {
                // No one knows if that table will report. The answer to this comes after any report.
                effects.send(ClientMessage.balanceQuery());
            }
        } else if (account.token != null && !effects.holdsSeats()) {
            enter(Phase.AUTHENTICATING, Time.NEVER);
            ask(ClientMessage.authenticate(account.token), HANDSHAKE_TIMEOUT);
        } else {
            loseSession(new Failure("RESUME_FAILED", "The server gave no session id to resume with.", null));
        }
    }

    /** The wait for the answer starts when the message has left. */
    private void ask(ClientMessage message, long timeout) {
        Phase asking = phase;
        effects.send(message);
        effects.afterSending(() -> until = phase == asking ? time.now() + timeout : until);
    }

    private void authenticated(ServerMessage.Authenticated accepted) {
        account.authenticated(accepted);
        effects.changed();
        if (phase == Phase.AUTHENTICATING) {
            becomeReady();
        }
    }

    private void becomeReady() {
        LOG.info(phase == Phase.RESUMING ? "Resumed the session" : "Connected and signed in");
        if (phase == Phase.RESUMING || account.balance == null) {
            balanceMayHaveChanged();
        }
        failures = 0;
        cutShort = 0;
        lastError = null;
        planExtension();
        enter(Phase.READY, Time.NEVER);
        effects.ready();
    }

    private void planExtension() {
        Long expiry = account.expiresAtMillis;
        long now = time.now();
        housekeeping.expires(
                expiry == null ? Time.NEVER : now + Time.span(time.wallMillis() + account.skewMillis, expiry), now);
        effects.changed();
    }

    private void retry(Failure why) {
        if (phase == Phase.READY) {
            droppedAt = time.now();
            flaps = time.now() - since < STEADY ? flaps + 1 : 0;
            failures = Math.max(0, flaps - HANDSHAKES_CUT_SHORT);
        } else {
            failures++;
        }
        disconnect(why, Phase.WAITING, Math.max(askedToWait, Backoff.USUAL.jittered(failures, random)));
        askedToWait = 0;
    }

    private void loseSession(Failure why) {
        disconnect(why, Phase.SIGNING_IN, Time.NEVER);
        forget();
        signIns.want(true);
    }

    private void fail(Failure why) {
        disconnect(why, Phase.FAILED, Time.NEVER);
        forget();
        signIns.want(false);
        LOG.error("Stopped connecting, since retrying cannot cure {}. Put that right, then restart.", why.code());
    }

    private void forget() {
        account.token = null;
        account.sessionId = null;
        lastSeenMessageId = null;
        housekeeping.warningOver();
        cutShort = 0;
        effects.sessionLost();
    }

    private void disconnect(Failure why, Phase next, long timeout) {
        report(why);
        effects.closeSocket();
        enter(next, timeout);
        effects.disconnected();
    }

    /** An outage repeats its cause for as long as it lasts; the log says it once. */
    private void report(Failure why) {
        if (lastError == null
                || !lastError.code().equals(why.code())
                || !lastError.message().equals(why.message())) {
            LOG.warn("{}: {}", why.code(), why.message());
        }
        lastError = why;
        effects.changed();
    }

    private void enter(Phase next, long timeout) {
        LOG.debug("{} -> {}", phase, next);
        phase = next;
        since = time.now();
        until = timeout == Time.NEVER ? Time.NEVER : since + timeout;
        effects.changed();
    }
}
