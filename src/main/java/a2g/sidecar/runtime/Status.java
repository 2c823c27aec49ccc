package a2g.sidecar.runtime;

import a2g.sidecar.events.Event;
import a2g.sidecar.events.Kind;
import a2g.sidecar.events.Present;
import a2g.sidecar.json.Json;
import a2g.sidecar.session.Session;
import a2g.sidecar.table.Decision;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.ServerMessage.Failure;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** How the sidecar stands, for agents and for the meters. */
final class Status implements Present {
    private static final String PRACTICE_NOTICE =
            "This is the practice house: play money, in this process. Set A2G_SERVER_URL to play on a real server.";

    private enum State {
        CONNECTING,
        READY,
        RECONNECTING,
        AWAITING_SIGNATURE,
        DRAINING,
        FAILED
    }

    private final Engine engine;
    private ObjectNode published = Json.object();
    private boolean changed = true;
    private volatile boolean ready;

    Status(Engine engine) {
        this.engine = engine;
    }

    /** As of the last batch. Any thread may ask. */
    boolean isReady() {
        return ready;
    }

    void changed() {
        changed = true;
    }

    void publishIfChanged() {
        if (changed) {
            changed = false;
            ready = state() == State.READY;
            ObjectNode current = view();
            if (!current.equals(published)) {
                published = current;
                engine.events.publish(new Event(Kind.STATUS, current));
            }
        }
    }

    ObjectNode view() {
        Failure error = engine.link.session.lastError();
        ObjectNode view = Json.object().put("state", state().name()).put("practice", engine.setup.practice());
        if (engine.setup.practice()) {
            view.put("notice", PRACTICE_NOTICE);
        }
        return view.put("walletAddress", engine.setup.wallet())
                .put("balance", engine.account.balance())
                .set("permissions", engine.account.permissions())
                .set("supportedGames", Json.strings(engine.account.supportedGames()))
                .put("paused", engine.guard.paused())
                .set("limits", engine.guard.view(largestStake()))
                .put("storageError", engine.guard.storageError())
                .set(
                        "lastError",
                        error == null
                                ? null
                                : Json.object().put("code", error.code()).put("message", error.message()));
    }

    Vitals vitals() {
        BigDecimal balance = engine.account.balance();
        long expiresAt = engine.link.session.expiresAt();
        return new Vitals(
                state() == State.READY,
                engine.guard.paused(),
                engine.guard.storageError() == null,
                (int) engine.seats.seated().count(),
                engine.decisions.count(),
                engine.streams.count(),
                balance == null ? Double.NaN : balance.doubleValue(),
                expiresAt == Time.NEVER
                        ? Double.NaN
                        : Math.max(0, expiresAt - engine.time.now()) / (double) Time.SECOND,
                engine.guard.stakeUse(largestStake()),
                engine.guard.lossUse());
    }

    @Override
    public byte[] status() {
        return Json.bytes(view());
    }

    @Override
    public List<String> unanswered(@Nullable String tableId) {
        return engine.decisions
                .byDeadline(tableId)
                .filter(Decision::needsAnswer)
                .map(Decision::id)
                .toList();
    }

    @Override
    public byte @Nullable [] decision(String decisionId) {
        Decision decision = engine.decisions.get(decisionId);
        return decision == null || !decision.needsAnswer() ? null : Json.bytes(engine.decisions.view(decision));
    }

    private BigDecimal largestStake() {
        return engine.guard.limitsStake() ? engine.seats.largestStake() : BigDecimal.ZERO;
    }

    private State state() {
        Link link = engine.link;
        if (link.session.phase() == Session.Phase.FAILED) {
            return State.FAILED;
        }
        if (engine.departures.isDraining()) {
            return State.DRAINING;
        }
        if (link.isAwaitingPerson()) {
            return State.AWAITING_SIGNATURE;
        }
        if (link.isReady()) {
            return State.READY;
        }
        return link.wasReady() || link.holdsSeats() ? State.RECONNECTING : State.CONNECTING;
    }
}
