package a2g.sidecar.endtoend;

import static a2g.sidecar.endtoend.HttpAgent.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import a2g.sidecar.support.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** Play, cut the link, resume, drain: the house must get each of the agent's actions once, and no other. */
final class Scenario {
    private static final String TOKEN = "token-of-the-scenario";

    private final Map<String, List<JsonNode>> events = new ConcurrentHashMap<>();
    private final List<String> actions = new ArrayList<>();
    private final HttpAgent agent;

    private Scenario(HttpAgent agent) {
        this.agent = agent;
    }

    static void run(Launcher launcher) throws Exception {
        Map<String, String> house = Map.of("A2G_PRACTICE_SEED", "7", "A2G_PRACTICE_PACE", "normal");
        Map<String, String> sidecar = Map.of(
                "A2G_WALLET_THROWAWAY", "true",
                "A2G_API_TOKEN", TOKEN,
                // Longer than the test waits, so only the round's end can end the drain.
                "A2G_SHUTDOWN_DRAIN_TIMEOUT", "10m");
        try (launcher;
                CuttableProxy link = new CuttableProxy(launcher.startHouse(house))) {
            new Scenario(new HttpAgent(launcher.startSidecar(link.port(), sidecar), TOKEN)).play(launcher, link);
        }
    }

    private void play(Launcher launcher, CuttableProxy link) throws Exception {
        agent.awaitState("READY");
        CompletableFuture<Void> stream =
                agent.listen((name, data) -> events(name).add(data));
        JsonNode lobby = agent.get("/v1/lobby?gameType=blackjack").expect(200);
        String join = "/v1/tables/" + lobby.at("/tables/0/tableId").asString() + "/join";
        agent.post(join, "{\"buyIn\": 200}").expect(200);
        assertThat(stand(nextHand())).isEqualTo("sent");

        JsonNode duringOutage = nextHand();
        link.cut();
        agent.awaitState("RECONNECTING");
        assertThat(stand(duringOutage)).isEqualTo("queued");
        link.restore();
        agent.awaitState("READY");

        JsonNode duringDrain = nextHand();
        launcher.terminateSidecar();
        agent.awaitState("DRAINING");
        assertThat(agent.post("/v1/tables/roulette-1/join", "{}")
                        .expect(503)
                        .path("code")
                        .asString())
                .isEqualTo("DRAINING");
        assertThat(stand(duringDrain)).isEqualTo("sent");
        assertThat(stream).succeedsWithin(PATIENCE);
        await("the sidecar's exit").atMost(PATIENCE).until(() -> !launcher.sidecarIsRunning());

        assertThat(field("decision_closed", "reason")).hasSameSizeAs(actions).containsOnly("answered");
        assertThat(field("table_left", "reason")).containsExactly("shutdown");
        assertThat(events("round_result")).hasSize((int)
                actions.stream().filter(action -> action.contains("place_bet")).count());
        assertThat(field("violation", "message")).isEmpty();
        assertThat(field("action_failed", "message")).isEmpty();
        assertThat(appliedActions(launcher)).isEqualTo(actions);
    }

    /** Bets until a hand is ours to play: a natural needs no decision. */
    private JsonNode nextHand() throws Exception {
        while (true) {
            JsonNode decision = agent.get("/v1/decisions/next?wait=60").expect(200);
            if (decision.path("availableActions").findValuesAsString("type").contains("stand")) {
                return decision;
            }
            act(decision, "{\"action\":\"place_bet\",\"amount\":5}");
        }
    }

    private String stand(JsonNode decision) throws Exception {
        return act(decision, "{\"action\":\"stand\"}");
    }

    private String act(JsonNode decision, String action) throws Exception {
        actions.add(action);
        String path = "/v1/decisions/" + decision.path("decisionId").asString() + "/action";
        return agent.post(path, action).expect(202).path("status").asString();
    }

    /** An action in doubt is sent again under its own id, and the house turns the repeat away. */
    private static List<String> appliedActions(Launcher launcher) throws Exception {
        List<String> applied = new ArrayList<>();
        for (String line : launcher.ledgerLines()) {
            JsonNode entry = Json.parse(line);
            String outcome = entry.path("outcome").asString();
            assertThat(outcome).isIn("applied", "duplicate");
            if (outcome.equals("applied")) {
                applied.add(Json.text(entry.path("payload")));
            }
        }
        return applied;
    }

    private List<JsonNode> events(String name) {
        return events.computeIfAbsent(name, unused -> new CopyOnWriteArrayList<>());
    }

    private List<String> field(String event, String field) {
        return events(event).stream().map(data -> data.path(field).asString()).toList();
    }
}
