package a2g.sidecar.play.table;

/** Where a table's actions go. No method may call back into the table. */
public interface ActionOutbox {
    /** The same arguments give the same id, so that a server sees a repeat even if our record of an action is lost. */
    String messageId(String tableId, String requestKey, int number);

    /** Ends in {@link Turn#sent}, unless the action is given up first. */
    void send(Submission action);
}
