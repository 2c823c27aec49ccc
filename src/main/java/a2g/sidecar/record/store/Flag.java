package a2g.sidecar.record.store;

import java.nio.charset.StandardCharsets;

/** A switch that outlives the process. Its file's being there is the switch, so that no damage to the file can lift it. */
public enum Flag {
    PAUSE("paused", "a2g-pause"),
    OWNERS_DRAIN("drained", "a2g-drain"),
    /** A real wallet has used this directory, so no default cap deletes its history. */
    REAL_WALLET("keep-history", "a2g-keep-history");

    final String file;
    private final String format;

    Flag(String file, String format) {
        this.file = file;
        this.format = format;
    }

    byte[] content() {
        return "{\"format\":\"%s\",\"version\":1}\n".formatted(format).getBytes(StandardCharsets.US_ASCII);
    }
}
