package a2g.sidecar.runtime;

import a2g.sidecar.table.Submission;
import a2g.sidecar.wire.ClientMessage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a batch wants sent to the server, held until the batch is on disk. */
final class Outbox {
    private final Engine engine;
    private final List<Frame> frames = new ArrayList<>();
    private final List<Runnable> calls = new ArrayList<>();
    private long sequence;

    private record Frame(byte[] bytes, @Nullable Submission action) {}

    Outbox(Engine engine) {
        this.engine = engine;
    }

    long sequence() {
        return sequence;
    }

    void sequence(long last) {
        sequence = last;
    }

    String send(ClientMessage message) {
        String messageId = engine.ids.messageId(engine.ids.unique());
        add(message, messageId, null);
        return messageId;
    }

    void send(Submission action) {
        ClientMessage message = ClientMessage.submitAction(
                action.table().gameType(), action.table().id(), action.payload());
        add(message, action.messageId(), action);
    }

    void later(Runnable call) {
        calls.add(call);
    }

    /** The socket is gone. Its actions are in doubt, like those that did reach it. */
    void dropFrames() {
        frames.clear();
    }

    /** Takes back the actions that could not be recorded, or whose turn has ended meanwhile. Says if there were any. */
    boolean withholdUnsafeActions(boolean recorded) {
        long now = engine.time.now();
        boolean any = false;
        // By index: a table that is told may add a frame.
        for (int i = 0; i < frames.size(); i++) {
            Submission action = frames.get(i).action;
            boolean late = action != null && now >= action.notAfter();
            if (action != null && (late || (!recorded && !action.isPlainDefault()))) {
                any = true;
                frames.remove(i--);
                action.table()
                        .withheld(
                                action,
                                late
                                        ? "The turn ended while the action was being recorded."
                                        : "The action could not be recorded in A2G_STATE_DIR, so it was not sent.");
                engine.seats.changed(action.table());
            }
        }
        return any;
    }

    void release() {
        if (!frames.isEmpty()) {
            List<byte[]> bytes = new ArrayList<>(frames.size());
            frames.forEach(frame -> bytes.add(frame.bytes));
            frames.clear();
            engine.wiring.upstream().send(bytes);
        }
        calls.forEach(Runnable::run);
        calls.clear();
    }

    private void add(ClientMessage message, String messageId, @Nullable Submission action) {
        frames.add(new Frame(message.write(messageId, ++sequence, engine.time.wallMillis()), action));
        engine.resumeState.cursorMoved();
    }
}
