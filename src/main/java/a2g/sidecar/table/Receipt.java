package a2g.sidecar.table;

/** What became of an action that passed our checks. */
public enum Receipt {
    SENT,
    QUEUED
}
