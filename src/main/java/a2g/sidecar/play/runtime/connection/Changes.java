package a2g.sidecar.play.runtime.connection;

/** What the batch in hand has changed, apart from its seats, and so must publish or save. */
public final class Changes {
    private boolean status = true;
    private boolean account;
    private boolean losses;
    private boolean cursor;

    public void statusChanged() {
        status = true;
    }

    /** Says whether the status has changed since the last call. */
    public boolean takeStatus() {
        boolean changed = status;
        status = false;
        return changed;
    }

    public void accountChanged() {
        account = true;
    }

    public void lossesChanged() {
        losses = true;
    }

    void cursorMoved() {
        cursor = true;
    }

    public boolean accountIsUnsaved() {
        return account;
    }

    public boolean lossesAreUnsaved() {
        return losses;
    }

    public boolean anyIsUnsaved() {
        return account || losses || cursor;
    }

    public void saved() {
        account = false;
        losses = false;
        cursor = false;
    }
}
