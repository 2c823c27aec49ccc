package a2g.sidecar.protocol.servercheck;

/** The rows of "Assumptions about the wire" in docs/conformance.md, each with why it may stay untried. */
enum Assumption {
    SERVER_ID("serverId", "no hello came"),
    TIMEOUT("timeoutSeconds", "it needs a seat"),
    EXTEND("session_expiring, session_extend", "the server may answer session_extend only after its own warning"),
    EXTENDED("session_extended", "none came"),
    HEARTBEAT("heartbeat", "there was no socket"),
    BALANCE_QUERY("balance_query, balance_response", "there was no socket"),
    RESULT("round_result", "it needs a seat"),
    SEED("seedHash", "it needs a seat"),
    RESUME("reconnect_state", "there was no socket"),
    ROOM_ID("A room's id", "it needs a seat"),
    CREATE("POST /api/rooms", "it would create a room"),
    JOIN("POST /api/rooms/{id}/join", "it would buy in"),
    BALANCE("GET /api/wallet/balance", "we are not signed in"),
    AMOUNT("A transaction's amount", "no game's transaction was read"),
    TYPE("A transaction's type", "no transaction was read"),
    BALANCE_AFTER("A transaction's balance", "no transaction was read"),
    RAKE("A rake transaction", "none was read"),
    TOTAL("The transactions' total", "the list was not read"),
    PAGES("The transactions' order", "only one page is read"),
    TIME_TO_LIST("When a transaction is listed", "it needs a seat"),
    ERROR("A REST error", "no call was refused"),
    UNAUTHORIZED("REST 401", "we are not signed in"),
    RATE_LIMIT("REST 429", "no call was rate limited");

    final String subject;
    final String whyUntried;

    Assumption(String subject, String whyUntried) {
        this.subject = subject;
        this.whyUntried = whyUntried;
    }
}
