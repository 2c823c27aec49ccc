package a2g.sidecar.protocol.identity;

/** Why there is no signature. The message is one line that is safe to log and to show to an agent. */
public final class SigningException extends Exception {
    public enum Code {
        CHALLENGE_REFUSED,
        CHALLENGE_EXPIRED,
        SIGNER_FAILED,
        NO_CHALLENGE,
        INVALID_SIGNATURE
    }

    private final Code code;

    SigningException(Code code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    static SigningException refused(String why) {
        return new SigningException(Code.CHALLENGE_REFUSED, "The server's challenge was not signed: " + why);
    }

    public Code code() {
        return code;
    }
}
