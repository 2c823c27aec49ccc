package a2g.sidecar.arena;

import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.GameTable;
import a2g.sidecar.games.Player;
import a2g.sidecar.games.Purse;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.action.Verdict;
import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.play.decision.DecisionEncoder;
import a2g.sidecar.play.decision.RuleCheck;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One of the caller's seats in a lane. It turns what the table tells it into decisions and results. */
final class ArenaSeat implements Player {
    /** A seat that has folded hears of every move that the caller's other seats go on to make. */
    private static final int MAX_EVENT_BYTES = 256 << 10;

    private final ArenaOptions options;
    private final Rules rules;
    private final GameSpec spec;
    private final int number;
    private final String tableId;
    private final String playerId;
    private final Purse purse = new Purse(0);
    private final @Nullable RoundSteps steps;
    private final NewestEntries events = new NewestEntries(MAX_EVENT_BYTES);
    private @Nullable GameSeat seat;
    private long deal;
    private String roundId = "";

    /** The payload of a request that has not been shown yet. */
    private @Nullable ObjectNode request;

    private @Nullable String decisionId;
    private JsonNode offers = Json.array();
    private boolean window;
    private int bets;
    private boolean hasBeenAsked;
    private @Nullable JsonNode result;
    private long net;
    private long rake;

    ArenaSeat(ArenaOptions options, Rules rules, int lane, int number, Time time) {
        this.options = options;
        this.rules = rules;
        this.spec = rules.spec;
        this.number = number;
        this.tableId = "lane-" + lane + "-seat-" + number;
        this.playerId = "0x" + "0".repeat(38) + HexFormat.of().toHexDigits((byte) (number + 1));
        this.steps = options.withRound() || !options.keep().isEmpty() ? new RoundSteps(time) : null;
    }

    void sit(GameTable table) {
        seat = table.join(this, options.buyIn());
    }

    void begin(long nextDeal, String dealId) {
        deal = nextDeal;
        roundId = dealId + "-" + number;
        hasBeenAsked = false;
        net = 0;
        rake = 0;
        result = null;
        events.clear();
        if (steps != null) {
            steps.begin();
        }
    }

    /** The table waits for it. */
    boolean isAsked() {
        return request != null || decisionId != null;
    }

    boolean hasNewRequest() {
        return request != null;
    }

    boolean hasResult() {
        return result != null;
    }

    @Nullable
    String decisionId() {
        return decisionId;
    }

    /** Opens the decision of its new request. */
    ObjectNode open(String id) {
        ObjectNode decision = take(id);
        if (steps != null && options.withRound()) {
            decision.set(
                    "round",
                    steps.addTo(
                            round(seat().staked())
                                    .putNull("net")
                                    .putNull("rake")
                                    .putNull("netSource"),
                            false));
        }
        return withEvents(decision.put("deal", deal).put("seat", number).put("playerId", playerId));
    }

    /** Whether its new request is the round's first turn, and allows the arena's opening answer. */
    boolean mayOpen(Answer opening) {
        return request != null
                && !hasBeenAsked
                && !window
                && rules.judge(opening.actions().get(0), request.path("availableActions")) instanceof Verdict.Allowed;
    }

    /** Answers its new request without showing it. */
    void playOpening(String id, GameTable table, Answer opening, StepReply reply) {
        take(id);
        answer(table, opening, true, reply);
    }

    private ObjectNode take(String id) {
        ObjectNode state = Objects.requireNonNull(request);
        request = null;
        hasBeenAsked = true;
        decisionId = id;
        offers = state.path("availableActions");
        bets = 0;
        state.remove("availableActions");
        ObjectNode decision = DecisionEncoder.encode(id, spec, tableId, roundId, window, state, offers);
        if (steps != null) {
            steps.add("decision", decision);
        }
        return decision;
    }

