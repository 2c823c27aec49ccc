package a2g.sidecar.support.config;

import org.springframework.boot.context.properties.bind.BindException;

/** A missing or broken setting. The message names the variable and the cure, and never holds a secret. */
public final class SettingException extends RuntimeException {
    public SettingException(String message) {
        super(message, null, false, false);
    }

    /** What a value that Spring could not read should have been. */
    public static String expected(BindException failure) {
        return switch (failure.getTarget().getType().toClass().getSimpleName()) {
            case "Duration" -> "a time such as 30s";
            case "DataSize" -> "a size such as 256MB";
            case "BigDecimal" -> "a number such as 1250.50, with no thousands separator";
            case "Integer", "Long", "int" -> "a whole number";
            case "Boolean", "boolean" -> "true or false";
            case "InetAddress" -> "an address of this machine, such as 127.0.0.1";
            case "Pace" -> "normal or fast";
            default -> "a value of the kind that docs/configuration.md gives";
        };
    }
}
