package a2g.sidecar.house.transport;

import a2g.sidecar.games.wire.Wire;
import a2g.sidecar.house.server.Connection;
import a2g.sidecar.house.server.House;
import a2g.sidecar.house.server.Socket;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.util.concurrent.TimeUnit;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.channel.AbortedException;
import reactor.netty.http.websocket.WebsocketInbound;

/** Carries a {@link Connection} over a Netty WebSocket. */
// A write that fails closes the channel, and the connection hears of that.
@SuppressWarnings("FutureReturnValueIgnored")
final class ChannelSocket extends ChannelInboundHandlerAdapter implements Socket {
    /** A client that leaves this much unread is cut off, and may resume. */
    private static final long MAX_UNREAD_BYTES = 32L << 20;

    private static final long CLOSE_SECONDS = 2;

    private final Channel channel;
    private final Connection connection;
    private boolean closing;

    private ChannelSocket(House house, Channel channel) {
        this.channel = channel;
        connection = new Connection(house, this);
        // Not at once: a write can close the channel in the middle of one of the house's steps.
        channel.closeFuture().addListener(closed -> channel.eventLoop().execute(connection::dropped));
    }

    static Mono<Void> converse(House house, WebsocketInbound inbound) {
        Flux<WebSocketFrame> frames = inbound.aggregateFrames(Wire.MAX_BYTES).receiveFrames();
        return Mono.<ChannelSocket>create(sink -> inbound.withConnection(link -> {
                    ChannelSocket socket = new ChannelSocket(house, link.channel());
                    // All that one step of the house says leaves in one flush.
                    link.addHandlerFirst(new FlushConsolidationHandler(256, true))
                            .addHandlerLast(socket);
                    sink.success(socket);
                }))
                .flatMap(socket -> frames.ofType(TextWebSocketFrame.class)
                        .doOnNext(frame -> socket.connection.receive(frame.text()))
                        .then())
                .onErrorComplete(AbortedException.class);
    }

    @Override
    public void send(String text) {
        write(new TextWebSocketFrame(text));
    }

    @Override
    public void ping() {
        write(new PingWebSocketFrame());
    }

    @Override
    public void close() {
        close(WebSocketCloseStatus.NORMAL_CLOSURE);
    }

    /** An oversized or unreadable frame, or a reset: the client's doing, and no fault to log. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        connection.dropped();
        close(WebSocketCloseStatus.PROTOCOL_ERROR);
    }

    /** Lets the client close first, since closing with its frames unread would reset the socket and lose our last words. */
    private void close(WebSocketCloseStatus status) {
        if (!closing) {
            closing = true;
            write(new CloseWebSocketFrame(status));
            channel.eventLoop().schedule(() -> channel.close(), CLOSE_SECONDS, TimeUnit.SECONDS);
        }
    }

    private void write(WebSocketFrame frame) {
        channel.writeAndFlush(frame);
        if (channel.bytesBeforeWritable() > MAX_UNREAD_BYTES) {
            channel.close();
        }
    }
}
