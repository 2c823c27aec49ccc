package a2g.sidecar.play.runtime;

import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.play.table.Decision;
import a2g.sidecar.play.table.Receipt;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An agent that is slow, wrong and repetitive, and that keeps the books for the third promise. */
final class ModelAgent {
    private final World world;
    private final Simulation simulation;

    /** By id, the table of each decision that it has seen open and not yet end. */
    private final Map<String, String> open = new LinkedHashMap<>();

    private final Set<String> ended = new HashSet<>();

    /** By tag, whether an accepted bet is still owed the news that it went out or failed. */
    private final Map<Integer, Boolean> owed = new HashMap<>();

    /** By id, when each decision that opened in this life of the process is due. */
    private final Map<String, Long> deadlines = new HashMap<>();

    private final Set<Integer> leftTags = new HashSet<>();

    private boolean sawCrash;
    private int tags;

    ModelAgent(World world, Simulation simulation) {
        this.world = world;
        this.simulation = simulation;
    }

    void see(Event event) {
        String id = event.field("decisionId");
        switch (event.kind()) {
            case DECISION -> {
                world.require(!ended.contains(id) && !open.containsKey(id), "a decision's id was used again");
                deadlines.put(id, simulation.deadline(event));
                decide(event.json());
            }
            case DECISION_CLOSED -> {
                world.require(open.remove(id) != null && ended.add(id), "a decision ended twice, or unseen");
                // After a crash, the server's clock may move a deadline by as much as a message takes to come.
                long moved = sawCrash ? ModelNetwork.LONGEST_DELAY : 0;
                world.require(
                        !event.field("reason").equals("timeout") || world.now + moved >= deadlines.getOrDefault(id, 0L),
                        "a decision timed out before its deadline");
                world.tally.count("decisions " + event.field("reason"));
            }
            case ACTION, ACTION_RESENT, ACTION_UNCONFIRMED, ACTION_FAILED, ACTION_HELD_BACK -> {
                world.tally.count(event.kind().name());
                accountedFor(event);
            }
            default -> {}
        }
    }

    void left(JsonNode payload) {
        leftTags.add(ModelGames.number(payload.path("tag"), -1));
    }

    void crashed() {
        sawCrash = true;
        deadlines.clear();
    }

    void accountedFor(Event event) {
        owed.put(ModelGames.number(event.data().path("action").path("tag"), -1), false);
    }

    /** After a restart it asks after each decision that it had open, as the stream's {@code gap} tells it to. */
    void catchUp(Engine engine) {
        open.entrySet().removeIf(known -> {
            try {
                engine.decisions.require(known.getKey());
                return false;
            } catch (Problem gone) {
                world.require(
                        gone.code() == Code.DECISION_CLOSED
                                || engine.seats
                                        .seated()
                                        .noneMatch(seat -> seat.id().equals(known.getValue())),
                        "a decision was lost in a crash");
                return ended.add(known.getKey());
            }
        });
        engine.decisions
                .byDeadline(null)
                .filter(decision -> !open.containsKey(decision.id()))
                .forEach(decision -> {
                    world.require(!ended.contains(decision.id()), "a crash opened an ended decision again");
                    decide(Json.bytes(engine.decisions.view(decision)));
                });
    }

    void checkOpen(Engine engine) {
        for (String id : open.keySet()) {
            Decision decision = engine.decisions.get(id);
            world.require(decision != null, "a decision was lost silently");
            world.require(
                    engine.catchUp.isAsking() || engine.time.now() < decision.deadline(),
                    "a decision outlived its deadline");
        }
    }

    boolean isDone() {
        return open.isEmpty() && !owed.containsValue(true);
    }

    void checkAllEnded() {
        world.require(open.isEmpty(), "a decision never ended");
        world.require(!owed.containsValue(true), "an accepted action was neither sent nor reported as failed");
    }

    private void decide(byte[] json) {
        JsonNode decision;
        try {
            decision = Json.parse(json);
        } catch (MalformedJsonException e) {
            throw new AssertionError(e);
        }
        String id = decision.path("decisionId").asString();
        open.put(id, decision.path("tableId").asString());
        for (int tries = world.random.nextInt(4); tries > 0; tries--) {
            long patience = world.chance(80) ? 400 : 7000;
            if (world.chance(8)) {
                world.within(
                        patience,
                        () -> simulation.ask(engine -> engine.answers.pass(id, null), (closed, refusal) -> {}));
            } else {
                bet(id, decision.path("gameState").path("turn").asInt(), patience);
            }
        }
    }

    private void bet(String id, int turn, long patience) {
        int tag = tags++;
        ObjectNode body =
                simulation.chooseAction().put("turn", ModelGames.label(turn)).put("tag", ModelGames.label(tag));
        Answer answer = Answer.of(world.chance(4) ? body.put("extra", 1) : body, "key-" + tag);
        Runnable post = () -> simulation.ask(
                engine -> engine.answers.answer(id, answer), (receipt, refusal) -> replied(tag, receipt));
        world.within(patience, post);
        if (world.chance(35)) {
            world.within(2500, post);
        }
    }

    /** After a crash, an action that was on disk may or may not have left, and its key may be forgotten. */
    private void replied(int tag, Receipt receipt) {
        if (receipt == null) {
            world.require(sawCrash || !leftTags.contains(tag), "an action left, and the agent got a refusal");
            return;
        }
        world.tally.count("answers " + receipt);
        world.require(
                sawCrash || receipt == Receipt.QUEUED || receipt == Receipt.QUEUED_BEFORE || leftTags.contains(tag),
                "an action that had not left was called sent");
        owed.putIfAbsent(tag, true);
    }
}
