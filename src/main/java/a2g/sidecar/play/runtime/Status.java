package a2g.sidecar.play.runtime;

import a2g.sidecar.play.limits.Exposure;
import a2g.sidecar.play.limits.SpendingLimits;
import a2g.sidecar.play.runtime.connection.Changes;
import a2g.sidecar.play.runtime.connection.ServerConnection;
import a2g.sidecar.play.runtime.control.Controls;
import a2g.sidecar.play.runtime.control.Warnings;
import a2g.sidecar.play.runtime.seating.Decisions;
import a2g.sidecar.play.runtime.seating.Departures;
import a2g.sidecar.play.runtime.seating.Refusals;
import a2g.sidecar.play.runtime.seating.Seats;
import a2g.sidecar.play.session.Account;
import a2g.sidecar.play.table.Decision;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.record.events.CurrentState;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.EventLog;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.config.Control;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timestamps;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** How the sidecar stands, for agents and for the meters. */
final class Status implements CurrentState {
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

    private final Setup setup;
    private final ServerConnection connection;
    private final Account account;
    private final SpendingLimits limits;
    private final Seats seats;
    private final Decisions decisions;
    private final Departures departures;
    private final Controls controls;
    private final Refusals refusals;
    private final Warnings warnings;
    private final Changes changes;
    private final EventLog events;
    private final Time time;
    private ObjectNode published = Json.object();
    private ObjectNode books = Json.object().putNull("error").putNull("notice");
    private volatile boolean ready;
    private volatile @Nullable String serverId;
    private volatile @Nullable Long serverOriginMillis;

    Status(
            Setup setup,
            ServerConnection connection,
            Account account,
            SpendingLimits limits,
            Seats seats,
            Decisions decisions,
            Departures departures,
            Controls controls,
            Refusals refusals,
            Warnings warnings,
            Changes changes,
            EventLog events,
            Time time) {
        this.setup = setup;
        this.connection = connection;
        this.account = account;
        this.limits = limits;
        this.seats = seats;
        this.decisions = decisions;
        this.departures = departures;
        this.controls = controls;
        this.refusals = refusals;
        this.warnings = warnings;
        this.changes = changes;
        this.events = events;
        this.time = time;
    }

    /** As of the last batch. Any thread may ask. */
    boolean isReady() {
        return ready;
    }

    /** The time on the server's clock, or null while we are not connected. Any thread may ask. */
    @Nullable
    Long serverMillis() {
        Long origin = serverOriginMillis;
        return origin == null ? null : origin + time.now() / Time.MILLISECOND;
    }

    /** The name that the server gives itself. Any thread may ask. */
    @Nullable
    String serverId() {
        return serverId;
    }

    void books(@Nullable String error, @Nullable String notice) {
        books = Json.object().put("error", error).put("notice", notice);
        changes.statusChanged();
    }

    void publishIfChanged() {
        if (changes.takeStatus()) {
            ready = state() == State.READY;
            serverId = account.serverId();
            serverOriginMillis = connection.isReady() ? account.serverOriginMillis() : null;
            warnings.review();
            ObjectNode current = view();
            if (!current.equals(published)) {
                published = current;
                events.publish(new Event(Kind.STATUS, current));
            }
        }
    }

    ObjectNode view() {
        Failure error = connection.lastError();
        ObjectNode view = Json.object().put("state", state().name()).put("practice", setup.practice());
        if (setup.practice()) {
            view.put("notice", PRACTICE_NOTICE);
        }
        Long until = limits.lossStopEnds();
        Exposure exposure = limits.exposure();
        List<String> stops = stops();
        return view.put("walletAddress", setup.wallet())
                .put("serverId", account.serverId())
                .put("balance", account.balance())
                .set("permissions", account.permissions())
                .set("supportedGames", Json.strings(account.supportedGames()))
                .put("paused", limits.paused())
                .put("drainedByOwner", controls.isDrainedByOwner())
                .set("stops", Json.strings(stops))
                .put("stoppedBy", stops.stream().findFirst().orElse(null))
                .put("stoppedUntil", until == null || limits.paused() ? null : Timestamps.format(until))
                .set("limitedBy", refusals.limitedBy())
                .set("warnings", Json.strings(warnings.all()))
                .put("atStake", exposure.inPlay())
                .put("atTables", exposure.atTables())
                .put("atLeftTables", exposure.atLeftTables())
                .set("lossOutsideBooks", exposure.lossOutsideBooks())
                .set("limits", limits.view(seats.usage()))
                .put("storageError", limits.storageError())
                .set("controlFile", controlFile())
                .put("controlError", controls.fileError())
                .set("books", books)
                .set(
                        "lastError",
                        error == null
                                ? null
                                : Json.object().put("code", error.code()).put("message", error.message()));
    }

    Vitals vitals(int streams) {
        BigDecimal balance = account.balance();
        BigDecimal atTables = limits.exposure().atTables();
        ObjectNode limitedBy = refusals.limitedBy();
        long expiresAt = connection.expiresAt();
        return new Vitals(
                state() == State.READY,
                limits.storageError() == null,
                (int) seats.seated().count(),
                decisions.count(),
                streams,
                balance == null ? Double.NaN : balance.doubleValue(),
                limits.exposure().inPlay().doubleValue(),
                atTables == null ? Double.NaN : atTables.doubleValue(),
                expiresAt == Time.NEVER ? Double.NaN : Math.max(0, expiresAt - time.now()) / (double) Time.SECOND,
                limits.ratios(seats.usage()),
                stops(),
                limitedBy == null ? null : limitedBy.path("limit").asString(""),
                controls.isDrainedByOwner(),
                controls.file().version(),
                controls.fileError() == null);
    }

    @Override
    public byte[] status() {
        return Json.bytes(view());
    }

    @Override
    public List<String> unanswered(@Nullable String tableId) {
        return decisions
                .byDeadline(tableId)
                .filter(Decision::needsAnswer)
                .map(Decision::id)
                .toList();
    }

    @Override
    public byte @Nullable [] decision(String decisionId) {
        Decision decision = decisions.get(decisionId);
        return decision == null || !decision.needsAnswer() ? null : Json.bytes(decisions.view(decision));
    }

    private @Nullable ObjectNode controlFile() {
        Control file = controls.file();
        return file.version() == null
                ? null
                : Json.object()
                        .put("version", file.version())
                        .put("paused", file.paused())
                        .put("drain", file.drain());
    }

    /** All that stops play now, of which {@code stoppedBy} is the first. */
    private List<String> stops() {
        return Stream.of(
                        limits.paused() ? "pause" : null,
                        limits.exposure().awaitsReading() ? null : limits.lossLimitReached(),
                        limits.storageError() == null ? null : "storage",
                        departures.isDraining() ? "drain" : null)
                .filter(Objects::nonNull)
                .toList();
    }

    private State state() {
        if (connection.hasFailed()) {
            return State.FAILED;
        }
        if (departures.isDraining()) {
            return State.DRAINING;
        }
        if (connection.isAwaitingPerson()) {
            return State.AWAITING_SIGNATURE;
        }
        if (connection.isReady()) {
            return State.READY;
        }
        return connection.wasReady() || seats.anySeated() ? State.RECONNECTING : State.CONNECTING;
    }
}
