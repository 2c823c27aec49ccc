package a2g.sidecar.runtime;

import a2g.sidecar.events.Event;
import a2g.sidecar.events.Kind;
import a2g.sidecar.json.Json;
import a2g.sidecar.session.Session;
import a2g.sidecar.session.SessionEffects;
import a2g.sidecar.session.SignInFailure;
import a2g.sidecar.upstream.Upstream;
import a2g.sidecar.wire.ClientMessage;
import a2g.sidecar.wire.Envelope;
import a2g.sidecar.wire.MessageReader;
import a2g.sidecar.wire.Permissions;
import a2g.sidecar.wire.RestReplies.Grant;
import a2g.sidecar.wire.Violation;
import org.jspecify.annotations.Nullable;

/** Joins the session's state machine to the socket and to the rest of the engine. */
final class Link implements SessionEffects, Upstream.SignInListener {
    final Session session;

    private final Engine engine;
    private @Nullable Socket socket;
    private boolean up;
    private boolean wasReady;
    private boolean awaitingPerson;

    Link(Engine engine) {
        this.engine = engine;
        this.session = new Session(
                this, engine.account, engine.setup.idleTimeout().toNanos(), engine.time, engine.wiring.random());
    }

    /** The server takes gameplay messages from us. */
    boolean isUp() {
        return up;
    }

    boolean isReady() {
        return session.phase() == Session.Phase.READY;
    }

    boolean wasReady() {
        return wasReady;
    }

    boolean isAwaitingPerson() {
        return awaitingPerson;
    }

    @Override
    public void signIn() {
        engine.wiring.upstream().signIn(this);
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
        engine.calls.tokenRenewed();
    }

    @Override
    public void failed(SignInFailure failure) {
        awaitingPerson = false;
        session.signInFailed(failure);
    }

    @Override
    public void openSocket() {
        socket = new Socket();
        engine.catchUp.socketOpened();
        engine.wiring.upstream().openSocket(socket);
    }

    @Override
    public void closeSocket() {
        socket = null;
        engine.outbox.dropFrames();
        engine.wiring.upstream().closeSocket();
    }

    @Override
    public void pingSocket() {
        engine.wiring.upstream().ping();
    }

    @Override
    public String send(ClientMessage message) {
        return engine.outbox.send(message);
    }

    @Override
    public void afterSending(Runnable task) {
        engine.outbox.later(task);
    }

    @Override
    public boolean isJoining() {
        return engine.seats.count() > engine.seats.seated().count();
    }

    @Override
    public boolean holdsSeats() {
        return engine.seats.seated().findAny().isPresent();
    }

    @Override
    public void resuming() {
        up = true;
        engine.seats.awaitReports();
    }

    @Override
    public void ready() {
        if (wasReady) {
            engine.events.publish(new Event(Kind.RECONNECTED, Json.object()));
        }
        up = true;
        wasReady = true;
        engine.seats.loseUnreported();
        engine.lossWatch.readSoon();
    }

    @Override
    public void linkDown() {
        up = false;
        engine.seats.awaitReports();
    }

    @Override
    public void sessionLost() {
        engine.seats.loseAll();
        engine.feed.forgetMessages();
        engine.outbox.sequence(0);
    }

    @Override
    public void changed() {
        engine.wiring.secrets().add(engine.account.token());
        engine.wiring.secrets().add(engine.account.sessionId());
        engine.guard.permit(Permissions.of(engine.account.permissions()));
        engine.status.changed();
        engine.resumeState.accountChanged();
    }

    /** One socket's messages. What a socket says after we have closed it is ignored. */
    private final class Socket implements Upstream.SocketListener {
        private long lastSequence = -1;

        /** A message without a number may still have used one up. */
        private long unnumbered;

        @Override
        public void frame(byte[] bytes, long at) {
            if (socket != this) {
                return;
            }
            Envelope envelope = MessageReader.read(bytes, engine.wiring.secrets());
            checkSequence(envelope.sequence());
            long arrived = engine.catchUp.arrival(envelope.timestamp(), at);
            if (!engine.feed.receive(envelope, arrived, bytes.length)) {
                session.receive(envelope);
            }
            if (envelope.messageId() != null && isReady() && !engine.feed.holdsMessages()) {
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
        public void closed(String why, boolean oversized) {
            if (socket != this) {
                return;
            }
            if (oversized) {
                engine.violation(Violation.MESSAGE_TOO_LARGE, why, null);
            }
            session.socketClosed(why, oversized);
        }

        private void checkSequence(@Nullable Long sequence) {
            if (sequence == null) {
                unnumbered++;
            } else if (sequence > lastSequence) {
                if (lastSequence >= 0 && sequence - lastSequence - 1 > unnumbered) {
                    String message = "sequence jumped from %d to %d: messages were lost.";
                    engine.violation(Violation.SEQUENCE_GAP, message.formatted(lastSequence, sequence), null);
                }
                lastSequence = sequence;
                unnumbered = 0;
            }
        }
    }
}
