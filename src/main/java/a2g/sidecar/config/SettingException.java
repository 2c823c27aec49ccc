package a2g.sidecar.config;

/** A missing or broken setting. The message names the variable and the cure, and never holds a secret. */
public final class SettingException extends RuntimeException {
    public SettingException(String message) {
        super(message, null, false, false);
    }
}
