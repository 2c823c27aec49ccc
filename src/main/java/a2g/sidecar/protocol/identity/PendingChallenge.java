package a2g.sidecar.protocol.identity;

import java.time.Instant;

/** A challenge that has passed the checks and waits for a person's signature. */
public record PendingChallenge(String message, String address, Instant expiresAt) {}
