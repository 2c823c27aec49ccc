package a2g.sidecar.protocol.upstream;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * Bounds the REST calls that are under way, and the memory that their replies take together. A call holds its slot until
 * its reply has been handled, so replies cannot pile up behind a busy thread. The callers bound how many wait.
 */
final class CallSlots {
    static final int SLOTS = 64;

    /** Each slot may use this much outside the shared memory, so an ordinary reply is never refused. */
    private static final int OWN_BYTES = 64 << 10;

    private final long sharedBytes;
    private final Queue<Consumer<Slot>> urgent = new ArrayDeque<>();
    private final Queue<Consumer<Slot>> others = new ArrayDeque<>();
    private int taken;
    private long reserved;

    /** There is no memory for a reply. If {@code temporary}, it would fit once the other replies are freed. */
    static final class NoMemoryException extends RuntimeException {
        final boolean temporary;

        NoMemoryException(boolean temporary) {
            super(
                    temporary
                            ? "other large replies take all the memory that is set aside. Try again shortly."
                            : "its reply is too large for this heap. Give the sidecar more memory.",
                    null,
                    false,
                    false);
            this.temporary = temporary;
        }
    }

    CallSlots(long sharedBytes) {
        this.sharedBytes = sharedBytes;
    }

    /** {@code start} runs now, or on the thread that frees a slot. */
    void take(boolean isUrgent, Consumer<Slot> start) {
        synchronized (this) {
            if (taken == SLOTS) {
                (isUrgent ? urgent : others).add(start);
                return;
            }
            taken++;
        }
        start.accept(new Slot());
    }

    final class Slot {
        private long shared;

        /** Sets how much this reply holds in all. A refusal frees it at once, so that another reply can finish. */
        void reserve(long bytes) {
            long wanted = Math.max(0, bytes - OWN_BYTES);
            synchronized (CallSlots.this) {
                reserved -= shared;
                shared = reserved + wanted <= sharedBytes ? wanted : 0;
                reserved += shared;
                if (shared < wanted) {
                    throw new NoMemoryException(wanted <= sharedBytes);
                }
            }
        }

        void free() {
            reserve(0);
            Consumer<Slot> next;
            synchronized (CallSlots.this) {
                next = urgent.isEmpty() ? others.poll() : urgent.poll();
                if (next == null) {
                    taken--;
                    return;
                }
            }
            next.accept(new Slot());
        }
    }
}
