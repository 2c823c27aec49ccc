package a2g.sidecar.api.notify;

import a2g.sidecar.support.net.Threads;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.support.TaskUtils;

/** The thread that sends what falls due by the clock, and not by an event. */
public final class Notifier implements AutoCloseable {
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("a2g-notify-"));
    private final BooksMessages books;
    private final Webhook webhook;

    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures, and ends with the thread.
    public Notifier(Watch watch, BooksMessages books, Webhook webhook) {
        this.books = books;
        this.webhook = webhook;
        Runnable review = () -> {
            watch.review();
            books.review(watch.status());
        };
        thread.scheduleWithFixedDelay(
                TaskUtils.decorateTaskWithErrorHandler(review, null, true), 1, 1, TimeUnit.SECONDS);
    }

    /** What arrives at the last moment is recorded, so that the next start does not repeat it. */
    @Override
    public void close() {
        thread.shutdown();
        webhook.close();
        books.settle();
    }
}
