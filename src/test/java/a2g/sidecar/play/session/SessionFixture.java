package a2g.sidecar.play.session;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.play.session.Session.Phase;
import a2g.sidecar.protocol.wire.ClientMessage;
import a2g.sidecar.protocol.wire.Envelope;
import a2g.sidecar.protocol.wire.RestReplies.Grant;
import a2g.sidecar.protocol.wire.ServerMessage;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.testing.Jsons;
import a2g.sidecar.testing.StillTime;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import tools.jackson.databind.JsonNode;

/** A session with a hand-moved clock, and a record of its effects. */
final class SessionFixture implements SessionEffects {
    static final long IDLE_TIMEOUT = 30 * Time.SECOND;

    final StillTime time = new StillTime();
    final Account account = new Account();
    final Session session = new Session(this, account, IDLE_TIMEOUT, time, new Random(1));
    final List<String> calls = new ArrayList<>();
    final List<JsonNode> messages = new ArrayList<>();
    boolean seated;
    boolean joining;

    private final List<Runnable> afterSending = new ArrayList<>();

    /** Takes a new session to a phase that has a socket, and forgets the calls made on the way. */
    void reach(Phase phase) {
        session.start();
        pass(0);
        grant();
        pass(0);
        if (phase != Phase.OPENING) {
            seated = phase == Phase.RESUMING;
            hello();
            messagesLeave();
        }
        if (phase == Phase.READY) {
            authenticated();
        }
        assertThat(session.phase()).isEqualTo(phase);
        calls.clear();
    }

    /** Time passes, and the socket is read to its end. */
    void pass(long nanos) {
        time.pass(nanos);
        session.advance(time.now());
    }

    void messagesLeave() {
        afterSending.forEach(Runnable::run);
        afterSending.clear();
    }

    void grant() {
        session.signedIn(new Grant("token", "session", null));
    }

    void hello() {
        receive(new ServerMessage.Hello(null, "1.0", List.of(), true));
    }

    void authenticated() {
        receive(new ServerMessage.Authenticated(null, null, BigDecimal.TEN, Json.object()));
    }

    void error(String code) {
        session.refused(new ServerMessage.Failure(code, "No.", null), false);
    }

    void receive(ServerMessage message) {
        session.heard(time.now());
        session.receive(new Envelope(null, null, null, null, null, null, message));
    }

    @Override
    public void signIn() {
        calls.add("signIn");
    }

    @Override
    public void openSocket() {
        calls.add("openSocket");
    }

    @Override
    public void closeSocket() {
        calls.add("closeSocket");
    }

    @Override
    public void pingSocket() {
        calls.add("pingSocket");
    }

    @Override
    public String send(ClientMessage message) {
        String id = "m" + messages.size();
        byte[] frame = message.write(id, messages.size(), time.wallMillis());
        JsonNode written = Jsons.parse(new String(frame, StandardCharsets.UTF_8));
        messages.add(written);
        calls.add("send " + Jsons.text(written, "/type"));
        return id;
    }

    @Override
    public void afterSending(Runnable task) {
        afterSending.add(task);
    }

    @Override
    public boolean holdsSeats() {
        return seated;
    }

    @Override
    public boolean isJoining() {
        return joining;
    }

    @Override
    public void resuming() {
        calls.add("resuming");
    }

    @Override
    public void ready() {
        calls.add("ready");
    }

    @Override
    public void disconnected() {
        calls.add("disconnected");
    }

    @Override
    public void sessionLost() {
        calls.add("sessionLost");
    }

    @Override
    public void changed() {
        // It only asks for a redraw and a save, which no transition depends on.
    }
}
