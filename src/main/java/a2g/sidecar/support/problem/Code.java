package a2g.sidecar.support.problem;

/** Each refusal's {@code code}, with its HTTP status. */
public enum Code {
    MALFORMED_REQUEST(400),
    UNAUTHORIZED(401),
    FORBIDDEN_ORIGIN(403),
    OWNER_ONLY(403),
    LIMIT_EXCEEDED(403),
    PAUSED(403),
    NOT_FOUND(404),
    DECISION_NOT_FOUND(404),
    TABLE_NOT_FOUND(404),
    GAME_NOT_FOUND(404),
    ROUND_NOT_FOUND(404),
    ARENA_NOT_FOUND(404),
    METHOD_NOT_ALLOWED(405),
    DECISION_CLOSED(409),
    TABLE_FULL(409),
    INSUFFICIENT_BALANCE(409),
    MULTI_TABLE_UNSUPPORTED(409),
    NO_CHALLENGE(409),
    DRAIN_CANCELLED(409),
    REQUEST_TOO_LARGE(413),
    ACTION_NOT_AVAILABLE(422),
    INVALID_PARAMETERS(422),
    IDEMPOTENCY_KEY_REUSED(422),
    INVALID_SIGNATURE(422),
    RATE_LIMITED(429),
    TOO_MANY(429),
    INTERNAL_ERROR(500),
    INVALID_SPEC(502),
    UPSTREAM_ERROR(502),
    NOT_CONNECTED(503),
    DRAINING(503),
    STORAGE_UNAVAILABLE(503);

    private final int status;

    Code(int status) {
        this.status = status;
    }

    public int status() {
        return status;
    }
}
