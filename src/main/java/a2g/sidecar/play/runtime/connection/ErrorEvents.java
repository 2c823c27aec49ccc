package a2g.sidecar.play.runtime.connection;

import a2g.sidecar.play.table.Round;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.protocol.wire.Violation;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.EventLog;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.json.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Publishes the server's errors and its breaches of the protocol, with no secret in them. */
public record ErrorEvents(EventLog events, Secrets secrets) {
    public void violation(Violation code, String message, @Nullable String tableId) {
        publish(Kind.VIOLATION, code.name(), message, tableId, null);
    }

    public void violation(Violation code, String message, String tableId, Round round) {
        publish(Kind.VIOLATION, code.name(), message, tableId, round);
    }

    public void serverError(Failure failure, @Nullable String tableId, @Nullable Round round) {
        publish(Kind.SERVER_ERROR, failure.code(), failure.message(), tableId, round);
    }

    private void publish(Kind kind, String code, String message, @Nullable String tableId, @Nullable Round round) {
        ObjectNode data = Json.object().put("code", code).put("message", secrets.hide(message));
        if (tableId != null) {
            data.put("tableId", secrets.hide(tableId));
        }
        events.publish(new Event(kind, round == null ? data : data.put("roundId", round.id())));
    }
}
