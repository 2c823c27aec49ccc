package a2g.sidecar.record.events;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How things stand now, for a reader who is new or late. */
public interface CurrentState {
    byte[] status();

    /** The ids of the decisions that need an answer, nearest deadline first. */
    List<String> unanswered(@Nullable String tableId);

    /** A decision with the time that it has left, or null if it needs no answer any more. */
    byte @Nullable [] decision(String decisionId);
}
