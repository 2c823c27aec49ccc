package a2g.sidecar.record.events;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Hands each event to the history and the meters, and keeps the latest for streams and polls. Events are numbered from
 * 1; an id holds the number and the process's epoch, so an id from before a restart is never mistaken.
 */
public final class EventLog {
    /** Kept for replay, and more for as long as a stream needs them. */
    static final int KEPT = 2000;

    static final int KEPT_AT_LEAST = 1000;
    static final long USUAL_BYTES = 8 << 20;

    /** Room for 1,000 of the largest messages, where the heap allows it. */
    static final long MAX_BYTES = Math.min(68 << 20, Runtime.getRuntime().maxMemory() / 4);

    static final int MAX_EVENTS = 1 << 16;

    private final String idPrefix;
    private final Time time;
    private final List<Consumer<Event>> readers;
    private final @Nullable Entry[] kept = new Entry[MAX_EVENTS];
    private long dropped;
    private long head;
    private long bytes;

    public EventLog(String epoch, Time time, List<Consumer<Event>> readers) {
        this.idPrefix = epoch + "-";
        this.time = time;
        this.readers = readers;
    }

    public void publish(Event event) {
        for (Consumer<Event> reader : readers) {
            reader.accept(event);
        }
        if (event.kind().streamName() == null) {
            return;
        }
        while (head - dropped == MAX_EVENTS || (head > dropped && bytes + event.json().length > MAX_BYTES)) {
            dropOldest();
        }
        head++;
        bytes += event.json().length;
        kept[slot(head)] = new Entry(
                id(head),
                event.kind(),
                Json.string(event.data().get("tableId")),
                event.kind() == Kind.DECISION ? event.field("decisionId") : null,
                event.json(),
                time.now());
    }

    /** The number of the latest event. */
    long head() {
        return head;
    }

    /** Whether every event after this number is still here. */
    boolean holdsAllAfter(long number) {
        return number >= dropped && number <= head;
    }

    Entry get(long number) {
        return Objects.requireNonNull(kept[slot(number)]);
    }

    String id(long number) {
        return idPrefix + number;
    }

    /** The number in one of our ids, or -1. What follows a dot numbers the events that open a stream. */
    long number(String id) {
        String rest = id.startsWith(idPrefix) ? id.substring(idPrefix.length()) : "";
        return rest.matches("\\d{1,18}(\\.\\d+)?") ? Long.parseLong(rest.replaceFirst("\\..*", "")) : -1;
    }

    /** Forgets what is neither kept for replay nor after the slowest stream's place. */
    void trim(long slowest) {
        while (dropped < slowest && head - dropped > (bytes > USUAL_BYTES ? KEPT_AT_LEAST : KEPT)) {
            dropOldest();
        }
    }

    private void dropOldest() {
        bytes -= get(++dropped).json().length;
        kept[slot(dropped)] = null;
    }

    private static int slot(long number) {
        return (int) (number % MAX_EVENTS);
    }
}
