package a2g.sidecar.api.notify;

import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Follows the runtime's events, and tells of each condition once, when it begins. Nothing here waits. */
public final class Watch implements Consumer<Event> {
    /** A condition that comes back within this time is the same trouble. */
    private static final long MEMORY = 60 * Time.MINUTE;

    /** How long a condition that keeps coming back must hold before it is told again. */
    private static final long SETTLED = 10 * Time.MINUTE;

    /** Each beginning is news, within reason. */
    private static final int TOLD_AT_ONCE = 3;

    private final Time time;
    private final Consumer<Message> owner;

    /** By a name of our own, so there are few. */
    private final Map<String, Condition> conditions = new LinkedHashMap<>();

    private JsonNode status = Json.object();
    private boolean awaitsSignature;
    private long lastUnfairAt = Time.LONG_AGO;

    private static final class Condition {
        long since = Time.NEVER;
        long lastHeld = Time.LONG_AGO;
        boolean holds;
        boolean told;
        int timesTold;
    }

    public Watch(Time time, Consumer<Message> owner) {
        this.time = time;
        this.owner = owner;
    }

    @Override
    public void accept(Event event) {
        if (event.kind() == Kind.STATUS) {
            statusChanged(event.data());
        } else if (event.kind() == Kind.FAIRNESS && event.field("verified").equals("false")) {
            unfair(event.data());
        }
    }

    synchronized JsonNode status() {
        return status;
    }

    /** Tells of each condition that has now lasted long enough. */
    synchronized void review() {
        conditions.values().forEach(condition -> condition.holds = false);
        reviewConnection();
        reviewStop();
        if (status.hasNonNull("limitedBy")) {
            holds("limited " + status.at("/limitedBy/limit").asString(""), 0, () -> Sentences.limited(status));
        }
        if (status.path("books").hasNonNull("error")) {
            holds("books", Time.MINUTE, Sentences::booksFailing);
        }
        for (Condition condition : conditions.values()) {
            if (!condition.holds) {
                condition.since = Time.NEVER;
            }
        }
    }

    private synchronized void statusChanged(JsonNode next) {
        status = next;
        review();
    }

    private synchronized void unfair(JsonNode check) {
        if (time.now() - lastUnfairAt >= MEMORY) {
            owner.accept(Sentences.fairnessFailed(check));
        }
        lastUnfairAt = time.now();
    }

    private void reviewConnection() {
        String state = status.path("state").asString("");
        boolean connecting = state.equals("CONNECTING") || state.equals("RECONNECTING");
        // A challenge that expires is replaced over a new socket, and the same signature is still wanted.
        awaitsSignature = state.equals("AWAITING_SIGNATURE") || (awaitsSignature && connecting);
        if (awaitsSignature) {
            holds("signature", 0, Sentences::signInNeeded);
        }
        if (connecting) {
            holds("disconnected", Time.MINUTE, () -> Sentences.disconnected(status));
        } else if (state.equals("FAILED")) {
            holds("failed", 0, () -> Sentences.disconnected(status));
        }
    }

    private void reviewStop() {
        String cause = status.path("stoppedBy").asString("");
        if (status.path("limits").path(cause).path("used").isNull()) {
            // The loss is unknown for a moment at every start, and through an outage, which has its own message.
            if (status.path("state").asString("").equals("READY")) {
                holds("unknown loss", Time.MINUTE, () -> Sentences.stopped(status));
            }
        } else if (!cause.isEmpty()) {

            holds("stopped " + cause, 0, () -> Sentences.stopped(status));
        }
    }

    /** It is told once it has lasted for {@code delay}; after a few such messages, once it has settled. */
    private void holds(String name, long delay, Supplier<Message> message) {
        long now = time.now();
        Condition condition = conditions.computeIfAbsent(name, unknown -> new Condition());
        if (condition.since == Time.NEVER) {
            condition.since = now;
            condition.told = false;
            if (now - condition.lastHeld >= MEMORY) {
                condition.timesTold = 0;
            }
        }
        condition.holds = true;
        condition.lastHeld = now;
        if (!condition.told && now - condition.since >= (condition.timesTold < TOLD_AT_ONCE ? delay : SETTLED)) {
            condition.told = true;
            condition.timesTold++;
            owner.accept(message.get());
        }
    }
}
