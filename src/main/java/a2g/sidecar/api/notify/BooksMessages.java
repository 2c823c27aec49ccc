package a2g.sidecar.api.notify;

import a2g.sidecar.record.books.report.RoundFilter;
import a2g.sidecar.support.time.Time;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The daily summary and the books' notices. They outlast a restart, so each counts as told only once it has arrived. */
public final class BooksMessages {
    /** A day's last rounds get this long to be corrected by the server's transactions. */
    private static final Duration AFTER_MIDNIGHT = Duration.ofMinutes(5);

    private static final long TRY_AGAIN_AFTER = 15 * Time.MINUTE;

    private final Path file;
    private final Function<RoundFilter, CompletableFuture<JsonNode>> reports;
    private final Function<Message, CompletableFuture<Boolean>> owner;
    private final Time time;
    private final Attempt summary = new Attempt();
    private final Attempt notice = new Attempt();
    private Told told;

    /** One message on its way. */
    private final class Attempt {
        private @Nullable CompletableFuture<Boolean> arrival;
        private Runnable onArrival = () -> {};
        private long notBefore = Time.LONG_AGO;

        void begin(CompletableFuture<Boolean> sent, Runnable then) {
            arrival = sent.exceptionally(failure -> false);
            onArrival = then;
        }

        void settle() {
            if (arrival != null && arrival.isDone()) {
                if (arrival.join()) {
                    onArrival.run();
                } else {
                    notBefore = time.now() + TRY_AGAIN_AFTER;
                }
                arrival = null;
            }
        }

        boolean mayBegin() {
            return arrival == null && time.now() >= notBefore;
        }
    }

    public BooksMessages(
            Path directory,
            Function<RoundFilter, CompletableFuture<JsonNode>> reports,
            Function<Message, CompletableFuture<Boolean>> owner,
            Time time) {
        this.file = directory.resolve("notified.json");
        this.reports = reports;
        this.owner = owner;
        this.time = time;
        told = Told.read(file, day(Duration.ZERO));
    }

    synchronized void review(JsonNode status) {
        settle();
        if (summary.mayBegin()) {
            reviewSummary();
        }
        if (notice.mayBegin()) {
            reviewNotice(status.at("/books/notice"));
        }
    }

    /** Records what has arrived. */
    synchronized void settle() {
        summary.settle();
        notice.settle();
    }

    /** Days on which the sidecar did not run are taken into the next summary. */
    private void reviewSummary() {
        LocalDate from = told.summaryFrom();
        LocalDate to = day(AFTER_MIDNIGHT);
        if (from.isBefore(to)) {
            summary.begin(
                    reports.apply(new RoundFilter(null, null, null, millis(from), millis(to)))
                            .thenCompose(report -> report.path("complete").asBoolean(false)
                                    ? owner.apply(Sentences.dailySummary(from, to, report))
                                    : CompletableFuture.completedFuture(false)),
                    () -> summariesFrom(to));
        } else if (from.isAfter(to.plusDays(1))) {
            // The clock was wrong, and no summary would come until it had caught up.
            summariesFrom(to);
        }
    }

    private void summariesFrom(LocalDate day) {
        told = new Told(day, told.notice(), told.noticeDay()).write(file);
    }

    /** A capped history moves the time in its notice with each file that it deletes, which is news once a day at most. */
    private void reviewNotice(JsonNode given) {
        String text = given.asString("");
        LocalDate today = day(Duration.ZERO);
        if (text.isEmpty()
                || text.equals(told.notice())
                || (today.equals(told.noticeDay()) && words(text).equals(words(told.notice())))) {
            return;
        }
        notice.begin(
                owner.apply(Sentences.booksNotice(given)),
                () -> told = new Told(told.summaryFrom(), text, today).write(file));
    }

    private LocalDate day(Duration ago) {
        return LocalDate.ofInstant(Instant.ofEpochMilli(time.wallMillis()).minus(ago), ZoneOffset.UTC);
    }

    private static long millis(LocalDate day) {
        return day.atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli();
    }

    private static String words(String text) {
        return text.replaceAll("\\d", "");
    }
}
