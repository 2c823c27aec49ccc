package a2g.sidecar.play.table;

import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.support.problem.Problem;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What a table has to tell, and the ids that it needs. No method may call back into the table. */
public interface TableEffects {
    /** No id is ever given twice. */
    String newDecisionId();

    String newRoundId();

    /** It is about to be sent, for the first time or again. */
    void recorded(Submission action);

    void opened(Decision decision);

    void closed(Decision decision, CloseReason reason, @Nullable ObjectNode action);

    /** We have refused this answer, or this default. */
    void refused(String decisionId, Answer answer, Problem refusal);

    void failed(Submission action, String code, String message);

    /** It may or may not have arrived, and will not be sent again. */
    void unconfirmed(Submission action);
}
