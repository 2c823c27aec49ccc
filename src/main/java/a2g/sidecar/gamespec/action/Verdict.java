package a2g.sidecar.gamespec.action;

import a2g.sidecar.gamespec.fault.Fault;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Whether an agent's action may be sent. */
public sealed interface Verdict {
    /**
     * The action may be sent.
     *
     * @param payload for the wire, keyed by {@code action} or {@code type} as the Action Schema says
     * @param offers the entries of {@code availableActions} that the action fits
     */
    record Allowed(ObjectNode payload, List<JsonNode> offers) implements Verdict {}

    /** No entry of {@code availableActions} has the action's type. */
    record NotOffered() implements Verdict {}

    /** The action is offered, but its parameters fail the offer or the Action Schema. */
    record Invalid(List<Fault> faults) implements Verdict {}
}
