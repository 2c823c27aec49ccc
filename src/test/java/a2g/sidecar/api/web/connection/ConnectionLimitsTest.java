package a2g.sidecar.api.web.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.netty.NettyPipeline;

/** Room for 20 connections and 100,000 bytes, on channels whose clock the test moves. */
class ConnectionLimitsTest {
    private static final String GET = "GET / HTTP/1.1\r\n\r\n";
    private static final String POST = "POST / HTTP/1.1\r\nContent-Length: 65536\r\n\r\n";

    private final ConnectionLimits limits = new ConnectionLimits(20, 100_000);

    /** Each takes between a third and a half of the room. */
    static Stream<String> unfinished() {
        return Stream.of(
                POST + " ".repeat(40_000),
                "GET / HTTP/1.1\r\n" + "a:b\r\n".repeat(300),
                "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n" + "1\r\nx\r\n".repeat(150));
    }

    @ParameterizedTest(name = "form {index}")
    @MethodSource("unfinished")
    void theOldestUnfinishedRequestsMakeRoom(String request) {
        EmbeddedChannel poll = connect(GET);

        List<EmbeddedChannel> stalled =
                Stream.generate(() -> connect(request)).limit(5).toList();

        assertThat(stalled).map(Channel::isOpen).containsExactly(false, false, false, true, true);
        assertThat(poll.isOpen()).isTrue();
        assertThat(connect(GET).isOpen()).isTrue();
    }

    @Test
    void aRequestThatHidesBehindAnAnsweredOneIsCounted() {
        EmbeddedChannel first = connect(GET + POST + " ".repeat(60_000));
        reply(first, 0);
        first.flush();

        connect(POST + " ".repeat(60_000));

        assertThat(first.isOpen()).isFalse();
    }

    @Test
    void theConnectionThatHasBeenIdleLongestMakesRoom() {
        List<EmbeddedChannel> idle =
                Stream.generate(() -> connect("")).limit(20).toList();
        send(idle.get(0), GET);
        reply(idle.get(0), 0);
        idle.get(0).flush();

        assertThat(connect(GET).isOpen()).isTrue();

        assertThat(idle).filteredOn(channel -> !channel.isOpen()).containsExactly(idle.get(1));
    }

    @Test
    void aNewcomerIsTurnedAwayOnlyWhenAllOthersAwaitReplies() {
        List<EmbeddedChannel> polls =
                Stream.generate(() -> connect(GET)).limit(20).toList();

        assertThat(connect("").isOpen()).isFalse();
        assertThat(polls).allMatch(Channel::isOpen);

        polls.get(7).close();
        assertThat(connect("").isOpen()).isTrue();
    }

    @Test
    void aReplyThatIsNotTakenIsCounted() {
        EmbeddedChannel first = connectWithoutReading();
        EmbeddedChannel second = connectWithoutReading();

        reply(first, 60_000);
        first.flush();
        reply(second, 60_000);
        second.flush();

        assertThat(List.of(first, second)).map(Channel::isOpen).containsExactly(false, true);
    }

    @Test
    void answeredAndRefusedRequestsGiveTheirRoomBack() {
        EmbeddedChannel agent = connect("");
        for (int request = 0; request < 50; request++) {
            send(agent, POST);
            for (int part = 0; part < 8; part++) {
                send(agent, " ".repeat(8192));
                if (part == request % 8) {
                    reply(agent, 20_000);
                    agent.flush();
                }
            }
        }

        assertThat(agent.isOpen()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET /", POST})
    void aRequestThatTricklesIsEndedButAPollOrAnIdleConnectionIsNot(String start) {
        EmbeddedChannel trickle = connect(start);
        List<EmbeddedChannel> patient = List.of(connect(GET), connect(""));

        for (int seconds = 0; seconds < 30; seconds += 5) {
            assertThat(trickle.isOpen()).isTrue();
            send(trickle, "x");
            passFiveSeconds(trickle);
            patient.forEach(ConnectionLimitsTest::passFiveSeconds);
        }

        assertThat(trickle.isOpen()).isFalse();
        assertThat(patient).allMatch(Channel::isOpen);
    }

    @Test
    void aReplyThatIsNotTakenIsEnded() {
        EmbeddedChannel reader = connectWithoutReading();
        reply(reader, 10);
        reader.flush();

        for (int seconds = 0; seconds < 30; seconds += 5) {
            assertThat(reader.isOpen()).isTrue();
            passFiveSeconds(reader);
        }

        assertThat(reader.isOpen()).isFalse();
    }

    @Test
    void aPollOutlastsTheTimeoutThoughItCameInPiecesAndMoreFollows() {
        EmbeddedChannel poll = connect(GET.substring(0, 5));
        send(poll, GET.substring(5));
        send(poll, "GET /");

        poll.advanceTimeBy(60, TimeUnit.SECONDS);
        poll.runPendingTasks();
        assertThat(poll.isOpen()).isTrue();

        reply(poll, 0);
        poll.flush();
        passFiveSeconds(poll);
        assertThat(poll.isOpen()).isFalse();
    }

    private EmbeddedChannel connectWithoutReading() {
        return connect(GET, new EmbeddedChannel() {
            @Override
            protected void doWrite(ChannelOutboundBuffer unsent) {}
        });
    }

    private EmbeddedChannel connect(String firstBytes) {
        return connect(firstBytes, new EmbeddedChannel());
    }

    private EmbeddedChannel connect(String firstBytes, EmbeddedChannel channel) {
        channel.freezeTime();
        channel.pipeline().addLast(NettyPipeline.HttpCodec, new HttpServerCodec());
        limits.admit(channel);
        if (!firstBytes.isEmpty()) {
            send(channel, firstBytes);
        }
        return channel;
    }

    private static void send(EmbeddedChannel channel, String text) {
        channel.writeInbound(Unpooled.wrappedBuffer(text.getBytes(StandardCharsets.US_ASCII)));
    }

    /** It stays unsent until the channel is flushed. */
    private static void reply(EmbeddedChannel channel, int size) {
        channel.write(new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.wrappedBuffer(new byte[size])));
    }

    private static void passFiveSeconds(EmbeddedChannel channel) {
        channel.advanceTimeBy(5, TimeUnit.SECONDS);
        channel.runPendingTasks();
    }
}
