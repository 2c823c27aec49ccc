package a2g.sidecar.play.limits.price;

import java.util.Locale;
import java.util.regex.Pattern;

/** An action's name as the owner's lists match it: whatever its letter case, spaces, hyphens and underscores. */
public final class ActionSpelling {
    private static final Pattern SEPARATORS = Pattern.compile("[\\s\\p{Z}\\p{Pd}_]");

    private ActionSpelling() {}

    public static String of(String action) {
        return SEPARATORS.matcher(action).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
