package a2g.sidecar.protocol.wire;

import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * How a REST call ended.
 *
 * @param status the HTTP status, or 0 with no answer
 * @param json the body, where it is JSON; a lobby's is for {@link RestReplies#lobby} alone
 * @param text the body where it is not JSON; with a {@code fault}, nothing
 * @param fault why there is no answer, or none that can be used
 * @param retryAfter nanoseconds that the server asked us to wait, or 0
 */
public record RestReply(
        int status,
        @Nullable JsonNode json,
        String text,
        @Nullable String fault,
        long retryAfter) {

    public static RestReply unusable(int status, String fault) {
        return new RestReply(status, null, "", Text.oneLine(fault), 0);
    }

    /** Stands in for a call that is not made, since the server's Retry-After has this long to run. */
    public static RestReply notCalled(long retryAfter) {
        return new RestReply(
                429, null, "", "the server has asked us to wait. Try again after retryAfterSeconds.", retryAfter);
    }

    public boolean isOk() {
        return status / 100 == 2;
    }

    /** The server turned the call down, so it did nothing. */
    public boolean isRefusal() {
        return status / 100 == 4;
    }

    public boolean isWorthRetrying() {
        return status == 0 || status == 429 || status >= 500;
    }

    /** The body of a call that went well, which must be JSON. */
    public JsonNode body(RestCall call) {
        if (!isOk() || fault != null) {
            throw problem(call);
        }
        if (json == null) {
            throw new Problem(
                    Code.UPSTREAM_ERROR,
                    "The server's reply to the %s call is not JSON within our limits. Check A2G_SERVER_URL."
                            .formatted(call));
        }
        return json;
    }

    /** Assumed: {@code {code, message}}, or the same under {@code error}. */
    private JsonNode error() {
        JsonNode body = Objects.requireNonNullElse(json, Json.object());
        return body.path("error").isObject() ? body.path("error") : body;
    }

    private @Nullable String said() {
        return Json.string(error().get(error().has("message") ? "message" : "error"));
    }

    public Failure failure(RestCall call) {
        String code = Objects.requireNonNullElse(
                Fields.id(error().get("code")), status == 429 ? "RATE_LIMITED" : Code.UPSTREAM_ERROR.name());
        String said = said();
        String message;
        if (fault != null) {
            message = "The %s call failed: %s".formatted(call, fault);
        } else if (status / 100 == 3) {
            message =
                    "The server redirected the %s call, which is never followed. Check A2G_SERVER_URL.".formatted(call);
        } else {
            message = "The server answered the %s call with %d%s"
                    .formatted(call, status, said == null ? "." : ": " + said);
        }
        return new Failure(Text.oneLine(code), Text.oneLine(message), null);
    }

    public Problem problem(RestCall call) {
        Failure failure = failure(call);
        Code code = switch (failure.code()) {
            case "TABLE_NOT_FOUND", "GAME_NOT_FOUND", "TABLE_FULL", "INSUFFICIENT_BALANCE", "RATE_LIMITED" ->
                Code.valueOf(failure.code());
            default -> codeOfStatus(call);
        };
        Problem problem = new Problem(code, failure.message());
        String said = said();
        if (isRefusal() && said != null) {
            problem.with("serverMessage", Text.oneLine(said));
        }
        if (retryAfter > 0) {
            problem.with(Problem.RETRY_AFTER, BigDecimal.valueOf((retryAfter + Time.SECOND - 1) / Time.SECOND));
        }
        return failure.code().equals(code.name()) ? problem : problem.with("serverCode", failure.code());
    }

    private Code codeOfStatus(RestCall call) {
        if (status == 404 && call.name().equals("spec")) {
            return Code.GAME_NOT_FOUND;
        }
        if (status == 404 && (call.name().equals("join") || call.name().equals("leave"))) {
            return Code.TABLE_NOT_FOUND;
        }
        if (status == 400 && call.name().equals("create_room")) {
            return Code.MALFORMED_REQUEST;
        }
        return status == 429 ? Code.RATE_LIMITED : Code.UPSTREAM_ERROR;
    }

    @Override
    public String toString() {
        return "RestReply " + status;
    }
}
