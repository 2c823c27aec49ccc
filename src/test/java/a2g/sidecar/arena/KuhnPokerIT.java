package a2g.sidecar.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import a2g.sidecar.games.GameCatalog;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The example plug-in, built by its script against the jar and loaded from a folder. */
class KuhnPokerIT {
    private static GameCatalog games;

    @BeforeAll
    static void build(@TempDir Path folder) throws Exception {
        ProcessBuilder build =
                new ProcessBuilder("examples/kuhn-poker/build", "target/a2g-sidecar.jar", folder.toString());
        build.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process process = build.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        games = Plugins.load(folder.toString());
    }

    @Test
    void itPassesTheCheck() {
        assertThat(GameCheck.run(games.find("kuhn-poker")).neverPlayed()).isEmpty();
    }

    /** Each player mixes by one throw of a three-sided die. All nine throws of all six deals are played, so the mean is exact. */
    @Test
    void equilibriumPlayLosesAnEighteenthOfTheAnteForTheFirstPlayer() {
        double total = 0;
        try (ArenaRig rig = new ArenaRig(games)) {
            for (int dice = 0; dice < 9; dice++) {
                List<Boolean> mixes = List.of(dice / 3 == 0, dice % 3 == 0);
                ArenaRig.Run run = rig.play(
                        "{'gameType':'kuhn-poker','seed':1,'seats':2,'bots':0,'deals':60,'lanes':60}",
                        decision -> equilibrium(decision, mixes));
                Map<String, Double> netByCards = netOfTheFirstPlayer(run);
                assertThat(netByCards).containsOnlyKeys("JQ", "JK", "QJ", "QK", "KJ", "KQ");
                total += netByCards.values().stream()
                        .mapToDouble(Double::doubleValue)
                        .sum();
            }
        }
        assertThat(total / (9 * 6)).isCloseTo(-1.0 / 18, within(1e-12));
    }

    @Test
    void theSixDealsAreAsLikelyAsEachOther() {
        try (ArenaRig rig = new ArenaRig(games)) {
            Map<String, Long> counts = rig
                    .play(
                            "{'gameType':'kuhn-poker','seed':1,'bots':['caller'],'deals':3000,'lanes':500}",
                            decision -> "{'action':'pass'}")
                    .results()
                    .stream()
                    .collect(Collectors.groupingBy(
                            result -> result.at("/payload/cards").toString(), Collectors.counting()));
            // Three standard deviations.
            assertThat(counts.values())
                    .hasSize(6)
                    .allSatisfy(count -> assertThat(count).isBetween(439L, 561L));
        }
    }

    private static String equilibrium(JsonNode decision, List<Boolean> mixes) {
        JsonNode state = decision.path("gameState");
        String history =
                state.path("history").valueStream().map(JsonNode::asString).collect(Collectors.joining(" "));
        boolean bets = switch (state.path("card").asString() + ":" + history) {
            case "K:pass", "K:bet", "K:pass bet" -> true;
            case "Q:pass bet" -> mixes.get(0);
            case "Q:bet", "J:pass" -> mixes.get(1);
            default -> false;
        };
        return bets ? "{'action':'bet'}" : "{'action':'pass'}";
    }

    private static Map<String, Double> netOfTheFirstPlayer(ArenaRig.Run run) {
        Map<Long, String> cards = new HashMap<>();
        run.decisions().stream()
                .filter(decision -> decision.at("/gameState/history").size() < 2)
                .forEach(decision -> cards.merge(
                        decision.path("deal").longValue(),
                        decision.at("/gameState/card").asString(),
                        String::concat));
        return run.results().stream()
                .collect(Collectors.groupingBy(
                        result -> cards.get(result.path("deal").longValue()),
                        Collectors.averagingDouble(
                                result -> result.at("/payload/players/0/net").doubleValue())));
    }
}
