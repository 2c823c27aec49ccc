package a2g.sidecar.record.books.ledger;

import a2g.sidecar.protocol.wire.money.Outcome;
import a2g.sidecar.record.history.HistoryLines;
import a2g.sidecar.record.history.ReleasedStakes;
import a2g.sidecar.support.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Makes rounds of the history's entries. The first release wrote no {@code roundId} and no {@code staked}: there, a round
 * is a table's entries up to a result, and its stake is summed from its actions.
 */
final class RoundTracker {
    /** The fact that says how far the server's clock was ahead of ours at the last result. */
    static final String SERVER_AHEAD = "server ahead";

    private static final String UNNUMBERED = "h-";
    private static final String AGENT_AT = "agent at ";
    private static final String GAME_AT = "game at ";

    /** These may be about a round that has ended. */
    private static final Set<String> MAY_COME_LATE =
            Set.of("fairness", "action_failed", "action_unconfirmed", "action_refused", "server_error", "violation");

    /** These say nothing about money, so only their first fields are read. They are most of the history. */
    private static final Set<String> ONLY_STEPS =
            Set.of("decision", "decision_closed", "table_update", "player_action");

    private final Store store;
    private final SentActions sent;
    private final Consumer<BookedRound> onEnd;
    private final Map<String, BookedRound> open = new HashMap<>();

    /** For entries of the first release: by table, the last offers, and the prices of the round's actions. */
    private final Map<String, JsonNode> offers = new HashMap<>();

    private final Map<String, Map<String, BigDecimal>> prices = new HashMap<>();
    private @Nullable String lastEnded;

    RoundTracker(Store store, SentActions sent, Consumer<BookedRound> onEnd) {
        this.store = store;
        this.sent = sent;
        this.onEnd = onEnd;
        store.select("state = 'open'").forEach(round -> open.put(round.tableId, round));
    }

    @Nullable
    BookedRound openAt(String tableId) {
        return open.get(tableId);
    }

    @Nullable
    String agentAt(String tableId) {
        return store.fact(AGENT_AT + tableId);
    }

    boolean isSeatedAt(String tableId) {
        return store.fact(GAME_AT + tableId) != null;
    }

    /** We do not sit there, and nothing there has been booked for a day. */
    boolean isLongLeft(String tableId, long serverMillis) {
        return !isSeatedAt(tableId)
                && store.select(
                                "table_id = ? AND server_end > ? LIMIT 1",
                                tableId,
                                serverMillis - Duration.ofDays(1).toMillis())
                        .isEmpty();
    }

    /** The last round whose end has been read. */
    @Nullable
    String lastEnded() {
        return lastEnded;
    }

    /** As much of a line as {@link #read} needs. Only earlier releases left a stake or a net to be worked out from the rest. */
    static JsonNode entryOf(HistoryLines.Line line) {
        JsonNode scalars = line.scalars(head -> head.has("roundId")
                && head.has("tableId")
                && ONLY_STEPS.contains(head.path("type").asString("")));
        boolean lacksNet = "result".equals(Json.string(scalars.get("type"))) && Outcome.fromJson(scalars) == null;
        return lacksNet || !scalars.has("roundId") ? line.entry() : scalars;
    }

    void read(JsonNode entry, long position, long at) throws IOException {
        String tableId = Json.string(entry.get("tableId"));
        String type = entry.path("type").asString("");
        if (tableId == null) {
            return;
        }
        if (type.equals("table_joined")) {
            endUnfinished(tableId, BookedRound.State.ABANDONED, at);
        }
        if (type.equals("table_joined") || type.equals("table_rejoined")) {
            store.fact(AGENT_AT + tableId, Json.string(entry.get("agent")));
        }
        if (entry.has("gameType")) {
            store.fact(GAME_AT + tableId, entry.path("gameType").asString(""));
        }
        BookedRound round = roundOf(entry, tableId, type, position, at);
        if (round != null) {
            // A round that came from earlier books has its steps already.
            if (round.state == BookedRound.State.OPEN || position > round.steps.last()) {
                round.steps.add(position);
            }
            store.changed(round);
            if (round.state == BookedRound.State.OPEN) {
                apply(round, entry, type, at);
            }
        }
        if (type.equals("table_left")) {
            store.fact(AGENT_AT + tableId, null);
            store.fact(GAME_AT + tableId, null);
            offers.remove(tableId);
        }
    }

    /** After a start. {@code current} has the round of each seat that was taken back; any other lost its end in a crash. */
    void keepOnly(Map<String, String> current, long at) {
        for (BookedRound round : List.copyOf(open.values())) {
            String id = current.get(round.tableId);
            if (id == null || !(id.equals(round.id) || round.id.startsWith(UNNUMBERED))) {
                endUnfinished(round.tableId, id == null ? BookedRound.State.ABANDONED : BookedRound.State.ENDED, at);
            } else {
                round.id = id;
                store.changed(round);
            }
        }
    }

