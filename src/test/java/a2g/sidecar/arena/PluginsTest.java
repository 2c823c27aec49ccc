package a2g.sidecar.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.games.FaultyGame;
import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.support.config.SettingException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PluginsTest {
    private static final String CLASS = FaultyGame.class.getName();

    @TempDir
    Path folder;

    @AfterEach
    void mend() {
        FaultyGame.fault = "";
    }

    @ParameterizedTest
    @ValueSource(strings = {"texas-holdem", "blackjack", "european-roulette"})
    void ourOwnGamesPassTheCheck(String gameType) {
        GameCheck.Report report = GameCheck.run(GameCatalog.builtIn().find(gameType));
        assertThat(report.rounds()).isEqualTo(400);
        assertThat(report.neverPlayed()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            none   | 0 | ok: kuhn-poker: 400 rounds
            state  | 1 | fails the State Schema (card
            result | 1 | fails the Result Schema
            chips  | 1 | 0.01 chips were made
            pot    | 1 | staked 1, but the round pays out 0
            unpaid | 1 | one payout for each seat
            stall  | 1 | A round never ends
            chance | 1 | gave another run
            action | 1 | broken action
            key    | 1 | no action was accepted
            seats  | 1 | the spec's players are
            """)
    void theCheckNamesEachKindOfFault(String fault, int code, String words) throws IOException {
        FaultyGame.fault = fault;
        String jar = FaultyGame.jar(jar()).toString();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        assertThat(Plugins.check(List.of(jar), new PrintStream(out, true, StandardCharsets.UTF_8)))
                .isEqualTo(code);
        assertThat(out.toString(StandardCharsets.UTF_8)).contains(jar, words);
    }

    @Test
    void aSpecInAnotherSpellingLoadsAndOtherFilesArePassedOver() throws IOException {
        withSpec("\uFEFF" + FaultyGame.spec().replace("\n", "\r\n"));
        Files.writeString(folder.resolve("._a.jar"), "left by an archiver");
        Files.writeString(folder.resolve("notes.txt"), "");
        GameCatalog games = Plugins.load(folder.toString());
        assertThat(games.entries()).hasSize(4);
        assertThat(games.find("kuhn-poker").frontMatter().path("name").asString())
                .isEqualTo("Kuhn Poker");
    }

    @Test
    void aSeatKeepsOnlyTheNewestEventsOfAGameThatSendsTooMany() throws IOException {
        FaultyGame.jar(jar());
        FaultyGame.fault = "chatter";
        try (ArenaRig rig = new ArenaRig(Plugins.load(folder.toString()))) {
            JsonNode decision =
                    rig.open("{'gameType':'kuhn-poker','include':['events']}").at("/decisions/0");
            JsonNode events = decision.path("events");
            assertThat(events.toString().length()).isBetween(255 << 10, 258 << 10);
            assertThat(events.findValuesAsString("number")).endsWith("4999", "5000");
            assertThat(decision.path("eventsOmitted").intValue() + events.size())
                    .isEqualTo(5000);
        }
    }

    @Test
    void aFolderWithNoGameStopsTheStart() {
        assertThatThrownBy(() -> Plugins.load(folder + "/absent"))
                .hasMessageContainingAll("/absent", "Name the folder");
        assertThatThrownBy(() -> Plugins.load(folder.toString())).hasMessageContaining(folder + " has 0 jars");
    }

    @Test
    void aBadJarStopsTheStartWithOneLine() throws IOException {
        Files.writeString(jar(), "no zip");
        assertRefused("a.jar cannot be read as a jar");
        FaultyGame.jar(jar(), Map.of(FaultyGame.SPEC, FaultyGame.spec()));
        assertRefused("a.jar has no game. Name its GameProvider");
        FaultyGame.jar(jar(), Map.of(FaultyGame.SERVICE, "Absent"));
        assertRefused("Absent not found");
        FaultyGame.jar(jar(), Map.of(FaultyGame.SERVICE, CLASS));
        assertRefused("a.jar: the spec is missing. Put it in the jar as games/kuhn-poker.md");
        withSpec("# No front matter\n");
        assertRefused("a.jar: the spec is invalid");
        withSpec(FaultyGame.spec().replace("gameType: kuhn-poker", "gameType: other"));
        assertRefused("gameType is kuhn-poker, but games/kuhn-poker.md says other");
        FaultyGame.jar(jar(), Map.of(FaultyGame.SERVICE, "a2g.sidecar.games.holdem.Holdem"));
        assertRefused("the gameType texas-holdem is taken by the sidecar");
        FaultyGame.jar(jar());
        FaultyGame.jar(folder.resolve("b.jar"));
        assertRefused("b.jar: the gameType kuhn-poker is taken by " + jar());
        FaultyGame.fault = "shortName";
        FaultyGame.jar(jar());
        assertRefused("the shortName holdem is taken");
        FaultyGame.fault = "game";
        FaultyGame.jar(jar());
        assertRefused("broken game");
    }

    private void withSpec(String spec) throws IOException {
        FaultyGame.jar(jar(), Map.of(FaultyGame.SERVICE, CLASS, FaultyGame.SPEC, spec));
    }

    private Path jar() {
        return folder.resolve("a.jar");
    }

    /** Then moves to a new folder, since the JVM remembers a jar by its path. */
    private void assertRefused(String words) throws IOException {
        assertThatThrownBy(() -> Plugins.load(folder.toString()))
                .isInstanceOf(SettingException.class)
                .hasMessageContainingAll("A2G_PRACTICE_GAMES: " + folder, words)
                .hasMessageNotContaining("\n");
        folder = Files.createDirectory(folder.resolve("next"));
    }
}
