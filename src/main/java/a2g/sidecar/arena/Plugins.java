package a2g.sidecar.arena;

import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.games.GameException;
import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.json.Text;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import tools.jackson.databind.JsonNode;

/** Games in jars of their own: the folder that {@code A2G_PRACTICE_GAMES} names, and the {@code check-game} command. */
public final class Plugins {
    private static final int MAX_JARS = 64;
    private static final int MAX_LINE = 1000;

    private Plugins() {}

    /**
     * The built-in games, and those in the folder if there is one.
     *
     * @throws SettingException that names the file and the cure
     */
    public static GameCatalog load(@Nullable String folder) {
        GameCatalog games = GameCatalog.builtIn();
        try {
            for (Path jar : folder == null ? List.<Path>of() : jarsIn(Path.of(folder))) {
                games = add(games, jar);
            }
            return games;
        } catch (GameException e) {
            throw new SettingException("A2G_PRACTICE_GAMES: " + oneLine(e));
        }
    }

    /** Returns the exit code: 0 if every jar's game passes, 1 if any does not, and 2 if none is given. */
    public static int check(List<String> jars, PrintStream out) {
        if (jars.isEmpty()) {
            out.println("error: no jar is given. Usage: check-game JAR...");
            return 2;
        }
        GameCatalog builtIn = GameCatalog.builtIn();
        int code = 0;
        for (String jar : jars) {
            try {
                add(builtIn, Path.of(jar)).entries().stream()
                        .skip(builtIn.entries().size())
                        .forEach(entry -> GameCheck.run(entry).lines().forEach(line -> out.println(jar + ": " + line)));
            } catch (GameException e) {
                out.println("error: " + oneLine(e));
                printPlace(e, out);
                code = 1;
            }
        }
        return code;
    }

    static GameSpec parse(String spec) {
        try {
            return GameSpec.parse(spec);
        } catch (InvalidSpecException e) {
            throw new GameException("the spec is invalid, and check-spec lists its faults: " + e.getMessage());
        }
    }

    private static GameCatalog add(GameCatalog games, Path jar) {
        try {
            // A class loader passes over a file that it cannot read in silence.
            new JarFile(jar.toFile()).close();
            return games.with(new PluginLoader(jar.toUri().toURL()), jar.toString(), Plugins::frontMatter);
        } catch (IOException e) {
            throw new GameException(
                    "%s cannot be read as a jar (%s). Build it again, or remove it.".formatted(jar, e), e);
        }
    }

    private static JsonNode frontMatter(String spec) {
        return parse(spec).describe().without(List.of("schemas", "sections"));
    }

    private static List<Path> jarsIn(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            // Hidden files are what an editor, an archiver or a mounted volume leaves.
            List<Path> jars = files.filter(file -> file.getFileName().toString().matches("(?is)[^.].*\\.jar"))
                    .sorted()
                    .toList();
            if (jars.isEmpty() || jars.size() > MAX_JARS) {
                throw new GameException("%s has %d jars. Put 1 to %d games' jars in it, or unset the variable."
                        .formatted(folder, jars.size(), MAX_JARS));
            }
            return jars;
        } catch (IOException e) {
            throw new GameException(
                    folder + " is not a folder that can be read. Name the folder that holds the games' jars.", e);
        }
    }

    /** The lines of the plug-in's own code that led to the failure. */
    private static void printPlace(Throwable failure, PrintStream out) {
        Stream.of(NestedExceptionUtils.getMostSpecificCause(failure).getStackTrace())
                .filter(frame -> frame.getModuleName() == null
                        && !frame.getClassName().matches("(a2g\\.sidecar|org\\.springframework)\\..*"))
                .limit(10)
                .forEach(frame -> out.println("  at " + frame));
    }

    private static String oneLine(GameException failure) {
        return Text.oneLine(String.valueOf(failure.getMessage()), MAX_LINE);
    }

    /** Gives a jar our classes but only its own files, so that it is asked for its own game and spec alone. */
    private static final class PluginLoader extends URLClassLoader {
        PluginLoader(URL jar) {
            super(new URL[] {jar}, GameCatalog.class.getClassLoader());
        }

        @Override
        public @Nullable URL getResource(String name) {
            return findResource(name);
        }

        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            return findResources(name);
        }
    }
}
