package a2g.sidecar.record.events;

import a2g.sidecar.support.time.Time;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One reader's place in the log, and what it is told before the log's own events. */
final class Cursor {
    private static final long FRESH = 20 * Time.MILLISECOND;
    private static final byte[] EMPTY_OBJECT = {'{', '}'};

    private final EventLog log;
    private final CurrentState current;
    private final @Nullable String tableId;
    private final Deque<Entry> preface = new ArrayDeque<>();

    /** Events up to here came before the reader did. */
    private final long replayEnd;

    private long position;

    /**
     * A reader with no id, or one that is gone, starts from now with the status and the open decisions. A stream gets
     * those even when it resumes; a poll that goes on from its last id does not.
     */
    Cursor(EventLog log, CurrentState current, @Nullable String tableId, @Nullable String lastId, boolean stream) {
        this.log = log;
        this.current = current;
        this.tableId = tableId;
        this.replayEnd = log.head();
        long last = lastId == null ? -1 : log.number(lastId);
        boolean resumed = log.holdsAllAfter(last);
        position = resumed ? last : log.head();
        if (resumed && !stream) {
            return;
        }
        tell(Kind.STATUS, null, current.status());
        if (lastId != null && !resumed) {
            tell(Kind.GAP, null, EMPTY_OBJECT);
        }
        Set<String> replayed = new HashSet<>();
        for (long number = position + 1; number <= replayEnd; number++) {
            replayed.add(log.get(number).decisionId());
        }
        for (String decisionId : current.unanswered(tableId)) {
            if (!replayed.contains(decisionId)) {
                tell(Kind.DECISION, decisionId, EMPTY_OBJECT);
            }
        }
    }

    long position() {
        return position;
    }

    boolean hasPreface() {
        return !preface.isEmpty();
    }

    boolean isLost() {
        return !log.holdsAllAfter(position);
    }

    @Nullable
    Entry next(long now) {
        while (!preface.isEmpty() || position < log.head()) {
            boolean past = !preface.isEmpty() || position < replayEnd;
            Entry entry = preface.isEmpty() ? log.get(++position) : preface.remove();
            if (!entry.passes(tableId)) {
                continue;
            }
            if (entry.decisionId() == null || (!past && now - entry.at() < FRESH)) {
                return entry;
            }
            byte[] fresh = current.decision(entry.decisionId());
            if (fresh != null || !past) {
                return fresh == null ? entry : entry.with(fresh);
            }
        }
        return null;
    }

    private void tell(Kind kind, @Nullable String decisionId, byte[] json) {
        preface.add(new Entry(log.id(position) + "." + preface.size(), kind, null, decisionId, json, 0));
    }
}
