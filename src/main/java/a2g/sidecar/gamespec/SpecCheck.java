package a2g.sidecar.gamespec;

import a2g.sidecar.gamespec.fault.Findings;
import a2g.sidecar.gamespec.fault.Findings.Finding;
import a2g.sidecar.gamespec.fault.Wording;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code check-spec} command: tells a game's author whether a spec will load. */
public final class SpecCheck {
    private SpecCheck() {}

    /**
     * Returns the exit code: 0 if every file loads, 1 if any does not, and 2 if none is given.
     *
     * @param notes more lines to print about a spec that loads
     */
    public static int run(List<String> files, Function<GameSpec, List<String>> notes, PrintStream out) {
        if (files.isEmpty()) {
            out.println("error: no file is given. Usage: check-spec FILE...");
            return 2;
        }
        boolean allLoad = true;
        for (String file : files) {
            Findings findings = new Findings();
            String markdown = read(file, findings);
            GameSpec spec = markdown == null ? null : SpecReader.read(markdown, findings);
            for (Finding finding : findings.byLine()) {
                out.println(file + ":" + finding.line() + ": " + (finding.isError() ? "error: " : "warning: ")
                        + finding.message());
            }
            if (spec != null) {
                out.println(file + ": ok: " + Wording.clip(spec.gameType())
                        + (spec.version() == null ? "" : " " + spec.version()));
                notes.apply(spec).forEach(note -> out.println("  " + note));
            }
            allLoad &= spec != null;
        }
        return allLoad ? 0 : 1;
    }

    private static @Nullable String read(String file, Findings findings) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            byte[] bytes = in.readNBytes(GameSpec.MAX_BYTES + 1);
            if (bytes.length > GameSpec.MAX_BYTES) {
                findings.error(1, SpecReader.tooLarge());
                return null;
            }
            String text = new String(bytes, StandardCharsets.UTF_8);
            if (text.substring(0, Math.min(8, text.length())).indexOf(0) >= 0) {
                findings.error(1, "the file is UTF-16 or not text. Save it as UTF-8");
                return null;
            }
            int garbled = text.indexOf(0xFFFD);
            if (garbled >= 0) {
                findings.warning(
                        (int) text.substring(0, garbled + 1).lines().count(),
                        "a character here is not UTF-8. Save the file as UTF-8");
            }
            return text;
        } catch (NoSuchFileException e) {
            findings.error(1, "there is no such file");
        } catch (IOException | InvalidPathException e) {
            findings.error(1, "the file cannot be read: " + e.getMessage());
        }
        return null;
    }
}
