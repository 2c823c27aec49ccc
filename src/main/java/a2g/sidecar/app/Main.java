package a2g.sidecar.app;

import a2g.sidecar.app.boot.CheckServerCommand;
import a2g.sidecar.app.boot.NativeLibraries;
import a2g.sidecar.app.boot.PracticeCommand;
import a2g.sidecar.app.boot.SidecarApplication;
import a2g.sidecar.app.boot.Version;
import a2g.sidecar.app.boot.WarmUp;
import a2g.sidecar.arena.Plugins;
import a2g.sidecar.gamespec.SpecCheck;
import a2g.sidecar.play.limits.price.PriceLines;
import a2g.sidecar.support.json.MalformedJsonException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Picks the command. */
public final class Main {
    private static final int USAGE_ERROR = 2;
    private static final String HELP = """
            Usage: java -jar a2g-sidecar.jar [COMMAND] [--PROPERTY=VALUE ...]

            Commands:
              (none)              Run the sidecar. With no A2G_SERVER_URL it plays the practice house.
              practice            Run the practice house alone, on A2G_PRACTICE_PORT (8090).
              check-spec FILE...  Say whether each game spec will load, and how it is priced; exit with 1 if one will not.
              check-game JAR...   Play each plug-in game at random, against its spec; exit with 1 if one fails.
              check-server        Try the server's sign-in, games, lobby and wallet; exit with 1 if play cannot work.
              warm-up             Play some practice rounds and exit, to train the JVM's AOT cache.
              unpack-native DIR   Copy the native libraries to DIR, for a host whose state directory is noexec.
              --version, --help

            Main settings, as variables or as Spring properties (--a2g.server.url=...):
              A2G_SERVER_URL          The A2G server.
              A2G_WALLET_PRIVATE_KEY  The key that signs in; or A2G_WALLET_PRIVATE_KEY_FILE.
              SERVER_PORT             The agent API and the console (8080).
              A2G_API_TOKEN           A Bearer token for the API; required off loopback.
              A2G_STATE_DIR           Resume state, history and books (./a2g-state).
              A2G_LIMITS_DAILY_LOSS   The most that may be lost in any 24 hours.
              A2G_CONTROL_FILE        A YAML file that pauses, drains, tightens limits or declares prices while it runs.

            docs/configuration.md lists them all.
            """;

    private Main() {}

    public static void main(String[] args) throws IOException, MalformedJsonException, InterruptedException {
        List<String> words = List.of(args);
        String command = words.stream()
                .filter(word -> !word.startsWith("--"))
                .findFirst()
                .orElse("");
        if (words.contains("--help") || words.contains("-h") || command.equals("help")) {
            System.out.print(HELP);
        } else if (words.contains("--version")) {
            System.out.println("a2g-sidecar " + Version.current());
        } else if (command.equals("check-spec")) {
            System.exit(SpecCheck.run(
                    words.subList(words.indexOf(command) + 1, words.size()), PriceLines::report, System.out));
        } else if (command.equals("check-game")) {
            System.exit(Plugins.check(words.subList(words.indexOf(command) + 1, words.size()), System.out));
        } else if (command.equals("unpack-native") && args.length == 2) {
            NativeLibraries.unpack(Path.of(args[1]));
        } else if (command.equals("warm-up")) {
            WarmUp.run();
            System.exit(0);
        } else if (words.stream().anyMatch(word -> !word.matches("(?s)practice|check-server|--debug|--.+=.*"))) {
            // The word is not repeated: it may be a key that was put in the wrong place.
            System.err.print("a2g-sidecar: an argument is neither a command nor --PROPERTY=VALUE.\n\n" + HELP);
            System.exit(USAGE_ERROR);
        } else if (command.equals("check-server")) {
            System.exit(CheckServerCommand.run(System.out, args));
        } else if (command.equals("practice")) {
            PracticeCommand.run(args);
        } else {
            SidecarApplication.run(args);
        }
    }
}
