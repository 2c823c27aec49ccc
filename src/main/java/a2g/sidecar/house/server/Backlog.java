package a2g.sidecar.house.server;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A seat's latest messages, kept for a resume. Its open request is kept however much follows it. */
final class Backlog {
    static final int MAX_BYTES = 128 * 1024;

    /** A message without its sequence number, and its place among all of its session's messages. */
    record Entry(long position, String json) {}

    private final Deque<Entry> newestFirst = new ArrayDeque<>();
    private int bytes;
    private @Nullable Entry request;

    void add(String type, Entry entry) {
        if (type.equals("game_action_request") || type.equals("betting_window_open")) {
            request = entry;
        } else if (type.equals("round_result") || type.equals("betting_window_closed")) {
            request = null;
        }
        newestFirst.addFirst(entry);
        bytes += entry.json().length();
        while (bytes > MAX_BYTES) {
            bytes -= newestFirst.removeLast().json().length();
        }
    }

    /** The newest messages after this position that fit the budget, oldest first. */
    List<String> after(long position, int budget) {
        Deque<String> missed = new ArrayDeque<>();
        long oldest = Long.MAX_VALUE;
        int left = budget;
        for (Entry entry : newestFirst) {
            left -= entry.json().length();
            if (entry.position() <= position || left < 0) {
                break;
            }
            missed.addFirst(entry.json());
            oldest = entry.position();
        }
        if (request != null && request.position() > position && request.position() < oldest) {
            missed.addFirst(request.json());
        }
        return List.copyOf(missed);
    }
}
