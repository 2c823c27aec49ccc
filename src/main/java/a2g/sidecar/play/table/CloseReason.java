package a2g.sidecar.play.table;

import java.util.Locale;

/** Why a decision ended. */
public enum CloseReason {
    ANSWERED,
    PASSED,
    TIMEOUT,
    WINDOW_CLOSED,
    SUPERSEDED,
    CANCELLED;

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
        return label;
    }
}
