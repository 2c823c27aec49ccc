package a2g.sidecar.api;

import a2g.sidecar.problem.Problem;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.netty.NettyPipeline;

/**
 * Takes the everyday form of an action straight off the connection, because the HTTP stack above costs more than all
 * else in a turn. It has the same door and the same handler as the route; any other form goes up the stack to that.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A reply that cannot be written has no one left to tell.
public final class ActionLane extends ChannelDuplexHandler {
    private static final String PREFIX = "/v1/decisions/";
    private static final String SUFFIX = "/action";

    private final Routes routes;
    private final Door door;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();

    /** Requests that were pipelined behind one of ours, since replies must keep their order. One read's worth at most. */
    private final Queue<Object> held = new ArrayDeque<>(1);

    private @Nullable HttpRequest receiving;
    private boolean answering;
    private int openAbove;

    private ActionLane(Routes routes, Door door) {
        this.routes = routes;
        this.door = door;
    }

    public static void install(ChannelPipeline pipeline, Routes routes, Door door) {
        if (pipeline.get(NettyPipeline.HttpTrafficHandler) != null) {
            pipeline.addBefore(NettyPipeline.HttpTrafficHandler, "a2g.actionLane", new ActionLane(routes, door));
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (answering) {
            held.add(message);
        } else if (message instanceof HttpRequest request) {
            if (openAbove == 0 && context.channel().isWritable() && isEveryday(request)) {
                receiving = request;
            } else {
                openAbove++;
                context.fireChannelRead(message);
            }
        } else if (receiving != null && message instanceof HttpContent content) {
            receive(context, receiving, content);
        } else {
            context.fireChannelRead(message);
        }
    }

    /** The stack above reads only on demand, and makes none for a request that it never saw. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (openAbove == 0 && held.isEmpty()) {
            context.read();
        }
        context.fireChannelReadComplete();
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        boolean interim =
                message instanceof HttpResponse response && response.status().code() < 200;
        if (message instanceof LastHttpContent && !interim && openAbove > 0) {
            openAbove--;
        }
        context.write(message, promise);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        held.forEach(ReferenceCountUtil::release);
        held.clear();
        context.fireChannelInactive();
    }

    private static boolean isEveryday(HttpRequest request) {
        return request.decoderResult().isSuccess()
                && request.method().equals(HttpMethod.POST)
                && isPlainActionPath(request.uri())
                && request.protocolVersion().equals(HttpVersion.HTTP_1_1)
                && HttpUtil.isKeepAlive(request)
                && !request.headers().contains(HttpHeaderNames.EXPECT)
                && !request.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)
                && HttpUtil.getContentLength(request, Long.MAX_VALUE) <= Call.MAX_BODY_BYTES;
    }

    private static boolean isPlainActionPath(String uri) {
        int end = uri.length() - SUFFIX.length();
        boolean plain = end > PREFIX.length() && uri.startsWith(PREFIX) && uri.endsWith(SUFFIX);
        for (int i = PREFIX.length(); plain && i < end; i++) {
            char letter = uri.charAt(i);
            plain = letter == '-' || (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z');
        }
        return plain;
    }

    private void receive(ChannelHandlerContext context, HttpRequest request, HttpContent content) {
        body.writeBytes(ByteBufUtil.getBytes(content.content()));
        content.release();
        if (!content.decoderResult().isSuccess()) {
            context.close();
        } else if (content instanceof LastHttpContent) {
            String uri = request.uri();
            String id = uri.substring(PREFIX.length(), uri.length() - SUFFIX.length());
            Call call = new Call(id, uri, request.headers(), body.toByteArray());
            body.reset();
            receiving = null;
            answering = true;
            CompletableFuture<Reply> reply = act(call).exceptionally(Reply::refusal);
            if (reply.isDone()) {
                // Not from here, or a run of pipelined refusals would nest without end.
                context.executor().execute(() -> send(context, reply.join()));
            } else {
                // The service replies on this event loop, which is the only one.
                reply.thenAccept(ready -> send(context, ready));
            }
        }
    }

    private CompletableFuture<Reply> act(Call call) {
        try {
            door.admit(call.headers());
            return routes.act(call);
        } catch (Problem refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
    }

    private void send(ChannelHandlerContext context, Reply reply) {
        FullHttpResponse response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(reply.status()), Unpooled.wrappedBuffer(reply.body()));
        reply.writeHeaders(response.headers());
        context.writeAndFlush(response, context.voidPromise());
        answering = false;
        if (!held.isEmpty()) {
            while (!answering && !held.isEmpty()) {
                channelRead(context, held.remove());
            }
            channelReadComplete(context);
        }
    }
}
