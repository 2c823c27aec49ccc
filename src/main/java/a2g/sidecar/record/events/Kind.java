package a2g.sidecar.record.events;

import org.jspecify.annotations.Nullable;

/** Each kind of event, with its name on the stream and its type in the history. Null leaves it out of that one. */
public enum Kind {
    STATUS("status", null),
    DECISION("decision", "decision"),
    DECISION_CLOSED("decision_closed", "decision_closed"),
    ACTION(null, "action"),
    ACTION_RESENT(null, "action_resent"),
    ACTION_UNCONFIRMED(null, "action_unconfirmed"),
    ACTION_FAILED("action_failed", "action_failed"),
    /** The agent has this news in its reply, so no stream repeats it. */
    ACTION_HELD_BACK(null, "action_failed"),
    ACTION_REFUSED(null, "action_refused"),
    TABLE_UPDATE("table_update", "table_update"),
    PLAYER_ACTION("player_action", "player_action"),
    ROUND_RESULT("round_result", "result"),
    /** A round has ended in a result that broke the protocol. The agent gets the violation. */
    RESULT_UNREADABLE(null, "result_unreadable"),
    ROUND_BOOKED("round_booked", null),
    TABLE_JOINED(null, "table_joined"),
    /** A join for a seat that we hold has brought a new name or a note. */
    TABLE_REJOINED(null, "table_rejoined"),
    TABLE_LEFT("table_left", "table_left"),
    SERVER_ERROR("server_error", "server_error"),
    VIOLATION("violation", "violation"),
    FAIRNESS("fairness", "fairness"),
    CONTROL(null, "control"),
    GAP("gap", null),
    RECONNECTED(null, null);

    private final @Nullable String streamName;
    private final @Nullable String historyType;

    Kind(@Nullable String streamName, @Nullable String historyType) {
        this.streamName = streamName;
        this.historyType = historyType;
    }

    public @Nullable String streamName() {
        return streamName;
    }

    public @Nullable String historyType() {
        return historyType;
    }
}
