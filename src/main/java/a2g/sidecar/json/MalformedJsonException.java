package a2g.sidecar.json;

/** Text that is not one JSON value within our limits. The message never quotes the text, which may hold a secret. */
public final class MalformedJsonException extends Exception {
    private final int line;

    MalformedJsonException(String message, int line) {
        super(message, null, false, false);
        this.line = line;
    }

    /** The line of the fault, from 1, or 0 where it is not known. */
    public int line() {
        return line;
    }
}
