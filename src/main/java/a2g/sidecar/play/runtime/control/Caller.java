package a2g.sidecar.play.runtime.control;

/** Who calls the API. Only a token proves anything, so {@code usesConsole} is recorded and gives no right. */
public record Caller(Role role, boolean usesConsole) {
    public enum Role {
        OWNER,
        AGENT,
        /** No owner's token is set, so the agent may do all that the owner may. */
        ANYONE
    }

    boolean isOwner() {
        return role == Role.OWNER;
    }

    boolean hasOwnersRights() {
        return role != Role.AGENT;
    }
}
