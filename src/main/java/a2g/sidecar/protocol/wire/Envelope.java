package a2g.sidecar.protocol.wire;

import org.jspecify.annotations.Nullable;

/**
 * A server's message with the fields that every type may have.
 *
 * @param mark identifies this message when it is replayed: its id, or else a fingerprint of its time and content
 */
public record Envelope(
        @Nullable String messageId,
        @Nullable String mark,
        @Nullable Long sequence,
        @Nullable Long timestamp,
        @Nullable String tableId,
        @Nullable String gameType,
        ServerMessage message) {}
