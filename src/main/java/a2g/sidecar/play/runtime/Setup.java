package a2g.sidecar.play.runtime;

import a2g.sidecar.support.config.Control;
import a2g.sidecar.support.config.LimitSettings;
import java.time.Duration;

/** The settings that the engine needs. {@code server} and {@code wallet} say whose resume state it may take up. */
public record Setup(
        String server,
        String wallet,
        boolean practice,
        LimitSettings limits,
        boolean needsLossLimit,
        Control control,
        Duration idleTimeout,
        Duration drainTimeout) {}
