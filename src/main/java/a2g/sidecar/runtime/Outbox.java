package a2g.sidecar.runtime;

import a2g.sidecar.table.Submission;
import a2g.sidecar.table.Table;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.ClientMessage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What is to be sent to the server. Everything waits until its batch is on disk. An action then also waits until the
 * socket has been read to its end, and is judged once more, since a write can take any time.
 */
final class Outbox {
    /** So that judging and encoding them takes well under {@link CatchUp#TOLERANCE}. */
    private static final int TABLES_AT_ONCE = 200;

    private final Engine engine;
    private final List<Message> messages = new ArrayList<>();
    private final List<Runnable> calls = new ArrayList<>();

    /** Each action, with the moment at which it was on disk, or {@link Time#NEVER} before that. */
    private final Map<Submission, Long> actions = new LinkedHashMap<>();

    private long sequence;

    private record Message(ClientMessage content, String messageId) {}

    Outbox(Engine engine) {
        this.engine = engine;
    }

    /** The highest number that may be used before the next write. */
    long sequence() {
        return sequence + messages.size() + actions.size();
    }

    void sequence(long last) {
        sequence = last;
    }

    String send(ClientMessage message) {
        String messageId = engine.ids.messageId(engine.ids.unique());
        messages.add(new Message(message, messageId));
        engine.resumeState.cursorMoved();
        return messageId;
    }

    void send(Submission action) {
        actions.remove(action);
        actions.put(action, Time.NEVER);
    }

    /** Runs after the batch is written and its messages have left. */
    void later(Runnable call) {
        calls.add(call);
    }

    /** The socket is gone. */
    void dropFrames() {
        messages.clear();
        actions.clear();
    }

    boolean holdsActions() {
        return !actions.isEmpty();
    }

    /** Has each waiting action judged again. */
    void judgeActions() {
        judge(Long.MAX_VALUE, Integer.MAX_VALUE);
    }

    /** The batch is on disk. */
    void written() {
        long now = engine.time.now();
        actions.keySet().removeIf(action -> !action.isRecording());
        actions.replaceAll((action, writtenAt) -> Math.min(writtenAt, now));
        if (!messages.isEmpty()) {
            engine.wiring.upstream().send(encode(messages));
            sequence += messages.size();
            messages.clear();
        }
        for (int i = 0; i < calls.size(); i++) {
            calls.get(i).run();
        }
        calls.clear();
    }

    /** Everything that had reached the socket by {@code readAt} is applied. */
    void caughtUp(long readAt) {
        List<Submission> ready = judge(readAt, TABLES_AT_ONCE);
        List<byte[]> frames = encode(ready.stream().map(Outbox::message).toList());
        // If we have stood still since the reading, the actions wait for the next one.
        if (ready.isEmpty() || engine.time.now() - readAt > CatchUp.TOLERANCE) {
            return;
        }
        engine.wiring.upstream().send(frames);
        sequence += frames.size();
        for (Submission action : ready) {
            actions.remove(action);
            action.table().sent(action);
        }
        ready.stream().map(Submission::table).distinct().forEach(engine.seats::changed);
    }

    /** The actions that were written by then and may still leave. */
    private List<Submission> judge(long writtenBy, int mostTables) {
        Set<Table> tables = new LinkedHashSet<>();
        actions.forEach((action, writtenAt) -> {
            if (writtenAt <= writtenBy && tables.size() < mostTables) {
                tables.add(action.table());
            }
        });
        tables.forEach(engine.seats::changed);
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
            frames.add(
                    message.content.write(message.messageId, sequence + frames.size() + 1, engine.time.wallMillis()));
        }
        return frames;
    }
}
