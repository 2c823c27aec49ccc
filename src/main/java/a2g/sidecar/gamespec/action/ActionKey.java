package a2g.sidecar.gamespec.action;

/** The names under which a payload may say which action it is. */
public final class ActionKey {
    public static final String ACTION = "action";
    static final String TYPE = "type";

    private ActionKey() {}
}
