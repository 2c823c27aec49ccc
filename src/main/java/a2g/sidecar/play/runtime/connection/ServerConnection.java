package a2g.sidecar.play.runtime.connection;

import a2g.sidecar.play.limits.SpendingLimits;
import a2g.sidecar.play.session.Account;
import a2g.sidecar.play.session.Session;
import a2g.sidecar.play.session.SessionEffects;
import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.protocol.wire.ClientMessage;
import a2g.sidecar.protocol.wire.Envelope;
import a2g.sidecar.protocol.wire.MessageReader;
import a2g.sidecar.protocol.wire.Permissions;
import a2g.sidecar.protocol.wire.RestReplies.Grant;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.protocol.wire.SignInFailure;
import a2g.sidecar.protocol.wire.Violation;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.EventLog;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.json.Json;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out what the {@link Session} decides, and hands on what the socket brings. */
public final class ServerConnection {
    private static final Logger LOG = LoggerFactory.getLogger(ServerConnection.class);

    private final Upstream upstream;
    private final Account account;
    private final Outbox outbox;
    private final CatchUp catchUp;
    private final SpendingLimits limits;
    private final ErrorEvents errors;
    private final EventLog events;
    private final Secrets secrets;
    private final Changes changes;
    private final Effects effects = new Effects();
    private final Session session;
    private @Nullable ConnectionListener listener;
    private @Nullable Socket socket;
    private CompletableFuture<Boolean> nextToken = new CompletableFuture<>();
    private boolean up;
    private boolean wasReady;
    private boolean awaitingPerson;

    public ServerConnection(
            Upstream upstream,
            Account account,
            Outbox outbox,
            CatchUp catchUp,
            SpendingLimits limits,
            EventLog events,
            Secrets secrets,
            Changes changes,
            Function<SessionEffects, Session> newSession) {
        this.upstream = upstream;
        this.account = account;
        this.outbox = outbox;
        this.catchUp = catchUp;
        this.limits = limits;
        this.errors = new ErrorEvents(events, secrets);
        this.events = events;
        this.secrets = secrets;
        this.changes = changes;
        this.session = newSession.apply(effects);
    }

    public void start(ConnectionListener tables) {
        listener = tables;
        session.start();
    }

    /** Takes up a saved session, whose account is restored already. */
    public void restore(@Nullable String lastSeenMessageId, long droppedAt) {
        session.seen(lastSeenMessageId);
        session.droppedAt(droppedAt);
        effects.changed();
    }

    public Session session() {
        return session;
    }

    /** The server takes gameplay messages from us. */
    public boolean isUp() {
        return up;
    }

    public boolean isReady() {
        return session.phase() == Session.Phase.READY;
    }

    public boolean hasFailed() {
        return session.phase() == Session.Phase.FAILED;
    }

    public boolean wasReady() {
        return wasReady;
    }

    public boolean isAwaitingPerson() {
        return awaitingPerson;
    }

    public @Nullable Failure lastError() {
        return session.lastError();
    }

    public long expiresAt() {
        return session.expiresAt();
    }

    public void balanceMayHaveChanged() {
        session.balanceMayHaveChanged();
    }

    /**
     * Runs a step that applies the server's messages. If it throws, the tables may be stale, so the socket is dropped and
     * nothing is sent until the session has resumed. A resume that keeps failing in this way ends the session.
     */
    public void applyOrDrop(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            LOG.error("Unexpected failure", e);
            if (socket != null) {
                session.socketClosed(
                        "The socket was closed, since a message could not be applied. The log has the cause.", true);
            }
        }
    }

    /** Completes when a new token has come. */
    CompletableFuture<Boolean> renewToken() {
        session.renewToken();
        return nextToken;
    }

    private ConnectionListener tables() {
        return Objects.requireNonNull(listener);
    }

    private final class Effects implements SessionEffects, Upstream.SignInListener {
        @Override
        public void signIn() {
            upstream.signIn(this);
        }

        @Override
        public void awaitingPerson() {
            awaitingPerson = true;
            changed();
        }

        @Override
        public void granted(Grant grant) {
            awaitingPerson = false;
            session.signedIn(grant);
            CompletableFuture<Boolean> renewed = nextToken;
            nextToken = new CompletableFuture<>();
            renewed.complete(true);
        }

        @Override
        public void failed(SignInFailure failure) {
            awaitingPerson = false;
            session.signInFailed(failure);
        }

        @Override
        public void openSocket() {
            socket = new Socket();
            catchUp.socketOpened();
            upstream.openSocket(socket);
        }

        @Override
        public void closeSocket() {
            socket = null;
            outbox.dropFrames();
            upstream.closeSocket();
        }

        @Override
        public void pingSocket() {
            upstream.ping();
        }

        @Override
        public String send(ClientMessage message) {
            return outbox.send(message);
        }

        @Override
        public void afterSending(Runnable task) {
            outbox.later(task);
        }

        @Override
        public boolean isJoining() {
            return tables().isJoining();
        }

        @Override
        public boolean holdsSeats() {
            return tables().holdsSeats();
        }

        @Override
        public void resuming() {
            up = true;
            tables().awaitReports();
        }

        @Override
        public void ready() {
            if (wasReady) {
                events.publish(new Event(Kind.RECONNECTED, Json.object()));
            }
            up = true;
            wasReady = true;
            tables().ready();
        }

        @Override
        public void disconnected() {
            up = false;
            tables().awaitReports();
        }

        @Override
        public void sessionLost() {
            tables().sessionLost();
            outbox.sequence(0);
        }

        @Override
        public void changed() {
            secrets.add(account.token());
            secrets.add(account.sessionId());
            limits.permit(Permissions.of(account.permissions()));
            changes.statusChanged();
            changes.accountChanged();
        }
    }

    /** One socket's messages. What a socket says after we have closed it is ignored. */
    private final class Socket implements Upstream.SocketListener {
        private long lastSequence = -1;

        /** A message without a number may still have used one up. */
        private long unnumbered;

        @Override
        public void frame(byte[] bytes, long at) {
            if (socket == this) {
                applyOrDrop(() -> apply(bytes, at));
            }
        }

        private void apply(byte[] bytes, long at) {
            Envelope envelope = MessageReader.read(bytes, secrets);
            checkSequence(envelope.sequence());
            if (!tables().receive(envelope, catchUp.arrival(envelope.timestamp(), at), bytes.length)) {
                session.receive(envelope);
            }
            if (envelope.messageId() != null && isReady() && !tables().holdsMessages()) {
                session.seen(envelope.messageId());
            }
        }

        @Override
        public void heard(long at) {
            if (socket == this) {
                session.heard(at);
            }
        }

        @Override
        public void askedToWait(long nanos) {
            if (socket == this) {
                session.askedToWait(nanos);
            }
        }

        @Override
        public void closed(String why, boolean oversized) {
            if (socket != this) {
                return;
            }
            if (oversized) {
                errors.violation(Violation.MESSAGE_TOO_LARGE, why, null);
            }
            session.socketClosed(why, oversized);
        }

        private void checkSequence(@Nullable Long sequence) {
            if (sequence == null) {
                unnumbered++;
            } else if (sequence > lastSequence) {
                if (lastSequence >= 0 && sequence - lastSequence - 1 > unnumbered) {
                    String message = "sequence jumped from %d to %d: messages were lost.";
                    errors.violation(Violation.SEQUENCE_GAP, message.formatted(lastSequence, sequence), null);
                }
                lastSequence = sequence;
                unnumbered = 0;
            }
        }
    }
}
