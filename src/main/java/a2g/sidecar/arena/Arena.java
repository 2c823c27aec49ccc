package a2g.sidecar.arena;

import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.support.json.Fingerprint;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Some lanes, and the run of deals that they share. One thread at a time may call it. */
final class Arena {
    private static final int MAX_DEALS_UNASKED = 1000;

    /** Any arena's reply may be this large. One seat's largest step makes less. */
    private static final int REPLY_BYTES = 4 << 20;

    private final String id;
    private final ArenaOptions options;
    private final Rules rules;
    private final Consumer<ObjectNode> keeper;
    private final Time time;
    private final Map<String, Place> open = new HashMap<>();
    private long nextDeal;
    private long decisions;
    private int busyLanes;
    private @Nullable Played last;

    /** The caller's opening action leaves it nothing to decide, which is no fault of the game's. */
    static final class EndedByOpening extends RuntimeException {}

    private record Played(long fingerprint, Supplier<byte @Nullable []> reply) {}

    private record Place(Lane lane, ArenaSeat seat) {}

    /** {@code keeper} is given each round that is to be kept. */
    Arena(String id, ArenaOptions options, Rules rules, Consumer<ObjectNode> keeper, Time time) {
        this.time = time;
        this.id = id;
        this.options = options;
        this.rules = rules;
        this.keeper = keeper;
        this.nextDeal = options.firstDeal();
    }

    byte[] start() {
        StepReply reply = new StepReply();
        for (int number = 0; number < options.lanes() && nextDeal <= options.lastDeal(); number++) {
            Lane lane = new Lane(options, rules, number, time);
            busyLanes++;
            deal(lane);
            advance(lane, reply);
            if (isFull(reply)) {
                throw neverAsked();
            }
        }
        return reply.finish(
                Json.object().put("arenaId", id).set("seed", options.seed()).put("done", busyLanes == 0));
    }

    /** The same answers as last time get the same reply, and play nothing. */
    byte[] step(byte[] body) {
        JsonNode answers = answers(body);
        long fingerprint = Fingerprint.of(answers);
        if (last != null && last.fingerprint == fingerprint) {
            return replyAgain(last);
        }
        if (!answers.isEmpty()) {
            // The last reply makes room for this one.
            last = null;
        }
        StepReply reply = new StepReply();
        for (JsonNode answer : answers) {
            String decisionId = answer.path("decisionId").stringValue();
            try {
                play(decisionId, answer.path("action"), reply);
            } catch (Problem refusal) {
                reply.refusal(decisionId, refusal.code().name(), refusal.detail())
                        .setAll(refusal.toJson().retain("errors"));
            }
        }
        byte[] bytes = reply.finish(Json.object().put("done", busyLanes == 0));
        if (!answers.isEmpty()) {
            // What the arena's share of the heap does not cover is kept only while there is room.
            last = new Played(
                    fingerprint, bytes.length <= options.bytes() / 2 ? () -> bytes : new SoftReference<>(bytes)::get);
        }
        return bytes;
    }

    private static byte[] replyAgain(Played step) {
        byte[] reply = step.reply.get();
        if (reply == null) {
            throw new Problem(
                    Code.DECISION_CLOSED,
                    "This step was played, but the heap had no room to keep its reply. Open another arena.");
        }
        return reply;
    }

    private boolean isFull(StepReply reply) {
        return reply.size() > Math.max(REPLY_BYTES, options.bytes() / 2);
    }

    private RuntimeException neverAsked() {
        return options.opening() == null
                ? new IllegalStateException("too many rounds had no decision to show")
                : new EndedByOpening();
    }

    private void play(String decisionId, JsonNode action, StepReply reply) {
        Place place = open.get(decisionId);
        if (place == null || !decisionId.equals(place.seat.decisionId())) {
            open.remove(decisionId);
            throw notOpen(decisionId);
        }
        if (isFull(reply)) {
            throw new Problem(Code.TOO_MANY, "The reply is full, so this answer was not played. Send it again.");
        }
        if (action.isNull()) {
            place.seat.pass(place.lane.table, reply);
        } else {
            place.seat.answer(place.lane.table, Answer.of(action, null), false, reply);
        }
        if (place.seat.decisionId() == null) {
            open.remove(decisionId);
        }
        advance(place.lane, reply);
    }

    private void advance(Lane lane, StepReply reply) {
        for (int deals = 1; playsToTheEnd(lane, reply); deals++) {
            for (ArenaSeat seat : lane.seats) {
                reply.result(seat.result());
                if (!options.keep().isEmpty()) {
                    keeper.accept(seat.keptRound());
                }
            }
            if (nextDeal > options.lastDeal()) {
                busyLanes--;
                return;
            }
            if (deals == MAX_DEALS_UNASKED) {
                throw neverAsked();
            }
            deal(lane);
        }
        for (ArenaSeat seat : lane.seats) {
            if (seat.hasNewRequest()) {
                String decisionId = id + "-" + ++decisions;
                open.put(decisionId, new Place(lane, seat));
                reply.decision(seat.open(decisionId));
            }
        }
        if (open.size() > 2 * options.lanes() * options.seats()) {
            // A game may withdraw a request, and its decision may then never be answered.
            open.entrySet()
                    .removeIf(entry ->
                            !entry.getKey().equals(entry.getValue().seat.decisionId()));
        }
    }

    /** Says whether the lane's deal is over with no more asked of the caller. */
    private boolean playsToTheEnd(Lane lane, StepReply reply) {
        Answer opening = options.opening();
        for (boolean hasOpened = true; hasOpened; ) {
            if (lane.advance()) {
                return true;
            }
            hasOpened = false;
            for (ArenaSeat seat : lane.seats) {
                if (opening != null && seat.mayOpen(opening)) {
                    seat.playOpening(id + "-" + ++decisions, lane.table, opening, reply);
                    hasOpened = true;
                }
            }
        }
        return false;
    }

    private void deal(Lane lane) {
        lane.begin(nextDeal, id + "-" + nextDeal);
        nextDeal++;
    }

    private Problem notOpen(String decisionId) {
        String number = decisionId.startsWith(id + "-") ? decisionId.substring(id.length() + 1) : "";
        return number.matches("[1-9]\\d{0,17}") && Long.parseLong(number) <= decisions
                ? new Problem(
                        Code.DECISION_CLOSED,
                        "This decision has ended, and nothing more was played. Answer an open one.")
                : new Problem(Code.DECISION_NOT_FOUND, "This arena has given no decision with that id.");
    }

    private JsonNode answers(byte[] body) {
        String form = "Send {\"answers\": [{\"decisionId\": …, \"action\": …}]}, with null as the action to pass.";
        try {
            JsonNode answers = Json.parse(body).path("answers");
            if (!answers.isArray()
                    || !answers.valueStream()
                            .allMatch(answer -> answer.path("decisionId").isString())) {
                throw new Problem(Code.MALFORMED_REQUEST, "Nothing was played. " + form);
            }
            // Each could be refused at far more than its own length.
            if (answers.size() > 2 * options.lanes() * options.seats() + 100) {
                throw new Problem(
                        Code.MALFORMED_REQUEST, "There are far more answers than open decisions. Send one for each.");
            }
            return answers;
        } catch (MalformedJsonException e) {
            throw new Problem(
                    Code.MALFORMED_REQUEST, "The body cannot be read: %s. %s".formatted(e.getMessage(), form));
        }
    }
}
