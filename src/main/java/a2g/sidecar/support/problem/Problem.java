package a2g.sidecar.support.problem;

import a2g.sidecar.support.json.Json;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.concurrent.CompletionException;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A refusal. Its detail names what is at fault and says how to put it right. */
public final class Problem extends RuntimeException {
    /** The field whose value is also sent as the Retry-After header. */
    public static final String RETRY_AFTER = "retryAfterSeconds";

    private final Code code;
    private final String detail;
    private final transient ObjectNode extras = Json.object();

    public Problem(Code code, String detail) {
        super(detail, null, false, false);
        this.code = code;
        this.detail = detail;
    }

    /** The refusal inside a failed future. Anything else is a fault of ours: it is logged, and not shown. */
    public static Problem of(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        if (cause instanceof Problem problem) {
            return problem;
        }
        LoggerFactory.getLogger(Problem.class).error("Unexpected failure", cause);
        return new Problem(Code.INTERNAL_ERROR, "The sidecar failed unexpectedly. Its log says why.");
    }

    public Code code() {
        return code;
    }

    public String detail() {
        return detail;
    }

    public Problem with(String name, JsonNode value) {
        extras.set(name, value);
        return this;
    }

    public Problem with(String name, String value) {
        extras.put(name, value);
        return this;
    }

    public Problem with(String name, BigDecimal value) {
        extras.put(name, value);
        return this;
    }

    public ObjectNode toJson() {
        String words = code.name().toLowerCase(Locale.ROOT);
        return Json.object()
                .put("type", "urn:a2g-sidecar:problem:" + words.replace('_', '-'))
                .put("title", code.name().charAt(0) + words.substring(1).replace('_', ' '))
                .put("status", code.status())
                .put("code", code.name())
                .put("detail", detail)
                .setAll(extras);
    }
}
