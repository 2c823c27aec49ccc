package a2g.sidecar.games;

import org.jspecify.annotations.Nullable;

/** A game cannot be loaded, or its rules have failed. The message is for its author. */
public final class GameException extends RuntimeException {
    public GameException(String message) {
        this(message, null);
    }

    public GameException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
