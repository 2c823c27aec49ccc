package a2g.sidecar.support.json;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.TokenStreamLocation;

/** Text that is not one JSON value within our limits. The message never quotes the text, which may hold a secret. */
public final class MalformedJsonException extends Exception {
    private final int line;

    MalformedJsonException(String cause, @Nullable TokenStreamLocation at) {
        super(
                at == null || at.getLineNr() <= 0
                        ? cause
                        : "%s at line %d, column %d".formatted(cause, at.getLineNr(), at.getColumnNr()),
                null,
                false,
                false);
        line = at == null ? 0 : Math.max(0, at.getLineNr());
    }

    /** The line of the error, from 1, or 0 where it is not known. */
    public int line() {
        return line;
    }
}
