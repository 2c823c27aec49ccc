package a2g.sidecar.play.table;

import a2g.sidecar.play.limits.price.Price;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One action that passed our checks, on its way to the server. {@link Delivery} moves it along. */
public final class Submission {
    enum Stage {
        QUEUED,
        RECORDING,
        SENT,
        AGAIN,
        UNCONFIRMED,
        /** It has ended, and counted or may have. */
        SETTLED,
        /** It has ended, and did not count. */
        FAILED
    }

    /** An action as the agent wrote it, its payload for the wire, what it costs, and the agent's note on it. */
    record Checked(
            ObjectNode action,
            JsonNode payload,
            Price price,
            @Nullable JsonNode note) {}

    final Table table;
    final Round round;
    final String decisionId;
    final int number;
    Checked checked;
    final Posting posting;

    /** The default, sent by a timeout or a pass. */
    final boolean automatic;

    Stage stage = Stage.QUEUED;
    String messageId = "";

    /** How often it has been handed to the socket. */
    int attempts;

    long notBefore;
    boolean inHistory;

    /** An earlier attempt may have been applied, so every later one keeps its {@code messageId}. */
    boolean everInDoubt;

    /** The passing error that the last attempt met. */
    @Nullable
    Failure setback;

    /** Its record in the resume state, kept until it changes. */
    @Nullable
    JsonNode saved;

    Submission(Table table, String decisionId, int number, Checked checked, Posting posting, boolean automatic) {
        this.table = table;
        this.round = table.round;
        this.decisionId = decisionId;
        this.number = number;
        this.checked = checked;
        this.posting = posting;
        this.automatic = automatic;
        posting.firstAction = posting.firstAction == 0 ? number : posting.firstAction;
    }

    public Table table() {
        return table;
    }

    /** While it waits to be sent, its turn is the one that stands. */
    public Turn turn() {
        return Objects.requireNonNull(table.turn);
    }

    public Round round() {
        return round;
    }

    public BigDecimal price() {
        return checked.price().amount();
    }

    public @Nullable JsonNode note() {
        return checked.note();
    }

    public String decisionId() {
        return decisionId;
    }

    /** Names the action in the history, across its attempts. */
    public String actionId() {
        return decisionId + "." + number;
    }

    public ObjectNode action() {
        return checked.action();
    }

    public JsonNode payload() {
        return checked.payload();
    }

    public String messageId() {
        return messageId;
    }

    public boolean isAutomatic() {
        return automatic;
    }

    public boolean hasLeft() {
        return attempts > 0;
    }

    /** The agent got a problem for it in place of 202. */
    public boolean wasRefused() {
        return posting.wasRefused();
    }

    /** It is to be sent once it is on disk and the socket has been read. */
    public boolean isRecording() {
        return stage == Stage.RECORDING;
    }

    /** The history has the note by now, and a window may hold a thousand bets. */
    void dropNote() {
        if (checked.note() != null) {
            checked = new Checked(checked.action(), checked.payload(), checked.price(), null);
            if (saved instanceof ObjectNode record) {
                record.remove("note");
            }
        }
    }

    boolean isWaiting() {
        return stage == Stage.QUEUED || stage == Stage.RECORDING || stage == Stage.AGAIN;
    }

    boolean hasEnded() {
        return stage == Stage.SETTLED || stage == Stage.FAILED;
    }

    void enter(Stage next) {
        // An action that is being written is saved as sent, so sending it changes nothing on disk.
        saved = stage == Stage.RECORDING && next == Stage.SENT ? saved : null;
        stage = next;
    }
}
