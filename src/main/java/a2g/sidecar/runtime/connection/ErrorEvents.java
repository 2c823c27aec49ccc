package a2g.sidecar.runtime.connection;

import a2g.sidecar.events.Event;
import a2g.sidecar.events.EventLog;
import a2g.sidecar.events.Kind;
import a2g.sidecar.json.Json;
import a2g.sidecar.wire.Secrets;
import a2g.sidecar.wire.ServerMessage.Failure;
import a2g.sidecar.wire.Violation;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Publishes the server's errors and its breaches of the protocol, with no secret in them. */
public record ErrorEvents(EventLog events, Secrets secrets) {
    public void violation(Violation code, String message, @Nullable String tableId) {
        publish(Kind.VIOLATION, code.name(), message, tableId);
    }

    public void serverError(Failure failure, @Nullable String tableId) {
        publish(Kind.SERVER_ERROR, failure.code(), failure.message(), tableId);
    }

    private void publish(Kind kind, String code, String message, @Nullable String tableId) {
        ObjectNode data = Json.object().put("code", code).put("message", secrets.hide(message));
        events.publish(new Event(kind, tableId == null ? data : data.put("tableId", secrets.hide(tableId))));
    }
}
