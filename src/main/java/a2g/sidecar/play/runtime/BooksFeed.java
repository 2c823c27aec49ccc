package a2g.sidecar.play.runtime;

import a2g.sidecar.play.limits.Exposure;
import a2g.sidecar.play.runtime.connection.ServerConnection;
import a2g.sidecar.play.runtime.seating.LossWatch;
import a2g.sidecar.play.runtime.seating.Seat;
import a2g.sidecar.play.runtime.seating.Seats;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.record.books.BooksRuntime;
import a2g.sidecar.record.books.report.BookedLosses;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.EventLog;
import a2g.sidecar.record.events.Kind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the books get from the runtime, and what they give it. Each call is queued for the runtime's thread. */
final class BooksFeed implements BooksRuntime {
    private final Executor owner;
    private final Function<RestCall, CompletableFuture<JsonNode>> calls;
    private final Status status;
    private final EventLog events;
    private final ServerConnection connection;
    private final LossWatch lossWatch;
    private final Set<String> awaitedTables;
    private final Map<String, String> restoredRounds;

    BooksFeed(
            Executor owner,
            Function<RestCall, CompletableFuture<JsonNode>> calls,
            Status status,
            EventLog events,
            ServerConnection connection,
            LossWatch lossWatch,
            Exposure exposure,
            Seats seats) {
        this.awaitedTables = exposure.awaitedTables();
        this.lossWatch = lossWatch;
        this.owner = owner;
        this.calls = calls;
        this.status = status;
        this.events = events;
        this.connection = connection;
        this.restoredRounds = seats.all().stream()
                .collect(Collectors.toMap(Seat::id, seat -> seat.table().round().id()));
    }

    @Override
    public @Nullable Long serverMillis() {
        return status.serverMillis();
    }

    @Override
    public @Nullable String serverId() {
        return status.serverId();
    }

    @Override
    public long readingDue() {
        return lossWatch.readingDue();
    }

    @Override
    public Set<String> awaitedTables() {
        return awaitedTables;
    }

    @Override
    public CompletableFuture<JsonNode> fetch(RestCall call) {
        return calls.apply(call);
    }

    @Override
    public Map<String, String> restoredRounds() {
        return restoredRounds;
    }

    @Override
    public void booked(List<ObjectNode> rounds) {
        owner.execute(() -> rounds.forEach(round -> events.publish(new Event(Kind.ROUND_BOOKED, round))));
    }

    @Override
    public void balanceMayHaveChanged() {
        owner.execute(connection::balanceMayHaveChanged);
    }

    @Override
    public void booksStatus(@Nullable String error, @Nullable String notice) {
        owner.execute(() -> status.books(error, notice));
    }

    @Override
    public void losses(BookedLosses losses) {
        owner.execute(() -> lossWatch.booked(losses));
    }
}
