package a2g.sidecar.support.problem;

import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Two things that {@link CompletableFuture} lacks. */
public final class Futures {
    private Futures() {}

    /** As {@code whenComplete}, except that a fault in the callback is logged rather than lost. The simulation fails on that log line. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback catches what that future would hold.
    public static <T> void whenDone(
            CompletableFuture<T> future, BiConsumer<@Nullable T, @Nullable Throwable> callback) {
        future.whenComplete((value, failure) -> {
            try {
                callback.accept(value, failure);
            } catch (RuntimeException | Error e) {
                LoggerFactory.getLogger(Futures.class).error("Unexpected failure", e);
            }
        });
    }

    /** Turns a refusal that is thrown at once into a failed future. */
    public static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> start) {
        try {
            return start.get();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}
