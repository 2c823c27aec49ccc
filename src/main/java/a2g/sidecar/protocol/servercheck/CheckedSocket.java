package a2g.sidecar.protocol.servercheck;

import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.protocol.wire.ClientMessage;
import a2g.sidecar.protocol.wire.MessageReader;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.protocol.wire.ServerMessage;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.time.Time;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** A socket on which one message is sent and its answer awaited. */
final class CheckedSocket implements Upstream.SocketListener {

    /** A server that floods the socket loses the rest. */
    private static final int MAX_UNREAD = 1000;

    private final Upstream upstream;
    private final Secrets secrets;
    private final Time time;
    private final BlockingQueue<Heard> unread = new LinkedBlockingQueue<>(MAX_UNREAD);
    private long sequence;

    /** Silence and a close are failures of our own making, with no fields. */
    record Heard(ServerMessage message, JsonNode fields) {

        static Heard failure(String code, String words) {
            return new Heard(new ServerMessage.Failure(code, words, null), Json.object());
        }

        boolean isSilence() {
            return message instanceof ServerMessage.Failure failure
                    && failure.code().equals("NO_ANSWER");
        }

        String words() {
            return message instanceof ServerMessage.Failure failure
                    ? failure.code() + ": " + failure.message()
                    : "%s came, with %s".formatted(fields.path("type").asString(""), CheckReport.fields(fields));
        }
    }

    CheckedSocket(Upstream upstream, Secrets secrets, Time time) {
        this.upstream = upstream;
        this.secrets = secrets;
        this.time = time;
    }

    Heard ask(ClientMessage message, String answer, Duration patience) throws InterruptedException {
        upstream.send(List.of(message.write(UUID.randomUUID().toString(), ++sequence, time.wallMillis())));
        return await(answer, patience);
    }

    /** The next message of this type, or a failure. The server's own pings are passed over. */
    Heard await(String type, Duration patience) throws InterruptedException {
        long until = time.now() + patience.toNanos();
        for (Heard next;
                time.now() < until && (next = unread.poll(until - time.now(), TimeUnit.NANOSECONDS)) != null; ) {
            boolean isWanted =
                    next.fields.path("type").asString("").equals(type) && !(next.message instanceof ServerMessage.Ping);
            if (isWanted || next.message instanceof ServerMessage.Failure) {
                return next;
            }
        }
        return Heard.failure("NO_ANSWER", "no %s came in %d s".formatted(type, patience.toSeconds()));
    }

    @Override
    public void frame(byte[] bytes, long at) {
        try {
            unread.offer(new Heard(MessageReader.read(bytes, secrets).message(), Json.parse(bytes)));
        } catch (MalformedJsonException e) {
            unread.offer(Heard.failure("MALFORMED_MESSAGE", String.valueOf(e.getMessage())));
        }
    }

    @Override
    public void heard(long at) {}

    @Override
    public void askedToWait(long nanos) {}

    @Override
    public void closed(String why, boolean oversized) {
        unread.offer(Heard.failure("CLOSED", why));
    }
}
