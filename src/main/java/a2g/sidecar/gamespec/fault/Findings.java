package a2g.sidecar.gamespec.fault;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What reading a spec found wrong with it. An error makes the spec unusable; a warning does not. */
public final class Findings {
    private static final int MAX_OF_EACH_KIND = 50;
    private static final int MAX_ERRORS_IN_MESSAGE = 5;

    public record Finding(int line, boolean isError, String message) {
        String withLine() {
            return "line " + line + ": " + message;
        }
    }

    private final Set<Finding> errors = new LinkedHashSet<>();
    private final Set<Finding> warnings = new LinkedHashSet<>();

    public void error(int line, String message) {
        if (errors.size() < MAX_OF_EACH_KIND) {
            errors.add(new Finding(line, true, message));
        }
    }

    public void warning(int line, String message) {
        if (warnings.size() < MAX_OF_EACH_KIND) {
            warnings.add(new Finding(line, false, message));
        }
    }

    public int errorCount() {
        return errors.size();
    }

    /** True once more errors would not be recorded, so that looking for them can stop. */
    public boolean isFull() {
        return errors.size() == MAX_OF_EACH_KIND;
    }

    public List<Finding> byLine() {
        return Stream.concat(errors.stream(), warnings.stream())
                .sorted(Comparator.comparingInt(Finding::line))
                .toList();
    }

    public List<String> warnings() {
        return warnings.stream().map(Finding::withLine).toList();
    }

    public InvalidSpecException refusal() {
        String first = errors.stream()
                .limit(MAX_ERRORS_IN_MESSAGE)
                .map(Finding::withLine)
                .collect(Collectors.joining(" | "));
        int more = errors.size() - MAX_ERRORS_IN_MESSAGE;
        return new InvalidSpecException(more > 0 ? first + " | and " + more + " more, which check-spec lists" : first);
    }
}
