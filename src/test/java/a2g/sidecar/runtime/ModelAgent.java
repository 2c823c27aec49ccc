package a2g.sidecar.runtime;

import a2g.sidecar.events.Event;
import a2g.sidecar.json.Json;
import a2g.sidecar.json.MalformedJsonException;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.table.Answer;
import a2g.sidecar.table.Decision;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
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
                decide(event.json());
            }
            case DECISION_CLOSED -> {
                world.require(open.remove(id) != null && ended.add(id), "a decision ended twice, or unseen");
                world.tally.count("decisions " + event.field("reason"));
            }
            case ACTION, ACTION_RESENT, ACTION_UNCONFIRMED, ACTION_FAILED -> {
                world.tally.count(event.kind().historyType());
                accountedFor(event);
            }
            default -> {}
        }
    }

    void accountedFor(Event event) {
        owed.put(event.data().path("action").path("tag").asInt(-1), false);
    }

    /** After a restart it asks after each decision that it had open, as the stream's {@code gap} tells it to. */
    void catchUp(Engine engine) {
        open.entrySet().removeIf(known -> {
            try {
                engine.decisions.require(known.getKey());
                return false;
            } catch (Problem gone) {
                world.require(
                        gone.code() == Code.DECISION_CLOSED || engine.seats.get(known.getValue()) == null,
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
            world.require(engine.time.now() < decision.deadline(), "a decision outlived its deadline");
        }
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
                call(patience, engine -> engine.decisions.pass(id));
            } else {
                bet(id, decision.path("gameState").path("turn").asInt(), patience);
            }
        }
    }

    private void bet(String id, int turn, long patience) {
        int tag = tags++;
        ObjectNode body = Json.object()
                .put("action", world.chance(4) ? "shove" : "bet")
                .put("amount", world.random.nextInt(ModelGames.MIN_BET - 3, ModelGames.MAX_BET + 4))
                .put("turn", turn)
                .put("tag", tag);
        Answer answer = Answer.of(world.chance(4) ? body.put("extra", 1) : body, "key-" + tag);
        Consumer<Engine> post = engine -> {
            String receipt = engine.decisions.answer(id, answer).name();
            simulation.onReply(() -> {
                world.tally.count("answers " + receipt);
                owed.putIfAbsent(tag, true);
            });
        };
        call(patience, post);
        if (world.chance(35)) {
            call(2500, post);
        }
    }

    private void call(long withinMillis, Consumer<Engine> call) {
        world.within(
                withinMillis,
                () -> simulation.call(engine -> {
                    try {
                        call.accept(engine);
                    } catch (Problem refusal) {
                        world.tally.count("refusals " + refusal.code());
                    }
                }));
    }
}
