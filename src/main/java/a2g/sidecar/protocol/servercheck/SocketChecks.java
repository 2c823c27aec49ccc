package a2g.sidecar.protocol.servercheck;

import a2g.sidecar.protocol.servercheck.CheckedSocket.Heard;
import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.protocol.wire.ClientMessage;
import a2g.sidecar.protocol.wire.Permissions;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.protocol.wire.ServerMessage;
import a2g.sidecar.support.time.Time;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Tries the handshake and the housekeeping messages. It sends nothing about a table. */
record SocketChecks(Upstream upstream, Secrets secrets, Time time, CheckReport report) {

    private static final Duration HANDSHAKE = Duration.ofSeconds(10);
    private static final Duration ANSWER = Duration.ofSeconds(3);

    /** Says whether the server sets a limit on losses. */
    boolean run(String token) throws InterruptedException {
        CheckedSocket socket = new CheckedSocket(upstream, secrets, time);
        upstream.openSocket(socket);
        Permissions permissions = authenticate(socket, token);
        if (permissions != null) {
            housekeeping(socket);
            resume();
        }
        upstream.closeSocket();
        return permissions != null && permissions.dailyLossLimit() != null;
    }

    private @Nullable Permissions authenticate(CheckedSocket socket, String token) throws InterruptedException {
        Heard greeting = socket.await("hello", HANDSHAKE);
        if (!(greeting.message() instanceof ServerMessage.Hello hello)) {
            report.failed("Socket", greeting.words());
            return null;
        }
        String serverId = hello.serverId();
        report.tried(
                Assumption.SERVER_ID,
                serverId != null,
                serverId == null ? "hello has none, so the server is known by its URL alone" : "it is " + serverId);
        if (!hello.speaksOurVersion()) {
            report.failed(
                    "Socket", "the server speaks A2G %s, and this sidecar 1.x".formatted(hello.protocolVersion()));
            return null;
        }
        Heard answer = socket.ask(ClientMessage.authenticate(token), "authenticated", HANDSHAKE);
        if (!(answer.message() instanceof ServerMessage.Authenticated accepted)) {
            report.failed("Socket", answer.words());
            return null;
        }
        secrets.add(accepted.sessionId());
        report.worked("Socket", "authenticated; the permissions have " + CheckReport.fields(accepted.permissions()));
        return Permissions.of(accepted.permissions());
    }

    private void housekeeping(CheckedSocket socket) throws InterruptedException {
        Heard balance = socket.ask(ClientMessage.balanceQuery(), "balance_response", ANSWER);
        report.tried(Assumption.BALANCE_QUERY, balance.message() instanceof ServerMessage.Balance, balance.words());

        Heard pong = socket.ask(ClientMessage.ping(), "heartbeat", ANSWER);
        report.tried(Assumption.HEARTBEAT, !(pong.message() instanceof ServerMessage.Failure), pong.words());

        Heard extension = socket.ask(ClientMessage.extendSession(), "session_extended", ANSWER);
        if (extension.message() instanceof ServerMessage.SessionExtended extended) {
            report.tried(Assumption.EXTEND, true, "session_extend was taken with no fields");
            report.tried(Assumption.EXTENDED, extended.expiresAtMillis() != null, extension.words());
        } else if (!extension.isSilence()) {
            report.tried(Assumption.EXTEND, false, extension.words());
        }
    }

    /** With no seat, only the refusal can be tried. */
    private void resume() throws InterruptedException {
        CheckedSocket socket = new CheckedSocket(upstream, secrets, time);
        upstream.openSocket(socket);
        if (socket.await("hello", HANDSHAKE).message() instanceof ServerMessage.Hello) {
            Heard answer =
                    socket.ask(ClientMessage.reconnect(UUID.randomUUID().toString(), null), "reconnect_state", ANSWER);
            report.tried(
                    Assumption.RESUME,
                    answer.message() instanceof ServerMessage.Failure && !answer.isSilence(),
                    "a table's report needs a seat; resuming an unknown session gave " + answer.words());
        }
    }
}
