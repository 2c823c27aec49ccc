package a2g.sidecar.play.table;

/** What became of an action that passed our checks. */
public enum Receipt {
    SENT,
    QUEUED,
    /** As the two above, for an answer whose idempotency key had been used already. */
    SENT_BEFORE,
    QUEUED_BEFORE;

    public boolean isQueued() {
        return this == QUEUED || this == QUEUED_BEFORE;
    }

    public boolean isReplayed() {
        return this == SENT_BEFORE || this == QUEUED_BEFORE;
    }

    Receipt replayed() {
        return isQueued() ? QUEUED_BEFORE : SENT_BEFORE;
    }
}
