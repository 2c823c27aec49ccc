package a2g.sidecar.table;

import a2g.sidecar.limits.Spend;
import a2g.sidecar.wire.ServerMessage.Failure;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One action that passed our checks, on its way to the server. {@link Delivery} moves it along. */
public final class Submission {
    enum Stage {
        QUEUED,
        SENT,
        AGAIN,
        UNCONFIRMED,
        SETTLED
    }

    /** An action as the agent wrote it, its payload for the wire, and what it costs. */
    record Checked(ObjectNode action, JsonNode payload, Spend spend) {}

    final Table table;
    final String decisionId;
    final int number;
    final Checked checked;

    /** The default, sent by a timeout or a pass. */
    final boolean automatic;

    Stage stage = Stage.QUEUED;
    String messageId = "";
    int attempts;
    long notBefore;
    long notAfter;

    /** An earlier attempt may have been applied, so every later one keeps its {@code messageId}. */
    boolean everInDoubt;

    /** The passing error that the last attempt met. */
    @Nullable
    Failure setback;

    Submission(Table table, String decisionId, int number, Checked checked, boolean automatic) {
        this.table = table;
        this.decisionId = decisionId;
        this.number = number;
        this.checked = checked;
        this.automatic = automatic;
    }

    public Table table() {
        return table;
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

    /** The server would do the same unasked, so it may go out even when it cannot be recorded. */
    public boolean isPlainDefault() {
        return checked.spend().plainDefault();
    }

    public boolean isFirstAttempt() {
        return attempts == 1;
    }

    /** From this moment it could land on the next turn. */
    public long notAfter() {
        return notAfter;
    }

    boolean isWaiting() {
        return stage == Stage.QUEUED || stage == Stage.AGAIN;
    }
}
