package a2g.sidecar.practice;

/** How long the house lingers. Timeouts are the same at either pace. */
public enum Pace {
    /** Pauses that let a person follow the play. */
    NORMAL,
    /** No pauses: a table waits only for its players. */
    FAST
}
