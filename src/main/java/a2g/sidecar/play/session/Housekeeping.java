package a2g.sidecar.play.session;

import a2g.sidecar.protocol.wire.ClientMessage;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.support.time.Backoff;
import a2g.sidecar.support.time.RateWindow;
import a2g.sidecar.support.time.Time;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The messages that keep a session alive and its balance current. With the 10 complaints that tables may make, they
 * stay under the 60 a minute that servers allow.
 */
final class Housekeeping {
    private static final long EXTEND_AHEAD = 4 * Time.MINUTE;
    private static final long EXTEND_RETRY = 30 * Time.SECOND;

    /** Well inside the 30 minutes of silence that end a session. */
    private static final long HEARTBEAT_EVERY = 5 * Time.MINUTE;

    private final SessionEffects effects;
    private final Recurring balance = new Recurring(ClientMessage::balanceQuery, 3 * Time.SECOND, 20);
    private final Recurring extension = new Recurring(ClientMessage::extendSession, Time.SECOND, 8);
    private final Recurring heartbeat = new Recurring(ClientMessage::ping, Time.SECOND, 1);
    private final RateWindow pongs = new RateWindow(20);
    private long expiresAt = Time.NEVER;
    private boolean warned;

    Housekeeping(SessionEffects effects) {
        this.effects = effects;
    }

    long expiresAt() {
        return expiresAt;
    }

    /** Plans the next extension, in case no warning comes. */
    void expires(long moment, long now) {
        expiresAt = moment;
        long left = moment - now;
        long planned = moment == Time.NEVER ? Time.NEVER : now + Math.max(left - EXTEND_AHEAD, left / 2);
        extension.due = warned ? now : planned;
    }

    /** The session has been extended, or is gone. */
    void warningOver() {
        warned = false;
    }

    void warned(long now) {
        warned = true;
        extension.due = now;
    }

    void balanceMayHaveChanged(long now) {
        balance.due = Math.min(balance.due, now);
    }

    void pinged(long now) {
        if (pongs.tryUse(now)) {
            effects.send(ClientMessage.pong());
        }
    }

    /** Says whether the error is about one of these messages. A passing one has it sent again. */
    boolean refused(Failure failure, long now) {
        return balance.refused(failure, now) || extension.refused(failure, now) || heartbeat.refused(failure, now);
    }

    void advance(long now) {
        balance.run(now);
        if (extension.run(now)) {
            long left = expiresAt - now;
            extension.due =
                    now + (expiresAt == Time.NEVER || left <= 0 ? EXTEND_RETRY : Math.min(EXTEND_RETRY, left / 2));
        }
        if (heartbeat.run(now) || heartbeat.due == Time.NEVER) {
            heartbeat.due = now + HEARTBEAT_EVERY;
        }
    }

    long nextWake() {
        return Math.min(balance.next(), Math.min(extension.next(), heartbeat.next()));
    }

    private final class Recurring {
        private final Supplier<ClientMessage> message;
        private final long spacing;
        private final RateWindow window;
        private long due = Time.NEVER;
        private long lastSent = Time.LONG_AGO;
        private @Nullable String lastId;
        private boolean lastRefused;
        private int refusals;

        Recurring(Supplier<ClientMessage> message, long spacing, int perMinute) {
            this.message = message;
            this.spacing = spacing;
            this.window = new RateWindow(perMinute);
        }

        long next() {
            long rested = lastSent + Math.max(spacing, lastRefused ? Backoff.USUAL.after(refusals) : 0);
            return Math.max(due, Math.max(rested, window.nextFree()));
        }

        boolean run(long now) {
            if (now < next()) {
                return false;
            }
            window.use(now);
            refusals = lastRefused ? refusals : 0;
            lastRefused = false;
            due = Time.NEVER;
            lastSent = now;
            lastId = effects.send(message.get());
            return true;
        }

        boolean refused(Failure failure, long now) {
            boolean ours = lastId != null && lastId.equals(failure.relatedMessageId());
            if (ours && failure.isTransient()) {
                lastRefused = true;
                refusals++;
                due = now;
            }
            return ours;
        }
    }
}
