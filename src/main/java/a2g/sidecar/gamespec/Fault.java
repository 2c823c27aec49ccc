package a2g.sidecar.gamespec;

/**
 * One thing wrong with a payload.
 *
 * @param path a JSON Pointer to the field, or to where a missing field belongs
 * @param message a sentence that names the field and says what it must be
 */
public record Fault(String path, String message) {}
