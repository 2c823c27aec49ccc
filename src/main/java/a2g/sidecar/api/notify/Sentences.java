package a2g.sidecar.api.notify;

import a2g.sidecar.support.json.Json;
import java.math.BigDecimal;
import java.time.LocalDate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Each message's words and fields. {@code status} is as {@code /v1/status} gives it. */
final class Sentences {
    private Sentences() {}

    static Message stopped(JsonNode status) {
        String cause = status.path("stoppedBy").asString("");
        JsonNode limit = status.path("limits").path(cause);
        String until = status.hasNonNull("stoppedUntil")
                ? " until " + status.path("stoppedUntil").asString("")
                : "";
        String why = switch (cause) {
            case "pause" -> "it is paused";
            case "drain" -> "the sidecar is draining or shutting down";
            case "storage" -> "the state directory cannot be written";
            default ->
                limit.hasNonNull("used")
                        ? "the loss, %s, has reached the %s limit of %s"
                                .formatted(amount(limit.path("used")), cause, amount(limit.path("limit")))
                        : "the server's transactions cannot be read, so the loss is unknown";
        };
        return new Message(
                "stopped",
                "Play has stopped%s, because %s.".formatted(until, why),
                Json.object().put("stoppedBy", cause).set("stoppedUntil", status.get("stoppedUntil")));
    }

    static Message limited(JsonNode status) {
        String name = status.at("/limitedBy/limit").asString("");
        JsonNode value = status.path("limits").path(name).path("limit");
        String text;
        if (value.isNumber()) {
            text = "The %s limit of %s is refusing the agent's joins or bets.".formatted(name, amount(value));
        } else if (name.equals("dailyLoss")) {
            text = "Joins are refused until you set a loss limit, such as A2G_LIMITS_DAILY_LOSS.";
        } else {
            text = "The %s limit is refusing the agent's joins or actions.".formatted(name);
        }
        return new Message("limited", text, Json.object().put("limit", name));
    }

    static Message signInNeeded() {
        return new Message(
                "sign_in_needed", "The sign-in is waiting for your signature in the console.", Json.object());
    }

    static Message disconnected(JsonNode status) {
        String state = status.path("state").asString("");
        String what = state.equals("FAILED")
                ? "The sidecar cannot sign in to the server, and has stopped trying"
                : "The sidecar has been cut off from the server for a minute or more";
        String code = Message.plain(status.at("/lastError/code"));
        return new Message(
                "disconnected",
                what + (code.isEmpty() ? "." : " (%s).".formatted(code)),
                Json.object().put("state", state));
    }

    static Message fairnessFailed(JsonNode check) {
        String table = Message.plain(check.path("tableId"));
        return new Message(
                "fairness_failed",
                "At table %s the server revealed a seed that does not match its commitment.".formatted(table),
                Json.object().put("tableId", table).set("roundId", check.get("roundId")));
    }

    /** The error itself is left out, as it may name this machine's files. */
    static Message booksFailing() {
        return new Message(
                "books_notice", "The books are not being kept, and books.error in the status says why.", Json.object());
    }

    static Message booksNotice(JsonNode notice) {
        return new Message("books_notice", "The books have a notice: " + Message.plain(notice), Json.object());
    }

    /** {@code to} is the first day that the report leaves out. */
    static Message dailySummary(LocalDate from, LocalDate to, JsonNode report) {
        LocalDate last = to.minusDays(1);
        long rounds = report.path("rounds").asLong(0);
        ObjectNode facts = Json.object().put("from", from.toString()).put("to", to.toString());
        return new Message(
                "daily_summary",
                "%s (UTC) the net was %s over %d %s, with %s staked and %s in rake."
                        .formatted(
                                from.equals(last) ? "On " + from : "From %s to %s".formatted(from, last),
                                amount(report.path("net")),
                                rounds,
                                rounds == 1 ? "round" : "rounds",
                                amount(report.path("staked")),
                                amount(report.path("rake"))),
                facts.set("report", report));
    }

    private static String amount(JsonNode number) {
        return number.asDecimal(BigDecimal.ZERO).stripTrailingZeros().toPlainString();
    }
}
