package a2g.sidecar.protocol.servercheck;

import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.support.json.Text;
import java.io.PrintStream;
import java.util.EnumMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** What a check has found. The steps that play needs are printed as they end, and the assumptions at the close. */
final class CheckReport {

    private final PrintStream out;
    private final Secrets secrets;
    private final Map<Assumption, String> lines = new EnumMap<>(Assumption.class);
    private boolean playable = true;

    CheckReport(PrintStream out, Secrets secrets) {
        this.out = out;
        this.secrets = secrets;
    }

    void worked(String step, String seen) {
        out.println(line("ok", step, seen));
    }

    /** Something failed that play can do without. */
    void warning(String step, String seen) {
        out.println(line("warning", step, seen));
    }

    void failed(String step, String seen) {
        playable = false;
        out.println(line("FAILED", step, seen));
    }

    void tried(Assumption assumption, boolean held, String seen) {
        lines.put(assumption, line(held ? "held" : "differed", assumption.subject, seen));
    }

    /** What was seen does not decide it. */
    void untried(Assumption assumption, String seen) {
        lines.put(assumption, line("not tried", assumption.subject, seen));
    }

    /** Says whether play could work. */
    boolean close() {
        out.println();
        for (Assumption assumption : Assumption.values()) {
            out.println(lines.getOrDefault(assumption, line("not tried", assumption.subject, assumption.whyUntried)));
        }
        out.println();
        out.println(
                playable
                        ? "Nothing that was tried prevents play. docs/conformance.md says what each difference costs."
                        : "Play cannot work: see the lines marked FAILED. LOGGING_LEVEL_WIRE=DEBUG shows every message.");
        return playable;
    }

    /** A reply's shape. Its values are left out, since they may be secrets that we do not know. */
    static String fields(JsonNode body) {
        return body.isObject() && !body.isEmpty()
                ? "the fields " + String.join(", ", body.propertyNames())
                : "no fields";
    }

    private String line(String verdict, String subject, String seen) {
        return "%-9s  %s".formatted(verdict, Text.oneLine(secrets.hide(subject + ": " + seen), 1000));
    }
}
