package a2g.sidecar.api.web.connection;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.timeout.WriteTimeoutHandler;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.netty.NettyPipeline;

/** Watches one HTTP connection from both sides of its codec: what it holds in memory, and whose move it is. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, which is watched.
final class CallerConnection {
    private static final int TIMEOUT_SECONDS = 30;

    /** Each header and each chunk becomes objects of about this size, however short its line. */
    private static final int BYTES_PER_LINE = 128;

    /** After a reply, each request that is pipelined behind it counts as this much at most. */
    private static final long BYTES_PER_PIPELINED = 128 << 10;

    private final Channel channel;
    private final ConnectionLimits limits;

    private long requestsBegun;
    private long requestsWhole;
    private long replies;
    private long readBytes;
    private long lastReadBytes;
    private boolean arriving;

    /** Reactor Netty's {@code requestTimeout} skips the headers, and its {@code idleTimeout} also ends idle agents' connections. */
    private @Nullable Future<?> timeout;

    CallerConnection(Channel channel, ConnectionLimits limits) {
        this.channel = channel;
        this.limits = limits;
    }

    void watch() {
        channel.pipeline()
                .addBefore(NettyPipeline.HttpCodec, null, new Bytes())
                .addAfter(NettyPipeline.HttpCodec, null, new Messages())
                .addAfter(NettyPipeline.HttpCodec, null, new WriteTimeoutHandler(TIMEOUT_SECONDS) {
                    /** By default it also raises an error, which would be logged. */
                    @Override
                    protected void writeTimedOut(ChannelHandlerContext context) {
                        context.close();
                    }
                });
        channel.closeFuture().addListener(closed -> {
            stopTimeout();
            limits.forget(this);
        });
        weigh();
    }

    /** As a poll does, or a stream that is being read. */
    boolean waitsForUs() {
        return requestsWhole > replies && unsentBytes() == 0;
    }

    void close() {
        channel.close();
    }

    private long unsentBytes() {
        ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
        return unsent == null ? 0 : unsent.totalPendingWriteBytes();
    }

    private void weigh() {
        if (channel.isOpen()) {
            limits.hold(this, readBytes + unsentBytes());
        }
    }

    /** The last read stays counted, since it may hold the start of the next request. */
    private void forgetAnswered() {
        readBytes = Math.min(readBytes, lastReadBytes + (requestsBegun - replies) * BYTES_PER_PIPELINED);
    }

    private void closeIfStalled() {
        if (!waitsForUs()) {
            close();
        }
    }

    private void stopTimeout() {
        if (timeout != null) {
            timeout.cancel(false);
            timeout = null;
        }
    }

    private final class Bytes extends ChannelDuplexHandler {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf read = (ByteBuf) message;
            // One byte that is kept keeps its whole buffer.
            lastReadBytes = read.capacity();
            read.forEachByte(letter -> {
                lastReadBytes += letter == '\n' ? BYTES_PER_LINE : 0;
                return true;
            });
            readBytes += lastReadBytes;
            arriving = true;
            weigh();
            if (!channel.isOpen()) {
                read.release();
                return;
            }
            context.fireChannelRead(read);
            if (arriving && timeout == null && channel.isOpen()) {
                timeout = channel.eventLoop()
                        .scheduleWithFixedDelay(
                                CallerConnection.this::closeIfStalled, TIMEOUT_SECONDS, 1, TimeUnit.SECONDS);
            }
        }

        @Override
        public void flush(ChannelHandlerContext context) {
            context.flush();
            weigh();
        }
    }

    private final class Messages extends ChannelDuplexHandler {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            if (message instanceof HttpRequest) {
                requestsBegun++;
            } else if (message instanceof HttpContent content
                    && content.decoderResult().isFailure()) {
                // Reactor Netty would end such a body as if it were whole, and its route would act on it.
                content.release();
                if (requestsWhole == replies) {
                    context.fireExceptionCaught(content.decoderResult().cause());
                } else {
                    channel.close();
                }
                return;
            } else if (requestsBegun == replies) {
                // The rest of a refused request's body is thrown away as it comes.
                forgetAnswered();
            }
            arriving = !(message instanceof LastHttpContent);
            if (!arriving) {
                requestsWhole++;
                stopTimeout();
            }
            context.fireChannelRead(message);
        }

        @Override
        public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
            boolean interim = message instanceof HttpResponse response
                    && response.status().code() < 200;
            if (message instanceof LastHttpContent && !interim) {
                replies++;
                forgetAnswered();
            }
            context.write(message, promise);
        }
    }
}
