package a2g.sidecar.games.wire;

import tools.jackson.databind.node.ObjectNode;

/** The house says no, with an A2G code. Whatever throws it has changed nothing. */
public final class Refusal extends RuntimeException {
    private final String code;

    public Refusal(String code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    public String code() {
        return code;
    }

    public ObjectNode toJson() {
        return Wire.object().put("code", code).put("message", getMessage());
    }

    /** As an answer to the message with this id, which is "" if it had none. */
    public ObjectNode about(String messageId) {
        return messageId.isEmpty() ? toJson() : toJson().put("relatedMessageId", messageId);
    }
}
