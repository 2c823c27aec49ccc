package a2g.sidecar.protocol.upstream;

import a2g.sidecar.protocol.wire.MessageReader;
import a2g.sidecar.support.time.Time;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.netty.Connection;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.WebsocketClientSpec;

/** One WebSocket. The frames of one read go to the runtime together, and a batch's frames leave in one write. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, and that is reported.
final class GameSocket extends SimpleChannelInboundHandler<WebSocketFrame> {
    private static final Logger LOG = LoggerFactory.getLogger(GameSocket.class);

    /** Reading pauses while this much waits for the runtime. */
    private static final long MAX_UNREAD_BYTES = 1 << 20;

    /** The socket is closed when this much waits to be sent. */
    private static final long MAX_UNSENT_BYTES = 8 << 20;

    /** Netty reads a limited amount in one pass. A pass that got less than this has emptied the socket. */
    private static final long FULL_PASS_BYTES = 64 << 10;

    private final Upstream.SocketListener listener;
    private final WireLog log;
    private final Executor owner;
    private final Time time;
    private final Disposable.Swap connecting = Disposables.swap();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final AtomicLong unread = new AtomicLong();
    private List<byte[]> frames = new ArrayList<>();
    private long bytesRead;

    /** Frames were lost on their way to the listener. Only the owner's thread uses it. */
    private boolean failed;

    private volatile @Nullable Channel channel;

    GameSocket(Upstream.SocketListener listener, WireLog log, Executor owner, Time time) {
        this.log = log;
        this.listener = listener;
        this.owner = owner;
        this.time = time;
    }

    void open(HttpClient client, URI uri) {
        WebsocketClientSpec spec = WebsocketClientSpec.builder()
                .maxFramePayloadLength(MessageReader.MAX_RESUME_BYTES)
                .build();
        connecting.update(client.websocket(spec)
                .uri(uri)
                .handle((in, out) -> {
                    in.withConnection(this::attach);
                    return out.neverComplete();
                })
                .subscribe(null, failure -> notOpened(uri, failure)));
    }

    private void notOpened(URI uri, Throwable failure) {
        if (failure instanceof WebSocketClientHandshakeException refusal && refusal.response() != null) {
            long wait = RetryAfter.of(refusal.response().headers(), time);
            owner.execute(() -> listener.askedToWait(wait));
        }
        end("Could not open %s: %s".formatted(uri, RestClient.describe(failure)), false);
    }

    void send(List<byte[]> texts) {
        Channel open = channel;
        if (open == null) {
            return;
        }
        open.eventLoop().execute(() -> {
            for (byte[] text : texts) {
                open.write(new TextWebSocketFrame(Unpooled.wrappedBuffer(text)));
            }
            open.flush();
            if (open.isActive() && open.bytesBeforeWritable() > MAX_UNSENT_BYTES) {
                end("The server has stopped reading.", false);
            }
        });
    }

    void catchUp(LongConsumer done) {
        Channel open = channel;
        if (open == null) {
            long now = time.now();
            owner.execute(() -> done.accept(now));
        } else {
            open.eventLoop().execute(() -> readOnce(open, done));
        }
    }

    /** A task that is scheduled from the event loop runs only after its next pass over the sockets. */
    private void readOnce(Channel open, LongConsumer done) {
        long start = time.now();
        long before = bytesRead;
        boolean wasReading = open.config().isAutoRead();
        Runnable afterThePass = () -> {
            boolean emptied =
                    closed.get() || (wasReading && open.config().isAutoRead() && bytesRead - before < FULL_PASS_BYTES);
            // If more may be waiting, read again after the runtime has handled these frames.
            owner.execute(emptied ? () -> done.accept(start) : () -> catchUp(done));
        };
        open.eventLoop().schedule(afterThePass, 0, TimeUnit.NANOSECONDS);
    }

    void ping() {
        Channel open = channel;
        if (open != null) {
            open.writeAndFlush(new PingWebSocketFrame());
        }
    }

    void close() {
        closed.set(true);
        Channel open = channel;
        if (open == null) {
            connecting.dispose();
        } else if (open.isActive()) {
            open.writeAndFlush(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
            open.close();
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
        if (frame instanceof CloseWebSocketFrame closing) {
            end("The server closed the socket (%d).".formatted(closing.statusCode()), false);
        } else if (frame instanceof PingWebSocketFrame) {
            if (context.channel().isWritable()) {
                context.writeAndFlush(new PongWebSocketFrame(frame.content().retain()));
            }
        } else if (!(frame instanceof PongWebSocketFrame) && !closed.get()) {
            frames.add(ByteBufUtil.getBytes(frame.content()));
        }
    }

    /** Also after a ping, a pong or part of a long message: each shows that the server is alive. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        deliverFrames();
        context.fireChannelReadComplete();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        end("The socket was cut.", false);
        context.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        boolean oversized = cause instanceof TooLongFrameException
                || (cause instanceof CorruptedWebSocketFrameException corrupt
                        && corrupt.closeStatus().equals(WebSocketCloseStatus.MESSAGE_TOO_BIG));
        end(
                oversized
                        ? "The socket was closed over a message of more than 1 MiB."
                        : "The socket failed: " + RestClient.describe(cause),
                oversized);
    }

    private void attach(Connection connection) {
        channel = connection.channel();
        connection.addHandlerLast(new WebSocketFrameAggregator(MessageReader.MAX_RESUME_BYTES));
        connection.addHandlerLast(this);
        connection.channel().config().setAutoRead(true);
        if (closed.get()) {
            close();
        }
    }

    private void deliverFrames() {
        List<byte[]> batch = frames;
        frames = new ArrayList<>();
        long at = time.now();
        long bytes = batch.stream().mapToLong(frame -> frame.length).sum();
        bytesRead += bytes;
        if (unread.addAndGet(bytes) > MAX_UNREAD_BYTES) {
            updateAutoRead();
        }
        owner.execute(() -> {
            try {
                if (!failed) {
                    listener.heard(at);
                    batch.forEach(log::received);
                    batch.forEach(frame -> listener.frame(frame, at));
                }
            } catch (RuntimeException e) {
                // What follows a lost frame must not be applied. A resume brings it all again.
                LOG.error("Unexpected failure", e);
                failed = true;
                close();
                listener.closed("The socket was closed over a fault in the sidecar. Its log has the cause.", false);
            } finally {
                Channel open = channel;
                if (unread.getAndAdd(-bytes) > MAX_UNREAD_BYTES && open != null) {
                    open.eventLoop().execute(this::updateAutoRead);
                }
            }
        });
    }

    private void updateAutoRead() {
        Channel open = channel;
        if (open != null) {
            open.config().setAutoRead(unread.get() <= MAX_UNREAD_BYTES);
        }
    }

    private void end(String why, boolean oversized) {
        if (closed.compareAndSet(false, true)) {
            deliverFrames();
            owner.execute(() -> {
                if (!failed) {
                    listener.closed(why, oversized);
                }
            });
            close();
        }
    }
}
