package a2g.sidecar.scripted;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.app.boot.CheckServerCommand;
import a2g.sidecar.testing.Jsons;
import a2g.sidecar.testing.ScriptedServer;
import a2g.sidecar.testing.ScriptedServer.Scripted;
import a2g.sidecar.testing.Stage;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The check-server command, against the practice house and against servers that each break one thing. */
class ServerCheckTest {

    @AutoClose
    private final ScriptedServer server = new ScriptedServer();

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    @BeforeEach
    void keepToEveryAssumption() {
        server.socket.hello = "{'protocolVersion':'1.0','serverId':'kites'}";
        server.openRoom("meadow", ScriptedServer.GAME);
        server.next("/api/wallet/balance", Scripted.ok("{'balance':5}"), Scripted.error(401, "AUTH_INVALID"));
        server.socket.on("heartbeat", message -> server.socket.send("heartbeat", "{'direction':'pong'}"));
        server.socket.on(
                "session_extend", message -> server.socket.send("session_extended", "{'expiresAt':1900000000}"));
        server.socket.on("reconnect", message -> server.socket.send("error", "{'code':'AUTH_EXPIRED'}"));
    }

    @Test
    void thePracticeHousePassesAndEachDocumentedAssumptionHasALine() throws Exception {
        assertThat(CheckServerCommand.run(new PrintStream(printed, true, StandardCharsets.UTF_8)))
                .isZero();

        List<String> documented = Files.readString(Path.of("docs/conformance.md"))
                .lines()
                .dropWhile(line -> !line.startsWith("| Subject | We assume"))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> line.split("\\|")[1].strip().replace("`", ""))
                .toList();
        assertThat(lines("held|not tried").stream()
                        .map(line -> line.substring(11).split(": ")[0]))
                .containsExactlyElementsOf(documented);
        assertThat(lines("held")).hasSize(11);
        assertThat(lines("held").get(0)).contains("serverId: it is ");
        assertThat(lines("differed|warning|FAILED")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            balance_query  | balance_response | {'credits':5}             | balance_response: balance_response came, with the fields type, messageId, timestamp, credits
            heartbeat      | error            | {'code':'UNKNOWN_TYPE'}   | heartbeat: UNKNOWN_TYPE
            session_extend | error            | {'code':'NEEDS_DURATION'} | session_extend: NEEDS_DURATION
            session_extend | session_extended | {'until':5}               | session_extended: session_extended came
            reconnect      | resume_refused   | {}                        | gave NO_ANSWER
            """)
    void aDifferenceOnTheSocketIsNamed(String asked, String answer, String fields, String said) throws Exception {
        server.socket.on(asked, message -> server.socket.send(answer, fields));

        assertThat(check()).isZero();
        assertThat(lines("differed")).singleElement().asString().contains(said);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /api/wallet/transactions     | 200 | {'transactions':[]}                          | 0 | differed.*total: the list has none
            /api/wallet/transactions     | 200 | {'transactions':[{'type':'rake'}]}           | 0 | differed.*amount
            /api/games/no-such-game/spec | 404 | {'title':'No'}                               | 0 | differed.*404 with the fields title
            /api/lobby                   | 200 | {'rooms':[{'roomId':'a'}]}                   | 1 | differed.*no room has an id
            /api/games/kite-duel/spec    | 200 | no front matter                              | 1 | FAILED.*Specs
            /api/games                   | 200 | []                                           | 1 | FAILED.*Games
            /api/auth/verify             | 403 | {'code':'ACCOUNT_NOT_LINKED'}                | 1 | FAILED.*ACCOUNT_NOT_LINKED
            """)
    void aDifferenceInACallIsNamed(String path, int status, String body, int exit, String said) throws Exception {
        server.always(path, new Scripted(status, Jsons.quoted(body)));

        assertThat(check()).isEqualTo(exit);
        assertThat(printed.toString(StandardCharsets.UTF_8)).containsPattern(said);
    }

