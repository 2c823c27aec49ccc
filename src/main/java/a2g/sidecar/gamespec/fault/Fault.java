package a2g.sidecar.gamespec.fault;

/**
 * One thing wrong with a payload.
 *
 * @param path a JSON Pointer to the field, or to where a missing field belongs
 * @param message a sentence that names the field and says what it must be
 */
public record Fault(String path, String message) {
    public static final Fault UNKNOWN_ACTION =
            new Fault("/action", "action is offered, but the game's Action Schema does not allow it. Choose another");
}
