package a2g.sidecar.play.runtime.seating;

import a2g.sidecar.play.runtime.connection.Changes;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.EventLog;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.RateWindow;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timestamps;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts our own refusals in the history, and knows whether a limit has refused every join and stake since one last passed. */
public final class Refusals {
    private static final Logger LOG = LoggerFactory.getLogger(Refusals.class);

    private final EventLog events;
    private final Changes changes;
    private final Time time;

    /** An agent that follows each refused bet with a smaller one would otherwise fill the log. */
    private final RateWindow lines = new RateWindow(3);

    private @Nullable ObjectNode limitedBy;

    public Refusals(EventLog events, Changes changes, Time time) {
        this.events = events;
        this.changes = changes;
        this.time = time;
    }

    /** For the status. */
    public @Nullable ObjectNode limitedBy() {
        return limitedBy == null ? null : limitedBy.deepCopy();
    }

    /** {@code about} names the action or the join. */
    void record(ObjectNode about, Problem problem, @Nullable JsonNode note) {
        ObjectNode facts = problem.toJson();
        about.put("code", problem.code().name())
                .set("limit", facts.get("limit"))
                .put("message", problem.detail());
        if (problem.code() == Code.LIMIT_EXCEEDED) {
            limited(facts.path("limit"), facts.get("remaining"), problem.detail());
        }
        about.setAll(facts.retain("limitValue", "used", "price", "remaining", "errors"));
        events.publish(
                new Event(Kind.ACTION_REFUSED, about).withHistory(Json.object().set("note", note)));
    }

    /** A join or a stake is within the limits. */
    void passed() {
        if (limitedBy != null) {
            limitedBy = null;
            changes.statusChanged();
        }
    }

    private void limited(JsonNode limit, @Nullable JsonNode remaining, String detail) {
        if (limitedBy == null || !limit.equals(limitedBy.get("limit"))) {
            limitedBy = Json.object().set("limit", limit).put("since", Timestamps.format(time.wallMillis()));
            changes.statusChanged();
            if (lines.tryUse(time.now())) {
                LOG.warn("The limit {} is refusing play: {}", limit.asString(""), Text.oneLine(detail));
            }
        }
        limitedBy.put("refusals", limitedBy.path("refusals").asInt(0) + 1).set("remaining", remaining);
    }
}
