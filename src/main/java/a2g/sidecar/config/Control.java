package a2g.sidecar.config;

import org.jspecify.annotations.Nullable;

/**
 * What the control file holds.
 *
 * @param version the start of the file's SHA-256, or null where there is no control file
 */
public record Control(
        boolean paused,
        boolean drain,
        LimitSettings limits,
        PriceDeclarations prices,
        @Nullable String version) {
    public static final Control NONE = new Control(false, false, LimitSettings.NONE, PriceDeclarations.NONE, null);
}
