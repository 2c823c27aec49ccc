package a2g.sidecar.identity;

import java.io.IOException;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Collects a reply's bytes, and hangs up at a limit. The JDK has its own from version 25 on. */
final class BoundedBody implements BodySubscriber<byte[]> {
    static final class TooLargeException extends IOException {}

    private final BodySubscriber<byte[]> bytes = BodySubscribers.ofByteArray();
    private long room;
    private Flow.@Nullable Subscription subscription;

    BoundedBody(int limit) {
        room = limit;
    }

    @Override
    public CompletionStage<byte[]> getBody() {
        return bytes.getBody();
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        this.subscription = subscription;
        bytes.onSubscribe(subscription);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        room -= buffers.stream().mapToLong(ByteBuffer::remaining).sum();
        if (room >= 0) {
            bytes.onNext(buffers);
        } else if (subscription != null) {
            bytes.onError(new TooLargeException());
            subscription.cancel();
        }
    }

    @Override
    public void onError(Throwable failure) {
        bytes.onError(failure);
    }

    @Override
    public void onComplete() {
        bytes.onComplete();
    }
}
