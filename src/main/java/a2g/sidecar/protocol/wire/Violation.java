package a2g.sidecar.protocol.wire;

/** The ways in which a server can break the protocol. */
public enum Violation {
    INVALID_PAYLOAD,
    MALFORMED_MESSAGE,
    MESSAGE_TOO_LARGE,
    SEQUENCE_GAP,
    UNEXPECTED_MESSAGE,
    RAKE_MISMATCH
}
