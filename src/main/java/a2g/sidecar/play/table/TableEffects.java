package a2g.sidecar.play.table;

import a2g.sidecar.support.problem.Problem;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What a table needs done, and what it has to tell. No method may call back into the table. */
public interface TableEffects {
    /** No id is ever given twice. */
    String newDecisionId();

    String newRoundId();

    /** The same arguments give the same id, so that a server sees a repeat even if our record of an action is lost. */
    String messageId(String tableId, String requestKey, int number);

    /** Ends in {@link Table#sent}, unless the action is given up first. */
    void transmit(Submission action, boolean addToHistory);

    void opened(Decision decision);

    void closed(Decision decision, CloseReason reason, @Nullable ObjectNode action);

    /** We have refused this answer, or this default. */
    void refused(String decisionId, Answer answer, Problem refusal);

    void failed(Submission action, String code, String message);

    /** It may or may not have arrived, and will not be sent again. */
    void unconfirmed(Submission action);
}
