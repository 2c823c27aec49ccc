package a2g.sidecar.record.books;

import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.record.books.report.BookedLosses;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The runtime, as the books see it. No method waits. */
public interface BooksRuntime {
    /** The time on the server's clock, or null while we are not connected. */
    @Nullable
    Long serverMillis();

    /** The name that the server gave itself, if we have been connected and it gave one. */
    @Nullable
    String serverId();

    /** When the limits want the next reading to begin at the latest, on the monotonic clock. */
    long readingDue();

    /** The tables whose estimates the limits want to hear of. */
    Set<String> awaitedTables();

    CompletableFuture<JsonNode> fetch(RestCall call);

    /** By table, the round of each seat that this start took back. */
    Map<String, String> restoredRounds();

    /** Rounds that have ended or been corrected. */
    void booked(List<ObjectNode> rounds);

    /** A transaction has come, or one is awaited for a round that we left. */
    void balanceMayHaveChanged();

    void losses(BookedLosses losses);

    /** {@code error} says why the books are not being kept, and {@code notice} what they lack for good. */
    void booksStatus(@Nullable String error, @Nullable String notice);
}
