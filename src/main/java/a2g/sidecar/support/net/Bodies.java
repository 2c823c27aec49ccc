package a2g.sidecar.support.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.ByteArrayOutputStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads an HTTP body into memory, within a limit. */
public final class Bodies {
    private Bodies() {}

    /** Reading stops once {@code limit} is passed, so a result longer than that means that the body is too large. */
    public static Mono<byte[]> read(Flux<ByteBuf> body, int limit) {
        return Mono.defer(() -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            return body.takeUntil(part -> {
                        bytes.writeBytes(ByteBufUtil.getBytes(part));
                        return bytes.size() > limit;
                    })
                    .then(Mono.fromSupplier(bytes::toByteArray));
        });
    }
}
