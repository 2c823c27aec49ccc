package a2g.sidecar.support.config;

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

    /** Takes from {@code next} only what tightens, and all of it if nothing loosens. Any change of a price may loosen. */
    Control tightenedBy(Control next) {
        Control both = new Control(
                paused || next.paused, drain || next.drain, limits.tightenedBy(next.limits), prices, next.version);
        return both.equals(next) ? next : new Control(both.paused, both.drain, both.limits, prices, version);
    }
}
