package a2g.sidecar.play.runtime.control;

/** Who calls the API, as far as the token tells. */
public enum Caller {
    OWNER,
    AGENT,
    /** No owner's token is set, so the agent may do all that the owner may. */
    ANYONE;

    String label() {
        return this == OWNER ? "owner" : "agent";
    }
}
