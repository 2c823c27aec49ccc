package a2g.sidecar.runtime;

import a2g.sidecar.config.Control;
import a2g.sidecar.config.LimitSettings;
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
