package a2g.sidecar.api;

import a2g.sidecar.json.Json;
import a2g.sidecar.json.MalformedJsonException;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * A request, whichever way it came in.
 *
 * @param id the one variable that a route's path may have
 */
record Call(String id, String uri, HttpHeaders headers, byte[] body) {
    static final int MAX_BODY_BYTES = 64 << 10;
    private static final BigDecimal LONGEST_WAIT = BigDecimal.valueOf(60);
    private static final Duration USUAL_WAIT = Duration.ofSeconds(4);

    /** An empty parameter counts as left out. */
    @Nullable
    String query(String name) {
        Map<String, List<String>> parameters;
        try {
            parameters = QueryStringDecoder.builder()
                    .semicolonIsNormalChar(true)
                    .build(uri)
                    .parameters();
        } catch (IllegalArgumentException e) {
            throw malformed("The query has a broken % escape. Write a percent sign as %25.");
        }
        List<String> values = parameters.getOrDefault(name, List.of());
        return values.isEmpty() || values.get(0).isEmpty() ? null : values.get(0);
    }

    Duration waitTime() {
        String seconds = query("wait");
        return waitTime(seconds == null ? null : StringNode.valueOf(seconds));
    }

    static Duration waitTime(@Nullable JsonNode given) {
        if (given == null || given.isNull()) {
            return USUAL_WAIT;
        }
        BigDecimal seconds = Json.decimal(given);
        if (seconds == null || seconds.signum() < 0) {
            throw malformed("wait must be a number of seconds from 0 to 60.");
        }
        return Duration.ofMillis(seconds.min(LONGEST_WAIT).movePointRight(3).longValue());
    }

    /** Whatever its {@code Content-Type}. */
    JsonNode json() {
        if (body.length > MAX_BODY_BYTES) {
            throw new Problem(Code.REQUEST_TOO_LARGE, "The body is over 64 KiB. Send less.");
        }
        try {
            return Json.parse(body);
        } catch (MalformedJsonException e) {
            throw malformed("The body cannot be read: %s. Send one JSON value in UTF-8.".formatted(e.getMessage()));
        }
    }

    /** No body is the empty object. */
    JsonNode object() {
        JsonNode json = body.length == 0 ? Json.object() : json();
        if (!json.isObject()) {
            throw malformed("The body must be a JSON object.");
        }
        return json;
    }

    static Problem malformed(String detail) {
        return new Problem(Code.MALFORMED_REQUEST, detail);
    }
}
