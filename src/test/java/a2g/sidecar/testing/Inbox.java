package a2g.sidecar.testing;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** What another thread has received, in order, for a test to wait on. */
public final class Inbox<T> {
    private final List<T> all = new ArrayList<>();
    private final List<T> untaken = new ArrayList<>();

    public synchronized void add(T item) {
        all.add(item);
        untaken.add(item);
    }

    /** Waits for the first match that has not been taken before. */
    public T take(String what, Predicate<T> wanted) {
        return await(what)
                .atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .pollInSameThread()
                .until(() -> poll(wanted), Objects::nonNull);
    }

    /** Every match so far, taken or not. */
    public synchronized List<T> all(Predicate<T> wanted) {
        return all.stream().filter(wanted).toList();
    }

    private synchronized T poll(Predicate<T> wanted) {
        for (int i = 0; i < untaken.size(); i++) {
            if (wanted.test(untaken.get(i))) {
                return untaken.remove(i);
            }
        }
        return null;
    }
}
