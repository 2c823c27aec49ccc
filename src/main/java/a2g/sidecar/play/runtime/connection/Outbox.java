package a2g.sidecar.play.runtime.connection;

import a2g.sidecar.play.table.ActionOutbox;
import a2g.sidecar.play.table.Submission;
import a2g.sidecar.play.table.Table;
import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.protocol.wire.ClientMessage;
import a2g.sidecar.support.time.Time;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What is to be sent to the server. Everything waits until its batch is on disk. An action then also waits until the
 * socket has been read to its end, and is judged once more, since a write can take any time.
 */
public final class Outbox implements ActionOutbox {
    /** So that judging and encoding them takes well under {@link CatchUp#TOLERANCE}. */
    private static final int TABLES_AT_ONCE = 200;

    private final Upstream upstream;
    private final Ids ids;
    private final Changes changes;
    private final Time time;
    private final List<Message> messages = new ArrayList<>();
    private final List<Runnable> calls = new ArrayList<>();

    /** Each action, with the moment at which it was on disk, or {@link Time#NEVER} before that. */
    private final Map<Submission, Long> actions = new LinkedHashMap<>();

    private long sequence;

    private record Message(ClientMessage content, String messageId) {}

    public Outbox(Upstream upstream, Ids ids, Changes changes, Time time) {
        this.upstream = upstream;
        this.ids = ids;
        this.changes = changes;
        this.time = time;
    }

    /** The highest number that may be used before the next write. */
    public long sequence() {
        return sequence + messages.size() + actions.size();
    }

    public void sequence(long last) {
        sequence = last;
    }

    public String send(ClientMessage message) {
        String messageId = ids.messageId(ids.unique());
        messages.add(new Message(message, messageId));
        changes.cursorMoved();
        return messageId;
    }

    @Override
    public String messageId(String tableId, String requestKey, int number) {
        return ids.messageId(number + " " + tableId.length() + " " + tableId + requestKey);
    }

    @Override
    public void send(Submission action) {
        actions.remove(action);
        actions.put(action, Time.NEVER);
    }

    /** Runs after the batch is written and its messages have left. */
    public void later(Runnable call) {
        calls.add(call);
    }

    /** The socket is gone. */
    void dropFrames() {
        messages.clear();
        actions.clear();
    }

    public boolean holdsActions() {
        return !actions.isEmpty();
    }

    /** Has each waiting action judged again, which its table does when it advances. */
    public void judgeActions(Consumer<Table> advance) {
        judge(Long.MAX_VALUE, Integer.MAX_VALUE, advance);
    }

    /** The batch is on disk. */
    public void written() {
        long now = time.now();
        actions.keySet().removeIf(action -> !action.isRecording());
        actions.replaceAll((action, writtenAt) -> Math.min(writtenAt, now));
        if (!messages.isEmpty()) {
            upstream.send(encode(messages));
            sequence += messages.size();
            messages.clear();
        }
        for (int i = 0; i < calls.size(); i++) {
            calls.get(i).run();
        }
        calls.clear();
    }

    /** Everything that had reached the socket by {@code readAt} is applied. */
    public void caughtUp(long readAt, Consumer<Table> advance) {
        List<Submission> ready = judge(readAt, TABLES_AT_ONCE, advance);
        List<byte[]> frames = encode(ready.stream().map(Outbox::message).toList());
        // If we have stood still since the reading, the actions wait for the next one.
        if (ready.isEmpty() || time.now() - readAt > CatchUp.TOLERANCE) {
            return;
        }
        upstream.send(frames);
        sequence += frames.size();
        for (Submission action : ready) {
            actions.remove(action);
            action.turn().sent(action);
        }
        ready.stream().map(Submission::table).distinct().forEach(advance);
    }

    /** The actions that were written by then and may still leave. */
    private List<Submission> judge(long writtenBy, int mostTables, Consumer<Table> advance) {
        Set<Table> tables = new LinkedHashSet<>();
        actions.forEach((action, writtenAt) -> {
            if (writtenAt <= writtenBy && tables.size() < mostTables) {
                tables.add(action.table());
            }
        });
        tables.forEach(advance);
        actions.keySet().removeIf(action -> !action.isRecording());
        return actions.entrySet().stream()
                .filter(entry -> entry.getValue() <= writtenBy
                        && tables.contains(entry.getKey().table()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static Message message(Submission action) {
        Table table = action.table();
        return new Message(
                ClientMessage.submitAction(table.gameType(), table.id(), action.payload()), action.messageId());
    }

    private List<byte[]> encode(List<Message> outgoing) {
        List<byte[]> frames = new ArrayList<>(outgoing.size());
        for (Message message : outgoing) {
            frames.add(message.content.write(message.messageId, sequence + frames.size() + 1, time.wallMillis()));
        }
        return frames;
    }
}