    /** Plays an answer, or throws the {@link Problem} with which live play would refuse it. */
    void answer(GameTable table, Answer answer, boolean automatic, StepReply reply) {
        String answered = Objects.requireNonNull(decisionId);
        List<Verdict.Allowed> allowed = RuleCheck.all(rules::judge, answer, offers, window, bets);
        decisionId = null;
        Refusal first = null;
        for (int i = 0; i < allowed.size(); i++) {
            ObjectNode step = steps == null
                    ? null
                    : Json.object()
                            .put("decisionId", answered)
                            .set("action", answer.actions().get(i));
            if (steps != null && step != null) {
                steps.add(
                        "action",
                        step.deepCopy()
                                .put("automatic", automatic)
                                .set("note", answer.notes().get(i)));
            }
            try {
                table.act(seat(), allowed.get(i).payload());
                bets++;
            } catch (Refusal refusal) {
                first = first == null ? refusal : first;
                if (steps != null && step != null) {
                    steps.add("action_failed", step.put("code", refusal.code()).put("message", refusal.getMessage()));
                }
            }
        }
        if (first == null) {
            return;
        }
        // The game itself has refused, so the other bets of an array stand, as they would live.
        reply.refusal(answered, first.code(), String.valueOf(first.getMessage()))
                .put("betsStanding", bets);
        if (!automatic && request == null && result == null) {
            decisionId = answered;
        }
    }

    /** Plays the default if a live table would be sent it. Otherwise the table's own timeout settles the turn. */
    void pass(GameTable table, StepReply reply) {
        ObjectNode fallback = Json.object().put("action", spec.defaultAction());
        if (bets == 0 && rules.judge(fallback, offers) instanceof Verdict.Allowed) {
            answer(table, Answer.of(fallback, null), true, reply);
        }
        decisionId = null;
    }

    /** Its entry among the results. */
    ObjectNode result() {
        ObjectNode entry = Json.object()
                .put("deal", deal)
                .put("seat", number)
                .put("tableId", tableId)
                .put("roundId", roundId)
                .put("playerId", playerId)
                .put("net", Chips.amount(net));
        if (options.luck()) {
            entry.put(
                    "luck",
                    BigDecimal.valueOf(Math.round(seat().luck() * 10_000), 6).stripTrailingZeros());
        }
        return withEvents(options.payloads() ? entry.set("payload", result) : entry);
    }

    /** The round that has just ended, as the books would give it. */
    ObjectNode keptRound() {
        ObjectNode figures = Json.object()
                .put("net", Chips.amount(net))
                .put("rake", Chips.amount(rake))
                .put("netSource", "result");
        Objects.requireNonNull(steps).add("result", about().setAll(figures).set("payload", result));
        return steps.addTo(round(seat().lastStaked()).setAll(figures), true);
    }

    @Override
    public String id() {
        return playerId;
    }

    @Override
    public Purse purse() {
        return purse;
    }

    @Override
    public void cover(long amount) {
        purse.add(Math.max(0, amount - purse.cents()));
    }

    @Override
    public boolean present() {
        return true;
    }

    @Override
    public boolean watches() {
        return options.watches();
    }

    /** Seeds are among what it ignores, so that no strategy is shown one. */
    @Override
    public String tell(String type, ObjectNode fields) {
        switch (type) {
            case "game_action_request", "betting_window_open" -> {
                request = fields.path("payload").asObject();
                window = type.equals("betting_window_open");
                decisionId = null;
            }
            case "round_result" -> {
                result = fields.path("payload");
                request = null;
                decisionId = null;
            }
            case "game_state_update" -> saw("table_update", fields);
            case "player_action_broadcast" -> saw("player_action", fields);
            default -> {}
        }
        return "";
    }

    @Override
    public void settled(long gain, long taken) {
        net = gain - taken;
        rake = taken;
    }

    private void saw(String name, ObjectNode fields) {
        if (!options.watches()) {
            return;
        }
        ObjectNode data = about().set("payload", Json.encoded(fields.path("payload")));
        if (steps != null) {
            steps.add(name, data);
        }
        if (options.withEvents()) {
            events.add(Json.object().put("name", name).set("data", data));
        }
    }

    private ObjectNode withEvents(ObjectNode entry) {
        if (options.withEvents()) {
            events.addTo(entry, "events");
            events.clear();
        }
        return entry;
    }

    private ObjectNode round(long staked) {
        return about().put(
                        "agent",
                        options.keep().isEmpty() ? null : options.keep().get(number))
                .put("walletAddress", playerId)
                .put("staked", Chips.amount(staked));
    }

    private ObjectNode about() {
        return Json.object()
                .put("gameType", spec.gameType())
                .put("tableId", tableId)
                .put("roundId", roundId);
    }

    private GameSeat seat() {
        return Objects.requireNonNull(seat);
    }
}
