package a2g.sidecar.app.boot;

import a2g.sidecar.support.config.SettingException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringBootExceptionReporter;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.web.server.WebServerException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.Ordered;

/** Reports a start that failed over a setting in one line. It names the variable, and never shows its value. */
final class StartFailureReporter implements SpringBootExceptionReporter, Ordered {
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public boolean reportException(Throwable failure) {
        String message = message(failure);
        if (message != null) {
            System.err.println("a2g-sidecar cannot start: " + message);
        }
        return message != null;
    }

    static @Nullable String message(Throwable failure) {
        String message = null;
        String prefix = "";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SettingException) {
                return cause.getMessage();
            }
            // Both ports fail with the same exception. Only the bean that was starting tells them apart.
            if (String.valueOf(cause.getMessage()).contains("'childManagementContextInitializer'")) {
                prefix = "MANAGEMENT_";
            }
            if (cause instanceof BindException unbound) {
                message = unreadable(unbound);
            } else if (cause instanceof WebServerException) {
                message = "%sSERVER_ADDRESS and %sSERVER_PORT cannot be listened on (%s). Choose a free port."
                        .formatted(
                                prefix,
                                prefix,
                                NestedExceptionUtils.getMostSpecificCause(cause).getMessage());
            }
        }
        return message;
    }

    private static String unreadable(BindException failure) {
        String variable = failure.getName().toString().replaceAll("[.-]", "_").toUpperCase(Locale.ROOT);
        return "%s must be %s.".formatted(variable, SettingException.expected(failure));
    }
}
