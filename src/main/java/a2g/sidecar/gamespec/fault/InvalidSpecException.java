package a2g.sidecar.gamespec.fault;

/** A spec that cannot be played by. The message names the section or field, the line and the cure. */
public final class InvalidSpecException extends Exception {
    InvalidSpecException(String message) {
        super(message, null, false, false);
    }
}