    /** Every seat went at this time, with its house. */
    void loseSeats(long at) {
        keepOnly(Map.of(), at);
        store.forgetFacts(AGENT_AT);
        store.forgetFacts(GAME_AT);
    }

    private @Nullable BookedRound roundOf(JsonNode entry, String tableId, String type, long position, long at) {
        String id = Json.string(entry.get("roundId"));
        BookedRound round = open.get(tableId);
        if (round != null && (id == null ? !type.equals("fairness") : id.equals(round.id))) {
            return round;
        }
        BookedRound past = id == null ? latestAt(tableId, type) : store.byId(id);
        if (past != null || (MAY_COME_LATE.contains(type) && (id == null || round != null))) {
            return past;
        }
        if (round != null && id != null && round.id.startsWith(UNNUMBERED)) {
            round.id = id;
            return round;
        }
        endUnfinished(tableId, BookedRound.State.ENDED, at);
        String game = Objects.requireNonNullElse(store.fact(GAME_AT + tableId), "");
        round = new BookedRound(
                id == null ? UNNUMBERED + Long.toString(position, Character.MAX_RADIX) : id, tableId, game, at);
        open.put(tableId, round);
        return round;
    }

    private @Nullable BookedRound latestAt(String tableId, String type) {
        if (!type.equals("fairness")) {
            return null;
        }
        store.flush();
        return store.select("table_id = ? ORDER BY server_end DESC LIMIT 1", tableId).stream()
                .findAny()
                .orElse(null);
    }

    private void apply(BookedRound round, JsonNode entry, String type, long at) throws IOException {
        round.gameType = entry.path("gameType").asString(round.gameType);
        round.hadDecision |=
                type.equals("decision") || entry.path("hadDecision").asBoolean(false);
        BigDecimal staked = Json.decimal(entry.get("staked"));
        if (staked != null) {
            round.staked = staked;
        } else if (!entry.has("roundId")) {
            sumStake(round, entry, type);
        }
        if (SentActions.isHeldBack(entry)) {
            sent.check(round);
        }
        name(round, Json.string(entry.get("agent")));
        round.acted |= SentActions.isAttempt(type) || entry.path("acted").asBoolean(false);
        long serverAt = entry.path("serverTime").asLong(at);
        switch (type) {
            case "result", "result_unreadable" ->
                end(round, BookedRound.State.ENDED, outcome(entry, round), at, serverAt);
            case "table_left" -> end(round, BookedRound.State.ABANDONED, outcome(entry, round), at, serverAt);
            default -> {}
        }
    }

    /** A round has its seat's name until its first action. A round's end names the seat too, in case the join is no longer in the history. */
    private void name(BookedRound round, @Nullable String stated) {
        boolean wasUnknown = stated != null && agentAt(round.tableId) == null;
        if (stated != null) {
            store.fact(AGENT_AT + round.tableId, stated);
        }
        if (wasUnknown || !round.acted) {
            round.agent = agentAt(round.tableId);
        }
    }

    /** An entry of an earlier release has no net of its own. */
    private static Outcome outcome(JsonNode entry, BookedRound round) {
        return Objects.requireNonNullElseGet(
                Outcome.fromJson(entry),
                () -> Outcome.of(entry.path("payload"), entry.path("wallet").asString(""), round.staked));
    }

    private void sumStake(BookedRound round, JsonNode entry, String type) {
        Map<String, BigDecimal> priced = prices.computeIfAbsent(round.tableId, table -> new HashMap<>());
        String actionId = entry.path("actionId").asString("");
        if (type.equals("decision")) {
            offers.put(round.tableId, entry.path("availableActions"));
        } else if ((type.equals("action") || type.equals("action_resent")) && !priced.containsKey(actionId)) {
            JsonNode action = entry.path("action");
            List<JsonNode> fitting = offers.getOrDefault(round.tableId, Json.array())
                    .valueStream()
                    .filter(offer -> offer.path("type").equals(action.path("action")))
                    .toList();
            BigDecimal price = ReleasedStakes.of(action, fitting);
            priced.put(actionId, price);
            round.staked = round.staked.add(price);
        } else if (type.equals("action_failed")) {
            round.staked = round.staked.subtract(Objects.requireNonNullElse(priced.remove(actionId), BigDecimal.ZERO));
        }
    }

    /** Its own end is not in the history, so it gets the server's time as the last result showed it. */
    private void endUnfinished(String tableId, BookedRound.State how, long at) {
        BookedRound round = open.get(tableId);
        if (round != null) {
            end(round, how, Outcome.lost(round.staked), at, at + store.number(SERVER_AHEAD, 0));
        }
    }

    private void end(BookedRound round, BookedRound.State how, Outcome outcome, long at, long serverAt) {
        round.end(how, outcome, at, serverAt);
        open.remove(round.tableId);
        prices.remove(round.tableId);
        store.changed(round);
        store.fact(SERVER_AHEAD, serverAt - at);
        lastEnded = round.id;
        onEnd.accept(round);
    }
}
