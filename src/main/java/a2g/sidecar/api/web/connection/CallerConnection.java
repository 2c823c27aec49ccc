package a2g.sidecar.api.web.connection;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import reactor.netty.NettyPipeline;

/**
 * Watches one HTTP connection from both sides of its codec: what it holds in memory, whose move it is, and whether a
 * body is broken. A caller that stalls is disconnected.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, which is watched.
final class CallerConnection {
    /** The time limit is counted in checks, so that a freeze of this process does not use it up. */
    private static final int CHECK_SECONDS = 5;

    private static final int MAX_STALLED_CHECKS = 6;

    /** Each header and each chunk becomes objects of about this size, however short its line. */
    private static final int BYTES_PER_LINE = 128;

    interface Listener {
        void changed(CallerConnection connection, long moreBytes, boolean progressed);
    }

    private final Channel channel;
    private final Listener listener;

    /** The sizes of the whole requests that still await their replies. */
    private final Queue<Long> unanswered = new ArrayDeque<>(1);

    private long heldBytes;
    private long arrivingBytes;
    private long lastReadBytes;
    private long unsentBytes;
    private boolean arriving;
    private boolean answeredEarly;
    private boolean broken;
    private int stalledChecks;

    CallerConnection(Channel channel, Listener listener) {
        this.channel = channel;
        this.listener = listener;
    }

    void watch() {
        channel.pipeline()
                .addBefore(NettyPipeline.HttpCodec, null, new Bytes())
                .addAfter(NettyPipeline.HttpCodec, null, new Messages());
        Future<?> checks =
                channel.eventLoop().scheduleWithFixedDelay(this::check, CHECK_SECONDS, CHECK_SECONDS, TimeUnit.SECONDS);
        channel.closeFuture().addListener(closed -> {
            checks.cancel(false);
            hold(0, false);
        });
    }

    /** As a poll does, or a stream that is being read. */
    boolean waitsForUs() {
        return !unanswered.isEmpty() && unsentBytes == 0;
    }

    long heldBytes() {
        return heldBytes;
    }

    boolean isOpen() {
        return channel.isOpen();
    }

    void close() {
        channel.close();
    }

    private void check() {
        if (!waitsForUs() && (arriving || unsentBytes > 0) && ++stalledChecks > MAX_STALLED_CHECKS) {
            close();
        }
    }

    private void hold(long moreBytes, boolean progressed) {
        heldBytes += moreBytes;
        if (progressed) {
            stalledChecks = 0;
        }
        listener.changed(this, moreBytes, progressed);
    }

    /** Ends the count for a request. The last read may also hold the start of the next, so it is counted with that. */
    private long takeArrivedBytes() {
        long taken = arrivingBytes - lastReadBytes;
        arrivingBytes = lastReadBytes;
        return taken;
    }

    private final class Bytes extends ChannelDuplexHandler {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            if (message instanceof ByteBuf read) {
                // One byte that is kept keeps its whole buffer.
                lastReadBytes = read.capacity();
                read.forEachByte(letter -> {
                    lastReadBytes += letter == '\n' ? BYTES_PER_LINE : 0;
                    return true;
                });
                arrivingBytes += lastReadBytes;
                boolean begins = !arriving;
                arriving = true;
                // The rest of a refused request's body is thrown away as it comes.
                hold(lastReadBytes - (answeredEarly ? takeArrivedBytes() : 0), begins);
            }
            if (isOpen()) {
                context.fireChannelRead(message);
            } else {
                ReferenceCountUtil.release(message);
            }
        }

        @Override
        public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
            int size = message instanceof ByteBuf bytes ? bytes.readableBytes() : 0;
            unsentBytes += size;
            hold(size, false);
            context.write(message, promise.unvoid()).addListener(sent -> {
                unsentBytes -= size;
                hold(-size, true);
            });
        }
    }

    private final class Messages extends ChannelDuplexHandler {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            if (message instanceof HttpContent content
                    && !(message instanceof HttpRequest)
                    && content.decoderResult().isFailure()) {
                // Reactor Netty would end such a body as if it were whole, and its route would act on it.
                content.release();
                broken = true;
                if (unanswered.isEmpty() && !answeredEarly) {
                    context.fireExceptionCaught(content.decoderResult().cause());
                } else {
                    channel.close();
                }
                return;
            }
            arriving = !(message instanceof LastHttpContent);
            if (!arriving && answeredEarly) {
                answeredEarly = false;
                hold(-takeArrivedBytes(), true);
            } else if (!arriving) {
                unanswered.add(takeArrivedBytes());
            }
            context.fireChannelRead(message);
        }

        @Override
        public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
            boolean interim = message instanceof HttpResponse response
                    && response.status().code() < 200;
            boolean ends = message instanceof LastHttpContent && !interim;
            if (ends) {
                answeredEarly = unanswered.isEmpty();
                hold(answeredEarly ? -takeArrivedBytes() : -unanswered.remove(), true);
            }
            if (broken && message instanceof HttpResponse response) {
                HttpUtil.setKeepAlive(response, false);
            }
            context.write(
                    message, broken && ends ? promise.unvoid().addListener(ChannelFutureListener.CLOSE) : promise);
        }
    }
}