    /** Each transaction is its type, its amount and perhaps its balance and its time, oldest first. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            deposit 100 100, game_loss 10 90, game_win 20 110, rake 1 109  | held.*wins are before their rake
            deposit 100 100, game_loss 10 90, game_win 19 109, rake 1 109  | differed.*wins are after their rake: 1 of 1
            deposit 100 100, game_loss 10 100, game_win 20 100, rake 1 100 | not tried.*taken to be before their rake
            game_win 20, rake 1                                            | not tried.*taken to be before their rake
            deposit 100 100, rake 1 101                                    | differed.*1 of 1 raised the balance
            deposit 100 100, game_loss 10 90                               | held.*balance: it is there, and moves with play
            deposit 100 100, game_loss 10 100                              | differed.*balance: it is there, but stands still
            deposit 100 100                                                | not tried.*balance: it is there, but no game_loss
            game_loss 10                                                   | differed.*balance: none has
            GAME_LOSS 10, withdrawal 5                                     | held.*type: each is one of
            bonus 5                                                        | differed.*type: 'bonus' counts as a loss
            deposit 9 9, fee 4 5, bonus 2 7, memo 3 7                      | 'fee' counts as a loss, 'bonus' counts as a gain, 'memo' counts as nothing
            fee 4 5 0, rake 1 5 0                                          | type: 'fee' counts as a loss
            fee 4 9 0, game_loss 4 5 0                                     | type: 'fee' counts as a loss
            game_loss 10, game_win 5                                       | held.*total: the list has one, 2
            """)
    void itSaysHowTheTransactionsCount(String transactions, String said) throws Exception {
        List<String> listed = new ArrayList<>();
        for (String transaction : transactions.split(", ")) {
            String[] words = transaction.split(" ");
            listed.add(
                    0,
                    "{'id':'t%d','timestamp':%d,'type':'%s','amount':%s,'balance':%s}"
                            .formatted(
                                    listed.size(),
                                    1_900_000_000_000L + (words.length > 3 ? Long.parseLong(words[3]) : listed.size()),
                                    words[0],
                                    words[1],
                                    words.length > 2 ? words[2] : "null"));
        }
        server.always(
                "/api/wallet/transactions",
                new Scripted(200, Jsons.quoted("{'transactions':" + listed + ",'total':" + listed.size() + "}")));

        assertThat(check()).isZero();
        assertThat(printed.toString(StandardCharsets.UTF_8)).containsPattern(said);
    }

    @Test
    void aServerWithNoIdIsKnownByItsUrl() throws Exception {
        server.socket.hello = "{'protocolVersion':'1.0'}";

        assertThat(check()).isZero();
        assertThat(lines("differed")).singleElement().asString().contains("serverId: hello has none");
    }

    @Test
    void itSpendsNothingAndShowsNoSecret() throws Exception {
        server.socket.on("heartbeat", message -> server.socket.send("error", "{'message':'%s'}", server.token()));

        assertThat(check()).isZero();
        assertThat(printed.toString(StandardCharsets.UTF_8))
                .contains("other session", "[hidden]")
                .doesNotContain(server.token(), Stage.KEY);
        assertThat(server.requests.all(request -> request.path().startsWith("/api/rooms")))
                .isEmpty();
        assertThat(server.socket.received.all(message -> message.has("tableId")))
                .isEmpty();
    }

    @Test
    void aPassingFaultIsTriedAgain() throws Exception {
        server.next("/api/lobby", Scripted.error(503, "BUSY"));

        assertThat(check()).isZero();
    }

    @Test
    void aLossLimitNeedsTheTransactions() throws Exception {
        server.always("/api/wallet/transactions", Scripted.error(404, "NOT_FOUND"));

        assertThat(check("--a2g.limits.daily-loss=200")).isOne();
        assertThat(lines("FAILED")).singleElement().asString().contains("Loss limit");
    }

    private int check(String... more) throws InterruptedException {
        return CheckServerCommand.run(
                new PrintStream(printed, true, StandardCharsets.UTF_8),
                Stream.concat(
                                Stream.of("--a2g.server.url=" + server.url(), "--a2g.wallet.private-key=" + Stage.KEY),
                                Stream.of(more))
                        .toArray(String[]::new));
    }

    private List<String> lines(String verdicts) {
        return printed.toString(StandardCharsets.UTF_8)
                .lines()
                .filter(line -> line.matches("(" + verdicts + ") .*"))
                .toList();
    }
}
